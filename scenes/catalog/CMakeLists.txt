target_sources(scenes PRIVATE
    catalog.c
    catalog_load.c
    settings.c
    sweep.c
)
