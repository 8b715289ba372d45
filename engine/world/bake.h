// Turns polygons into packs and surfaces.
#pragma once

#include "engine/world/polygon_shape.h"
#include "engine/world/world.h"

// NULL if out of memory.
pt_pack *pt_bake_packs(pt_arena *memory, const pt_polygon_shape *shapes, uint32_t count);

// Sets a surface's material and light, and reserves its light map.
void pt_bake_material(pt_world *world, const pt_world_desc *desc, const pt_polygon *polygon,
                      pt_surface *surface);

// The mapping of a polygon that has none.
pt_mapping pt_default_mapping(pt_vec3 normal);

// Sets a surface's plane and texture coordinates. The mappings are in the shape's space.
void pt_bake_placement(pt_world *world, const pt_polygon *polygon, const pt_polygon_shape *shape,
                       pt_surface *surface);

// Sets a sprite's surface, and returns its corners, for a viewpoint whose level right-hand
// direction is `right`.
pt_detail_part pt_bake_sprite(const pt_sprite *sprite, pt_vec3 right, pt_surface *surface);
pt_bounds pt_sprite_bounds(const pt_sprite *sprite); // However it turns.

pt_pack *pt_bake_sky_cube(pt_arena *memory); // NULL if out of memory.
