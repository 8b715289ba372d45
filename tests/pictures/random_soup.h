// Polygon soups for tests: made of blocks and sheets, and then moved as an exporter would.
#pragma once

#include "scenes/base/random.h"
#include "scenes/builder/builder.h"

typedef enum soup_material {
    SOUP_RED,
    SOUP_GREY,
    SOUP_CHECKS,
    SOUP_FENCE,
    SOUP_MATERIALS
} soup_material;

// From the soup's own space, which is about 12 wide, to the world.
typedef struct soup_placement {
    pt_transform turn; // A rotation and a scale.
    bool rounds;       // To floats, after the turn.
    pt_vec3 shift;
} soup_placement;

typedef struct soup_maker {
    scene_builder *builder;
    soup_placement placement;
    soup_material material;
    bool one_sided;
    uint32_t divisions; // Each rectangle is that many squared, of two triangles each.
} soup_maker;

soup_placement soup_unmoved(void);
pt_vec3 soup_place(const soup_placement *placement, pt_vec3 point);

soup_maker soup_start(soup_placement placement);
void soup_add_rectangle(const soup_maker *maker, pt_vec3 corner, pt_vec3 right, pt_vec3 up);
void soup_add_block(const soup_maker *maker, pt_vec3 low, pt_vec3 high);
scene *soup_finish(soup_maker *maker, uint32_t max_cells);

// Leaking and overlapping walls, coplanar layers, fences, and doubled and empty triangles. Level
// or tilted, in any unit, near the origin or far from it.
scene *random_soup(uint64_t seed, uint32_t max_cells, soup_placement *placement);
