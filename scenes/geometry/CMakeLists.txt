target_sources(scenes PRIVATE
    bsp.c
)
