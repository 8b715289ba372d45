target_sources(scenes PRIVATE
    cells.c entities.c faces.c lumps.c materials.c models.c palette.c player.c quake.c)
