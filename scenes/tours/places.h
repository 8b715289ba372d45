// Places worth going to, sampled from a region and ranked by how open they are.
#pragma once

#include "scenes/base/random.h"
#include "scenes/tours/region.h"

enum { MAX_PLACES = 256 };

typedef struct place {
    cell_point at;
    double openness; // The mean distance to the walls around.
    uint32_t order;  // Breaks ties.
} place;

typedef struct places {
    place ranked[MAX_PLACES]; // The most open first.
    uint32_t count;           // At least 1.
} places;

void places_find(const reachable_region *region, random_source *random, places *out);
