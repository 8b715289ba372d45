target_sources(scenes PRIVATE
    partition.c
)
