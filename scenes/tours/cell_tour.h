// A tour from cell to cell, by way of wide and cramped places.
#pragma once

#include "scenes/tours/tour.h"

// `world` is the compiled `desc`. False if out of memory.
bool cell_tour_plan(const pt_world_desc *desc, const pt_world *world, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES]);
