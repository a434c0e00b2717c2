find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Sql Widgets Svg Multimedia)
find_package(OpenCV 4.5 REQUIRED COMPONENTS core imgproc dnn objdetect)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas lapacke)
pkg_check_modules(Jpeg REQUIRED IMPORTED_TARGET libjpeg)
pkg_check_modules(Codecs REQUIRED IMPORTED_TARGET libavif libheif libjxl)
pkg_check_modules(FFmpeg REQUIRED libavformat>=59 libavcodec libswscale)
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash)

# Not by pkg-config, whose -lstdc++ would replace our static one.
find_library(RAW_LIBRARY raw_r REQUIRED)
find_path(RAW_INCLUDE_DIR libraw/libraw.h REQUIRED)
find_library(SVM_LIBRARY svm REQUIRED)
find_path(SVM_INCLUDE_DIR libsvm/svm.h REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_image.h REQUIRED)
find_path(HAAR_CASCADE_DIR haarcascade_eye.xml
    HINTS "${OpenCV_INSTALL_PATH}" PATH_SUFFIXES share/opencv4/haarcascades etc/haarcascades REQUIRED)
