target_sources(scenes PRIVATE
    tour.c view.c
    cell_tour.c places.c probe.c region.c
    floors.c goals.c heightfield.c route.c scale.c walk.c)
