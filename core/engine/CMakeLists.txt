add_layer(engine
    SOURCES
        album_queries.cpp
        album_scan.cpp
        analysis_service.cpp
        camera_list.cpp
        document.cpp
        editor.cpp
        engine.cpp
        ffmpeg_api.cpp
        frame_image.cpp
        frame_source.cpp
        live_queries.cpp
        live_session.cpp
        queries.cpp
        request.cpp
        v4l2_shim.cpp
        video_decoder.cpp
        video_player.cpp
        worker.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_workflows Qt6::Multimedia)
set_target_properties(eigenfaces_engine PROPERTIES AUTOMOC ON)
# FFmpeg is loaded at run time, so only its headers are needed.
target_include_directories(eigenfaces_engine SYSTEM PRIVATE ${FFmpeg_INCLUDE_DIRS})
# It defines ioctl, which other sources may declare differently.
set_source_files_properties(v4l2_shim.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
