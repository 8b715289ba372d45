add_subdirectory(reader)

target_sources(scenes PRIVATE images.c memory.c mesh.c model.c process.c program.c soup.c surfaces.c)

# program.c holds the reader's program, which link-time optimisation would not see.
set(program ${CMAKE_CURRENT_BINARY_DIR}/reader/mesh_reader)
add_dependencies(scenes mesh_reader)
set_source_files_properties(program.c TARGET_DIRECTORY scenes PROPERTIES OBJECT_DEPENDS ${program}
    COMPILE_DEFINITIONS READER_PROGRAM="${program}" COMPILE_OPTIONS -fno-lto)
