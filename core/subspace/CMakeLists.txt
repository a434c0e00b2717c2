add_layer(subspace
    SOURCES
        codec.cpp
        eigenspace.cpp
        finder/augmentation.cpp
        finder/cells.cpp
        finder/eigen_finder.cpp
        finder/face_space_finder.cpp
        finder/finder_model.cpp
        finder/finder_options.cpp
        finder/mixture.cpp
        finder/scan.cpp
        finder/synthetic_negatives.cpp
        finder/training.cpp
        inpainting.cpp
        nearest_neighbours.cpp
        pca.cpp
        planar_pca.cpp
        reconstruction.cpp
        rendering.cpp
        subspace_operations.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_face)
