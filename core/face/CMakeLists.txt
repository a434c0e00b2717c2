add_layer(face
    SOURCES
        detector.cpp
        extraction.cpp
        face.cpp
        face_embedding.cpp
        geometry.cpp
        haar.cpp
        refinement.cpp
        resampling.cpp
        scanning.cpp
        yunet_detector.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_image eigenfaces_network
    PRIVATE_DEPENDS opencv_objdetect)
