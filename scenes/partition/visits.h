// Counts the portals along each sight line, and from those the visits to cells in a frame.
#pragma once

#include "scenes/partition/sight_lines.h"

// Where a line passes a portal.
typedef struct passage {
    float at;
    uint32_t nearer; // The next towards the eye.
} passage;

typedef struct line_portals {
    uint32_t count, farthest;
} line_portals;

typedef struct visit_model {
    const sight_lines *sample;
    line_portals *lines;
    ARRAY(passage) passages;
    double cost; // Of all the portals so far, in a frame.
} visit_model;

// False if out of memory. Free *out in either case.
bool visits_start(const sight_lines *sample, visit_model *out);
void visits_free(visit_model *model);

// What one more portal on the line adds to a frame, and what a wall at `at` saves.
double visits_cost_of_portal(const visit_model *model, uint32_t line);
double visits_cost_behind(const visit_model *model, uint32_t line, float at);

// False if out of memory.
bool visits_add_portal(visit_model *model, uint32_t line, float at);
void visits_add_wall(visit_model *model, uint32_t line, float at);
