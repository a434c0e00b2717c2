add_layer(image
    SOURCES
        decoding.cpp
        directory_layout.cpp
        directory_scan.cpp
        exif.cpp
        jpeg_decoder.cpp
        memory_budget.cpp
        photo.cpp
        photo_file.cpp
        qt_decoder.cpp
        synthetic_faces.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_base
    PRIVATE_DEPENDS PkgConfig::Jpeg)

# A module, so that its libraries are loaded by the first file that needs one and not at every start.
add_library(eigenfaces_codecs MODULE
    codecs/avif_decoder.cpp
    codecs/heif_decoder.cpp
    codecs/jpeg_xl_decoder.cpp
    codecs/module.cpp
    codecs/raw_decoder.cpp
    codecs/targa_decoder.cpp)
configure_target(eigenfaces_codecs PRIVATE_DEPENDS Qt6::Gui PkgConfig::Codecs "${RAW_LIBRARY}")
expose_directory(eigenfaces_codecs)
set_target_properties(eigenfaces_codecs PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    OUTPUT_NAME eigenfaces-codecs
    PREFIX "")
target_include_directories(eigenfaces_codecs SYSTEM PRIVATE "${RAW_INCLUDE_DIR}" "${STB_INCLUDE_DIR}")
install(TARGETS eigenfaces_codecs LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}/eigenfaces")

add_dependencies(eigenfaces_image eigenfaces_codecs)
file(RELATIVE_PATH installed_codecs "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/eigenfaces")
set_source_files_properties(decoding.cpp PROPERTIES COMPILE_DEFINITIONS
    "EIGENFACES_CODECS_NAME=\"$<TARGET_FILE_NAME:eigenfaces_codecs>\";EIGENFACES_INSTALLED_CODECS=\"${installed_codecs}\"")
