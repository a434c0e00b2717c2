add_layer(workflows
    SOURCES
        capture_session.cpp
        detection_export.cpp
        evaluation/error_rates.cpp
        evaluation/evaluation.cpp
        evaluation/experiments.cpp
        evaluation/metrics.cpp
        evaluation/pair_distances.cpp
        evaluation/report.cpp
        evaluation/split.cpp
        export.cpp
        face_map.cpp
        identify.cpp
        identity_check.cpp
        import.cpp
        label_audit.cpp
        library_access.cpp
        projection.cpp
        sample.cpp
        timeline.cpp
        tracker.cpp
        verification.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_storage)
