target_sources(scenes PRIVATE
    hash.c
    scene.c
)
