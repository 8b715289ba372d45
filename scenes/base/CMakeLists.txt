target_sources(scenes_base PRIVATE
    arena.c
    array.c
    failure.c
    files.c
    image.c
    names.c
    numbers.c
    parallel.c
    png.c
    random.c
    search_path.c
    table.c
    texels.c
)
