// Measures polygons and cells whose points may have been rounded.
#pragma once

#include "scenes/geometry/polygon.h"

// How far the points are from one plane. If they were rounded, any plane among them is as good.
double polygon_bend(const pt_vec3 *points, uint32_t count);

// The unit vector about which the points run counter-clockwise. Zero for a polygon so thin that
// doubles cannot tell its plane, which is never drawn.
pt_vec3 polygon_normal(const pt_vec3 *points, uint32_t count);

bounding_box cell_bounds(const pt_world_desc *desc, uint32_t cell);
double largest_coordinate(const bounding_box *box);

// How far the scene format lets the points of a cell with these bounds be from where they belong.
double rounding_limit(const bounding_box *cell);

// The mean of the points of a cell's faces.
pt_vec3 cell_middle(const pt_world_desc *desc, uint32_t cell);

// Sets reversed[id] for each face of a cell: whether its points run clockwise as seen from inside.
void find_reversed_faces(const pt_world_desc *desc, uint32_t cell, bool *reversed);
