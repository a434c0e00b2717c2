# NumPy belongs to the system's Python, which need not be the first on the path.
find_program(NUMPY_PYTHON python3 HINTS /usr/bin)
find_package(OpenCV REQUIRED COMPONENTS videoio)

add_layer(core_test_support
    SOURCES core_support.cpp core_test_main.cpp test_registry.cpp
    DEPENDS eigenfaces_workflows Qt6::Test)
target_compile_definitions(eigenfaces_core_test_support PUBLIC
    SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
    CMAKE_PROGRAM="${CMAKE_COMMAND}"
    PYTHON_PROGRAM="${NUMPY_PYTHON}")
target_precompile_headers(eigenfaces_core_test_support PRIVATE core_support.h)
add_dependencies(eigenfaces_core_test_support eigenfaces-cli)

add_layer(ui_test_support
    SOURCES app_driver.cpp live_driver.cpp ui_test_main.cpp
    DEPENDS eigenfaces_ui eigenfaces_core_test_support opencv_videoio)
target_precompile_headers(eigenfaces_ui_test_support PRIVATE ui_support.h)

# The linker takes a library's main function only for a program that has none.
set_source_files_properties(core_test_main.cpp ui_test_main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# It replaces C library functions, which the sanitizers call before they are initialised.
add_library(fake_camera OBJECT fake_camera.cpp fake_device.cpp)
configure_target(fake_camera DEPENDS eigenfaces_engine)
expose_directory(fake_camera)
set_source_files_properties(fake_camera.cpp fake_device.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=all)

add_executable(make-screenshots EXCLUDE_FROM_ALL make_screenshots.cpp)
configure_target(make-screenshots PCH eigenfaces_ui_test_support DEPENDS eigenfaces_ui_test_support)
add_dependencies(tools make-screenshots)
add_custom_target(screenshots
    COMMAND "${CMAKE_COMMAND}" -E env QT_QPA_PLATFORM=offscreen
        $<TARGET_FILE:make-screenshots> "${PROJECT_SOURCE_DIR}/docs/images"
    DEPENDS make-screenshots assets)
