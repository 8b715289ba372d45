target_sources(scenes PRIVATE
    archive.c mapped_file.c
    json_items.c json_index.c json_read.c json_values.c json_write.c path.c set.c)

pkg_check_modules(MINIZIP REQUIRED IMPORTED_TARGET GLOBAL minizip)
target_link_libraries(scenes PRIVATE PkgConfig::MINIZIP)

add_subdirectory(doom)
add_subdirectory(mesh)
add_subdirectory(quake)
