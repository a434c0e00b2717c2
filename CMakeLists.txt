cmake_minimum_required(VERSION 4.4)
project(Eigenfaces VERSION 1.1.0 DESCRIPTION "See how eigenfaces work, and recognise people with them" LANGUAGES C CXX)

option(EIGENFACES_STRICT "Treat warnings as errors" OFF)
set(EIGENFACES_SANITIZERS "" CACHE STRING "A value for -fsanitize, such as address,undefined or thread")

include(CTest)
include(GNUInstallDirs)
include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Assets.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
