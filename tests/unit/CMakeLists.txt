add_test_program(unit-tests eigenfaces_core_test_support
    capture_session_test.cpp
    clustering_test.cpp
    detector_test.cpp
    discriminant_test.cpp
    document_test.cpp
    empirical_calibration_test.cpp
    experiment_maths_test.cpp
    face_map_test.cpp
    finder_test.cpp
    labelling_test.cpp
    lazy_images_test.cpp
    lazy_value_test.cpp
    linear_algebra_test.cpp
    method_table_test.cpp
    open_set_test.cpp
    parallel_test.cpp
    resnet_test.cpp
    subspace_test.cpp
    tracker_test.cpp
    worker_test.cpp)
target_link_libraries(unit-tests PRIVATE eigenfaces_engine opencv_dnn)
# The engine links Qt Network, whose macro changes Qt Test's headers and would invalidate the shared precompiled header.
target_compile_options(unit-tests PRIVATE -UQT_NETWORK_LIB)
