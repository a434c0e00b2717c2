# Gathers what the programs need at run time in eigenfaces-assets, beside them.
include("${CMAKE_CURRENT_LIST_DIR}/FetchAsset.cmake")
include("${PROJECT_SOURCE_DIR}/resources/assets.cmake")

set(ASSET_DIR "${PROJECT_BINARY_DIR}/eigenfaces-assets")
file(COPY "${HAAR_CASCADE_DIR}/haarcascade_frontalface_alt2.xml" "${HAAR_CASCADE_DIR}/haarcascade_eye.xml"
    DESTINATION "${ASSET_DIR}")

fetch_asset(yunet "${YUNET_FILE}" "${YUNET_SHA256}" "${PROJECT_BINARY_DIR}/downloads" ${YUNET_URLS})
if(yunet)
    configure_file("${yunet}" "${ASSET_DIR}/yunet.onnx" COPYONLY NO_SOURCE_PERMISSIONS)
else()
    file(REMOVE "${ASSET_DIR}/yunet.onnx")
    message(STATUS "No YuNet weights: faces will be found by Haar cascades")
endif()

set(SAMPLE_PHOTOS "")
fetch_asset(orl "${ORL_FILE}" "${ORL_SHA256}" "${PROJECT_BINARY_DIR}/downloads" ${ORL_URLS})
if(orl)
    set(SAMPLE_PHOTOS "${PROJECT_BINARY_DIR}/att_faces")
    file(ARCHIVE_EXTRACT INPUT "${orl}" DESTINATION "${SAMPLE_PHOTOS}")
else()
    message(STATUS "No AT&T faces: the sample will be drawn")
endif()

foreach(name neural.calibration texture.calibration)
    configure_file("${PROJECT_SOURCE_DIR}/resources/${name}" "${ASSET_DIR}/${name}" COPYONLY NO_SOURCE_PERMISSIONS)
endforeach()
include("${CMAKE_CURRENT_LIST_DIR}/Network.cmake")

# The sample is made again when this changes.
set(ASSET_CHOICE "${PROJECT_BINARY_DIR}/asset-choice.txt")
file(CONFIGURE OUTPUT "${ASSET_CHOICE}" CONTENT "${yunet}\n${orl}\n${resnet}\n")
