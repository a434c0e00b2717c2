add_layer(linalg
    SOURCES
        linear_algebra.cpp
        matrix.cpp
        regression.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_base
    PRIVATE_DEPENDS PkgConfig::OpenBLAS)
