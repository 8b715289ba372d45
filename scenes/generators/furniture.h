// Furniture for the building: triangles in a soup, most of them on curved surfaces.
#pragma once

#include "scenes/generators/site.h"

// Every piece fits a square of this side.
#define FURNITURE_WIDTH 1.75

typedef struct furniture_spot {
    pt_vec3 base; // The middle of the square, on the floor.
    double yaw;
    uint32_t segments; // Around a curved surface. Triangles grow with its square.
} furniture_spot;

// An upper bound for one call of either function below.
uint64_t furniture_max_triangles(uint32_t segments);

// A table, a sofa, a bookcase, a lamp or plants.
void furniture_add_any(site *place, const furniture_spot *spot, random_source *random);

// Pleated cloth that hangs along the spot's X axis.
void furniture_add_curtain(site *place, const furniture_spot *spot);
