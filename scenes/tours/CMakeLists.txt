target_sources(scenes PRIVATE places.c probe.c region.c tour.c)
