# A static Qt plugin, so that QImageReader stays the one loader and nothing has to be found at run time.
add_library(eigenfaces_formats STATIC
    image/plugin/extra_formats_plugin.cpp
    image/plugin/heif_decoder.cpp
    image/plugin/targa_decoder.cpp)
set_target_properties(eigenfaces_formats PROPERTIES AUTOMOC ON UNITY_BUILD OFF)
target_compile_definitions(eigenfaces_formats PRIVATE QT_STATICPLUGIN)
target_include_directories(eigenfaces_formats SYSTEM PRIVATE "${STB_INCLUDE_DIR}")
target_link_libraries(eigenfaces_formats PRIVATE Qt6::Gui PkgConfig::Heif)

file(GLOB core_sources CONFIGURE_DEPENDS
    base/*.cpp evaluation/*.cpp face/*.cpp finder/*.cpp image/*.cpp library/*.cpp live/*.cpp recognition/*.cpp
    space/*.cpp)
add_library(eigenfaces_core STATIC ${core_sources})
target_include_directories(eigenfaces_core SYSTEM PRIVATE "${SVM_INCLUDE_DIR}")
target_link_libraries(eigenfaces_core
    PUBLIC Qt6::Gui Qt6::Sql Eigen3::Eigen opencv_core opencv_imgproc Threads::Threads
    PRIVATE eigenfaces_formats opencv_dnn opencv_objdetect PkgConfig::OpenBLAS PkgConfig::XxHash "${SVM_LIBRARY}")
target_precompile_headers(eigenfaces_core PRIVATE <QImage> <QJsonObject> <QObject> <Eigen/Core> <opencv2/imgproc.hpp>)

# Its loops must be vectorised in every build: with a sanitizer's checks, tests run past their time limit.
set_source_files_properties(face/convolution.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-fopenmp-simd;-ffp-contract=fast;-fno-sanitize=all"
    SKIP_PRECOMPILE_HEADERS ON)

file(RELATIVE_PATH installed_assets "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/eigenfaces")
target_compile_definitions(eigenfaces_core PRIVATE EIGENFACES_INSTALLED_ASSETS="${installed_assets}")

# Apart from the rest, so that the command line does not load Qt Multimedia.
file(GLOB engine_sources CONFIGURE_DEPENDS engine/*.cpp engine/*.h)
add_library(eigenfaces_engine STATIC ${engine_sources})
set_target_properties(eigenfaces_engine PROPERTIES AUTOMOC ON UNITY_BUILD ON)
target_link_libraries(eigenfaces_engine PUBLIC eigenfaces_core Qt6::Multimedia)
