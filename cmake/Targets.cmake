if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Eigenfaces requires GCC 16 or later, but ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_ID} "
        "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to GCC 16's g++ and configure again with --fresh.")
endif()

# The options of every target. There is no -march: the kernels choose their vector instructions at run time.
add_library(eigenfaces_options INTERFACE)
target_compile_features(eigenfaces_options INTERFACE cxx_std_23)
target_compile_options(eigenfaces_options INTERFACE
    -fPIC -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wold-style-cast -Wnon-virtual-dtor
    -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2 $<$<BOOL:${EIGENFACES_STRICT}>:-Werror>)
# Matrices start on a cache line, or every wide vector load would straddle two.
target_compile_definitions(eigenfaces_options INTERFACE
    EIGEN_MAX_ALIGN_BYTES=64 EIGEN_MAX_STATIC_ALIGN_BYTES=16 EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE
    EIGENFACES_VERSION="${PROJECT_VERSION}")
if(EIGENFACES_SANITIZERS)
    target_compile_options(eigenfaces_options INTERFACE
        -fsanitize=${EIGENFACES_SANITIZERS} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    target_link_options(eigenfaces_options INTERFACE -fsanitize=${EIGENFACES_SANITIZERS})
    # These checks are slow to compile, and AddressSanitizer or the processor traps most of what they find.
    target_compile_options(eigenfaces_options INTERFACE -fno-sanitize=null,alignment,object-size,pointer-overflow)
else()
    # Debian 12 has GCC 12's libstdc++. Ours stays hidden, so that Qt and OpenCV keep using the system's.
    target_link_options(eigenfaces_options INTERFACE -static-libstdc++ LINKER:--exclude-libs,libstdc++.a)
endif()

add_library(thread_exit_wait OBJECT EXCLUDE_FROM_ALL tests/support/thread_exit_wait.cpp)
target_link_libraries(thread_exit_wait PRIVATE eigenfaces_options)
set_target_properties(thread_exit_wait PROPERTIES CXX_SCAN_FOR_MODULES OFF EXPORT_COMPILE_COMMANDS ON)

# moc needs no header's contents, and would spend most of its time on those of Qt, Eigen and OpenCV.
set(CMAKE_AUTOMOC_INCLUDE_DIRECTORIES "${PROJECT_BINARY_DIR}/include")

# configure_target(<target> [PCH <target>] [DEPENDS <library>...] [PRIVATE_DEPENDS <library>...])
function(configure_target target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" PCH "DEPENDS;PRIVATE_DEPENDS")
    target_link_libraries(${target} PUBLIC eigenfaces_options ${arg_DEPENDS} PRIVATE ${arg_PRIVATE_DEPENDS})
    set_target_properties(${target} PROPERTIES
        CXX_EXTENSIONS OFF
        CXX_SCAN_FOR_MODULES OFF
        EXPORT_COMPILE_COMMANDS ON
        UNITY_BUILD ${EIGENFACES_UNITY_BUILD}
        # Programs and tests lie together, beside the assets.
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
        # A separate build RPATH is padded with an empty entry, which the loader reads as the working directory.
        BUILD_WITH_INSTALL_RPATH ON
        INSTALL_RPATH_USE_LINK_PATH ON)
    get_target_property(type ${target} TYPE)
    if(EIGENFACES_SANITIZERS MATCHES address AND type STREQUAL EXECUTABLE)
        target_link_libraries(${target} PRIVATE thread_exit_wait)
    endif()
    if(arg_PCH AND NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${target} REUSE_FROM ${arg_PCH})
    endif()
endfunction()

# Lets <target>, and whatever links it, include the calling directory's headers by their path in the project.
# The project's root is on no include path, so a header of a layer that is not linked cannot be found.
function(expose_directory target)
    file(RELATIVE_PATH path "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    string(MAKE_C_IDENTIFIER "${path}" name)
    set(link "${PROJECT_BINARY_DIR}/include/${name}/${path}")
    cmake_path(GET link PARENT_PATH parent)
    file(MAKE_DIRECTORY "${parent}")
    file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${link}" SYMBOLIC)
    target_include_directories(${target} PUBLIC "${PROJECT_BINARY_DIR}/include/${name}")
endfunction()

# add_layer(<name> SOURCES <file>... <arguments of configure_target>) makes eigenfaces_<name> of the calling directory.
function(add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" PCH "SOURCES;DEPENDS;PRIVATE_DEPENDS")
    add_library(eigenfaces_${name} STATIC ${arg_SOURCES})
    configure_target(eigenfaces_${name} PCH "${arg_PCH}" DEPENDS ${arg_DEPENDS} PRIVATE_DEPENDS ${arg_PRIVATE_DEPENDS})
    expose_directory(eigenfaces_${name})
endfunction()
