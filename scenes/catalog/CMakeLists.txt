target_sources(scenes PRIVATE
    catalog.c
    catalog_load.c
    portalscenes.c
    settings.c
    sweep.c
)
