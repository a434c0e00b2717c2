add_layer(storage
    SOURCES
        database.cpp
        face_reader.cpp
        face_writer.cpp
        format1.cpp
        library_file.cpp
        model_cache.cpp
        records.cpp
        schema.cpp
        temporary_library_file.cpp
    PCH eigenfaces_base
    DEPENDS eigenfaces_library Qt6::Sql)
