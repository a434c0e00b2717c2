add_layer(network
    SOURCES
        convolution.cpp
        dense_convolution.cpp
        resnet.cpp
        winograd_convolution.cpp
        yunet.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_linalg
    PRIVATE_DEPENDS opencv_dnn)

# The kernels must be vectorised in every build: with a sanitizer's checks, tests run past their timeout.
set_source_files_properties(convolution.cpp dense_convolution.cpp winograd_convolution.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-fopenmp-simd;-ffp-contract=fast;-fno-sanitize=all"
    SKIP_PRECOMPILE_HEADERS ON)
