target_sources(scenes PRIVATE
    bsp.c
    cover.c
    polygon.c
)
