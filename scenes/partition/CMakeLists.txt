target_sources(scenes PRIVATE
    borders.c
    box_tree.c
    join.c
    occluders.c
    partition.c
    placement.c
    sight_lines.c
    fences.c splits.c visits.c
)
