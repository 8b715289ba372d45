// What the reference knows of cells, worked out from their description: where a camera on a wall
// draws from, and how wide the cracks are that rounding has opened. Rays take no notice of cells.
#pragma once

#include <portaltile.h>

typedef struct cell_table cell_table;

cell_table *cell_table_create(const pt_world_desc *desc); // NULL if out of memory.
void cell_table_destroy(cell_table *cells);               // Accepts NULL.

uint32_t cell_table_cell_of(const cell_table *cells, uint32_t face);

typedef struct placed_eye {
    pt_vec3 position;
    uint32_t cell;
    double error; // How far from there another renderer that follows the same rule may put it.
} placed_eye;

// The eye is the camera's position. Only on a face, where no picture is defined, or just outside
// the world does it move, as docs/checking.md states. False if the camera is in no cell.
bool cell_table_place_eye(const cell_table *cells, pt_vec3 camera, placed_eye *out);

// How far from a face's edges rounding has left cracks or overlaps, as a distance in the world: 0
// for a flat face that meets its neighbours exactly, and for what is no face. Safe to call from
// several threads.
double cell_table_crack_width(const cell_table *cells, uint32_t polygon);

// The bound on that: twice as far as the scene format lets the points of its cell be off.
double cell_table_crack_limit(const cell_table *cells, uint32_t polygon);
