add_layer(recognition
    SOURCES
        calibration/calibration.cpp
        calibration/calibration_parameters.cpp
        calibration/cohort_model.cpp
        calibration/empirical_calibration.cpp
        calibration/held_out_calibration.cpp
        calibration/kmeans.cpp
        calibration/open_set_calibration.cpp
        calibration/open_set_fitting.cpp
        calibration/texture_cohort.cpp
        class_centroids.cpp
        clustering.cpp
        cohort_matching.cpp
        discriminant.cpp
        embedding_gallery.cpp
        face_layout.cpp
        method_table.cpp
        methods/classic.cpp
        methods/eigenface_recogniser.cpp
        methods/fisher.cpp
        methods/neural.cpp
        methods/svm.cpp
        methods/texture.cpp
        near_duplicates.cpp
        nearest_photo_index.cpp
        settings.cpp
        texture_features.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_subspace
    PRIVATE_DEPENDS "${SVM_LIBRARY}")
target_include_directories(eigenfaces_recognition SYSTEM PRIVATE "${SVM_INCLUDE_DIR}")
