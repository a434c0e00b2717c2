add_test_program(ui-tests eigenfaces_ui_test_support
    album_window_test.cpp
    assignment_test.cpp
    camera_test.cpp
    data_safety_test.cpp
    explore_test.cpp
    item_models_test.cpp
    live_test.cpp
    one_photo_test.cpp
    real_clips_test.cpp
    request_test.cpp
    theme_test.cpp
    video_test.cpp
    window_test.cpp)
target_link_libraries(ui-tests PRIVATE fake_camera)
set_target_properties(ui-tests PROPERTIES ENABLE_EXPORTS ON)
