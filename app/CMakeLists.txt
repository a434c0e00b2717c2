add_executable(eigenfaces-cli
    cli/album_commands.cpp
    cli/command_context.cpp
    cli/evaluate_command.cpp
    cli/find_command.cpp
    cli/library_commands.cpp
    cli/main.cpp
    cli/photo_batch.cpp
    cli/projection_commands.cpp
    cli/recognition_commands.cpp)
configure_target(eigenfaces-cli PCH eigenfaces_base DEPENDS eigenfaces_workflows)
expose_directory(eigenfaces-cli)

# Fits the sample and the eigenface finder once, at build time, so that no user waits for them.
add_executable(make-assets tools/make_assets.cpp)
configure_target(make-assets PCH eigenfaces_base DEPENDS eigenfaces_workflows)
add_custom_command(OUTPUT "${ASSET_DIR}/sample.eigenfaces"
    COMMAND make-assets sample ${SAMPLE_PHOTOS}
    DEPENDS make-assets network-weights "${ASSET_CHOICE}" "${ASSET_DIR}/neural.calibration"
        "${ASSET_DIR}/texture.calibration"
    COMMENT "Fitting the sample" VERBATIM)
set(fit_finder make-assets finder)
if(EIGENFACES_FINDER_MODEL)
    set(fit_finder "${CMAKE_COMMAND}" -E copy "${EIGENFACES_FINDER_MODEL}" "${ASSET_DIR}")
endif()
add_custom_command(OUTPUT "${ASSET_DIR}/finder.model"
    COMMAND ${fit_finder}
    DEPENDS make-assets "${ASSET_DIR}/sample.eigenfaces"
    COMMENT "Fitting the eigenface finder" VERBATIM)
add_custom_target(assets ALL DEPENDS "${ASSET_DIR}/sample.eigenfaces" "${ASSET_DIR}/finder.model")
add_dependencies(eigenfaces-cli assets)

# Writes resources/*.calibration. docs/methods.md gives the command.
add_executable(fit-calibration EXCLUDE_FROM_ALL
    tools/calibration_dataset.cpp
    tools/degradation.cpp
    tools/fit_calibration.cpp
    tools/neural_fitting.cpp
    tools/texture_fitting.cpp)
configure_target(fit-calibration PCH eigenfaces_base DEPENDS eigenfaces_workflows)
expose_directory(fit-calibration)
add_dependencies(fit-calibration assets)

add_executable(eigenfaces gui/main.cpp)
configure_target(eigenfaces PCH eigenfaces_ui DEPENDS eigenfaces_ui)
target_compile_options(eigenfaces PRIVATE -O1)
add_dependencies(eigenfaces assets)

add_custom_target(programs DEPENDS eigenfaces eigenfaces-cli)
