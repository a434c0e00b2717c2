add_layer(ui
    SOURCES
        explore/compress_tool.cpp
        explore/edit_tool.cpp
        explore/explore_page.cpp
        explore/finder_tool.cpp
        explore/generate_tool.cpp
        explore/map_tool.cpp
        explore/morph_tool.cpp
        explore/pairs_tool.cpp
        explore/pca_tool.cpp
        explore/point_plane.cpp
        explore/project_tool.cpp
        explore/repair_tool.cpp
        explore/scatter_view.cpp
        explore/steps_tool.cpp
        explore/weight_list.cpp
        main_window.cpp
        menus.cpp
        method_names.cpp
        models/accuracy_models.cpp
        models/batch_results_model.cpp
        models/people_model.cpp
        models/table_model.cpp
        models/tile_model.cpp
        page.cpp
        pages/candidate_list.cpp
        pages/demo_probe_list.cpp
        pages/eigenfaces_page.cpp
        pages/evaluate/accuracy_tab.cpp
        pages/evaluate/confusion_view.cpp
        pages/evaluate/evaluate_page.cpp
        pages/evaluate/experiment_tab.cpp
        pages/evaluate/mistakes_tab.cpp
        pages/evaluate/open_set_tab.cpp
        pages/evaluate/sweep_tab.cpp
        pages/identify/answer_tab.cpp
        pages/identify/batch_panel.cpp
        pages/identify/decision_controls.cpp
        pages/identify/identify_page.cpp
        pages/identify/methods_tab.cpp
        pages/identify/result_panel.cpp
        pages/identify/verify_tab.cpp
        pages/live_page.cpp
        pages/people_page.cpp
        pages/rebuild_page.cpp
        session.cpp
        settings_dialog.cpp
        theme.cpp
        widgets/chart.cpp
        widgets/dialogs.cpp
        widgets/figure.cpp
        widgets/image_view.cpp
        widgets/status_bar.cpp
        widgets/table_view.cpp
        widgets/tiles.cpp
        widgets/value_slider.cpp
        widgets/widget_factory.cpp
    DEPENDS eigenfaces_engine Qt6::Widgets Qt6::Svg)
# Its time is spent inside Qt, so optimising it further would only lengthen the build.
target_compile_options(eigenfaces_ui PRIVATE -O1)
set_target_properties(eigenfaces_ui PROPERTIES AUTOMOC ON)
target_precompile_headers(eigenfaces_ui PRIVATE <QtWidgets> <Eigen/Core> <opencv2/core.hpp> <expected> <ranges>)

set(resource_files
    style.qss
    icons/app.svg
    icons/check.svg
    icons/down.svg
    icons/eigenfaces.svg
    icons/evaluate.svg
    icons/explore.svg
    icons/folder.svg
    icons/identify.svg
    icons/live.svg
    icons/people.svg
    icons/photo.svg
    icons/rebuild.svg
    icons/settings.svg
    icons/up.svg)
list(TRANSFORM resource_files PREPEND "${PROJECT_SOURCE_DIR}/resources/")
qt_add_resources(eigenfaces_ui resources PREFIX / BASE "${PROJECT_SOURCE_DIR}/resources" FILES ${resource_files})
