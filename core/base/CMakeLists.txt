add_layer(base
    SOURCES
        assets.cpp
        blas_kernels.cpp
        files.cpp
        parallel.cpp
        text.cpp
    DEPENDS Qt6::Gui Eigen3::Eigen opencv_core opencv_imgproc Threads::Threads
    PRIVATE_DEPENDS PkgConfig::OpenBLAS PkgConfig::XxHash)

# Every layer of core reuses this precompiled header.
target_precompile_headers(eigenfaces_base PRIVATE
    <QDir> <QImage> <QJsonObject> <QObject> <QPainter> <Eigen/Core> <opencv2/imgproc.hpp> <expected> <ranges>)

file(RELATIVE_PATH installed_assets "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_DATADIR}/eigenfaces")
target_compile_definitions(eigenfaces_base PUBLIC EIGENFACES_INSTALLED_ASSETS="${installed_assets}")
