add_layer(library
    SOURCES
        edit.cpp labelling.cpp library.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_recognition)
