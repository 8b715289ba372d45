target_sources(scenes PRIVATE
    json_items.c json_index.c json_read.c json_values.c json_write.c path.c set.c)

add_subdirectory(doom)
add_subdirectory(mesh)
add_subdirectory(quake)
