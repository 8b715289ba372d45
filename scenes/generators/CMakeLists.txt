target_sources(scenes PRIVATE
    chamber.c hall_grid.c generators.c props.c site.c surfaces.c
    room.c corridor.c maze.c grid.c pillars.c honeycomb.c clutter.c
    building.c furniture.c
    mirrors.c teleports.c doors.c objects.c grates.c sky.c lightmaps.c)
