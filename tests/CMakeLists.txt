find_package(Qt6 REQUIRED COMPONENTS Test)
# Qt defines QFINDTESTDATA's paths per directory, which would prevent sharing a precompiled header.
set_target_properties(Qt6::Test PROPERTIES INTERFACE_COMPILE_DEFINITIONS QT_TESTLIB_LIB)

# Test code is not timed, and optimising it further would only lengthen the build.
add_compile_options(-O1)

# add_test_program(<program> <support library> <source>...)
# Each NAME.cpp registers one test class, which CTest runs as "<program> NAME".
function(add_test_program program support)
    add_executable(${program} ${ARGN})
    configure_target(${program} PCH ${support} DEPENDS ${support})
    set_target_properties(${program} PROPERTIES AUTOMOC ON)
    add_dependencies(${program} assets)
    foreach(source IN LISTS ARGN)
        cmake_path(GET source STEM name)
        add_test(NAME ${name} COMMAND ${program} ${name})
        set_tests_properties(${name} PROPERTIES ENVIRONMENT "QT_QPA_PLATFORM=offscreen")
    endforeach()
endfunction()

add_custom_target(tools DEPENDS assets fit-calibration)

add_subdirectory(support)
add_subdirectory(unit)
add_subdirectory(integration)
add_subdirectory(ui)
add_subdirectory(benchmarks)
