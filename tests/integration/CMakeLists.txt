add_test_program(integration-tests eigenfaces_core_test_support
    album_test.cpp
    cli_test.cpp
    experiments_test.cpp
    face_search_test.cpp
    fetch_asset_test.cpp
    fuzz_test.cpp
    import_test.cpp
    library_file_test.cpp
    photo_formats_test.cpp
    photo_test.cpp
    recognition_test.cpp
    recorded_results_test.cpp
    safety_test.cpp)
# To generate JPEG XL and AVIF files.
target_link_libraries(integration-tests PRIVATE PkgConfig::Codecs)

# Passes only if a source of the lowest layer that includes a higher layer's header fails to compile.
file(CONFIGURE OUTPUT upward_include.cpp CONTENT "#include \"core/linalg/matrix.h\"\n")
add_library(upward_include OBJECT EXCLUDE_FROM_ALL "${CMAKE_CURRENT_BINARY_DIR}/upward_include.cpp")
target_link_libraries(upward_include PRIVATE eigenfaces_base)
set_target_properties(upward_include PROPERTIES CXX_SCAN_FOR_MODULES OFF)
add_test(NAME layering_test COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target upward_include)
set_tests_properties(layering_test PROPERTIES PASS_REGULAR_EXPRESSION "core/linalg/matrix.h: No such file")
