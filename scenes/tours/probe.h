// Measures a world with rays that pass from cell to cell.
#pragma once

#include "scenes/vector.h"

// A point, and the cell that it is in.
typedef struct cell_point {
    pt_vec3 point;
    uint32_t cell;
} cell_point;

typedef struct cell_shape {
    pt_vec3 centre;
    double radius; // 0 until the cell is measured.
} cell_shape;

typedef struct ray_probe {
    const pt_world_desc *desc;
    const pt_world *world;
    // Filled on first use, so that only the part of a world that is toured costs time.
    cell_shape *shapes;
    struct object_box *objects;
    pt_sprite *sprites; // In the order of their x.
    double widest_sprite;
} ray_probe;

// `world` is the compiled `desc`. False if out of memory.
bool probe_create(ray_probe *out, const pt_world_desc *desc, const pt_world *world);
void probe_free(ray_probe *probe);

const cell_shape *probe_cell(ray_probe *probe, uint32_t cell);

// A portal or an open door that is no teleport.
bool probe_is_open(const ray_probe *probe, const pt_polygon *face);

// Goes along a unit vector through open faces, until a wall or `limit`. Returns how far it came.
double probe_advance(ray_probe *probe, cell_point *at, pt_vec3 direction, double limit);

// The distance to the first wall, or to the box around an object.
double probe_view_distance(ray_probe *probe, cell_point from, pt_vec3 direction);

bool probe_can_reach(ray_probe *probe, cell_point from, pt_vec3 to); // In a straight line.

// Within the box around an object, or so near to a sprite that it would fill the view.
bool probe_is_in_object(const ray_probe *probe, pt_vec3 point);
