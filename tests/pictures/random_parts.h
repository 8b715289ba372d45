// What the files behind random_world share.
#pragma once

#include "scenes/base/random.h"
#include "scenes/builder/builder.h"

enum { MAX_CORNERS = 48 };

typedef struct shape {
    uint32_t count;
    pt_vec3 points[MAX_CORNERS];
} shape;

// A world is drafted within a few units of the origin, and then placed.
typedef struct draft {
    scene_builder *builder;
    random_source rng;
    bool features;
    bool rounded; // Its points, to six digits.
    bool snapped; // To whole numbers and right angles, so that edges run through pixel centres.
    pt_transform placement;
    double scale;
} draft;

bool chance(draft *world, uint32_t percent);
pt_vec3 random_point(draft *world, double radius);
pt_vec3 random_direction(draft *world);
pt_transform random_rotation(draft *world);

void add_random_materials(draft *world);

// A polygon and all that it points to.
typedef struct styled_polygon {
    pt_polygon polygon;
    shape placed;
    pt_mapping mapping;
    pt_light_map light_map;
} styled_polygon;

// Places the polygon, winds it either way, and gives it a material that suits a face of that kind.
void style_face(draft *world, const shape *polygon, pt_polygon_kind kind, styled_polygon *out);

// Details, sprites and objects around a point of a cell.
void add_random_clutter(draft *world, uint32_t cell, pt_vec3 inside, const shape *face);
