# One target for each step of .ci/run. The ci workflow preset builds them in order.
foreach(step IN ITEMS format tests package without-assets sanitizers tidy)
    add_custom_target(check-${step} COMMAND "${PROJECT_SOURCE_DIR}/.ci/run" ${step} USES_TERMINAL)
endforeach()
