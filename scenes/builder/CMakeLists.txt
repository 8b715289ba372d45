target_sources(scenes PRIVATE
    builder.c
    light_atlas.c
    soup.c
)
