target_sources(scenes PRIVATE
    borders.c cells.c doom.c leaf_sectors.c line_tree.c map.c map_binary.c map_udmf.c materials.c
    pictures.c plan.c plan_cuts.c resources.c sectors.c sky.c things.c udmf_tokens.c wad.c wad_list.c walls.c)
