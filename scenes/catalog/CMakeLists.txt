target_sources(scenes PRIVATE
    catalog.c
    catalog_load.c
    map_list.c
    portalscenes.c
    settings.c
    sweep.c
)
