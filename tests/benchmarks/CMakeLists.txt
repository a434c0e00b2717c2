function(add_benchmark name source support)
    add_executable(${name} EXCLUDE_FROM_ALL ${source})
    configure_target(${name} PCH ${support} DEPENDS ${support} ${ARGN})
    expose_directory(${name})
    add_dependencies(tools ${name})
endfunction()

add_benchmark(bench-album album.cpp eigenfaces_ui_test_support)
add_benchmark(bench-window window.cpp eigenfaces_ui_test_support)
# cv::face is in opencv_contrib, which not every system has.
if(TARGET opencv_face)
    add_benchmark(bench-stages stages.cpp eigenfaces_core_test_support opencv_dnn opencv_face)
endif()
