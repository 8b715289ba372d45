// Finds the cells that details touch, and lists them there. Each call is false if memory runs out.
#pragma once

#include "engine/world/world.h"

// Keeps the list ascending, and each index in it once.
bool pt_insert_index(pt_index_list *list, uint32_t index);

bool pt_add_touched_cells(const pt_world *world, const pt_cluster *cluster, pt_index_list *cells);

// Lists a group in just the cells that it touches, or in none if it is hidden.
bool pt_link_group(pt_world *world, const pt_detail_group *group, pt_group_links *links);
