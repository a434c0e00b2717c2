# Converts dlib's face ResNet to eigenfaces-assets/resnet.weights. Sets DLIB_MODEL_PATH, which is empty without it.
fetch_asset(resnet "${RESNET_FILE}" "${RESNET_SHA256}" "${PROJECT_BINARY_DIR}/downloads" ${RESNET_URLS})
set(DLIB_MODEL_PATH "")
if(NOT resnet)
    file(REMOVE "${ASSET_DIR}/resnet.weights")
    add_custom_target(network-weights)
    message(STATUS "No ResNet weights: the neural method will be unavailable")
    return()
endif()

find_package(dlib REQUIRED)
find_program(BZIP2_PROGRAM bzip2 REQUIRED)
add_executable(convert-resnet "${PROJECT_SOURCE_DIR}/app/tools/convert_resnet.cpp")
# It runs for a fraction of a second, and optimising dlib's templates would only lengthen the build.
configure_target(convert-resnet PRIVATE_DEPENDS dlib::dlib PkgConfig::OpenBLAS)
target_include_directories(convert-resnet PRIVATE "${PROJECT_SOURCE_DIR}")
set_source_files_properties("${PROJECT_SOURCE_DIR}/app/tools/convert_resnet.cpp" PROPERTIES
    COMPILE_OPTIONS "-O0;-g0;-fno-sanitize=all")

set(DLIB_MODEL_PATH "${PROJECT_BINARY_DIR}/dlib_resnet.dat")
add_custom_command(OUTPUT "${ASSET_DIR}/resnet.weights" "${DLIB_MODEL_PATH}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${resnet}" "${DLIB_MODEL_PATH}.bz2"
    COMMAND "${BZIP2_PROGRAM}" --decompress --force "${DLIB_MODEL_PATH}.bz2"
    COMMAND convert-resnet weights "${DLIB_MODEL_PATH}" "${ASSET_DIR}/resnet.weights"
    DEPENDS convert-resnet "${resnet}"
    COMMENT "Converting the ResNet weights" VERBATIM)
add_custom_target(network-weights DEPENDS "${ASSET_DIR}/resnet.weights")
