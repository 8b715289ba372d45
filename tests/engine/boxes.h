// Worlds of boxes in a row along X, built through the public interface alone.
#pragma once

#include <portaltile.h>

enum { BOX_FACES = 6, MAX_BOXES = 3, MAX_POLYGONS = 32, TEXTURE_COUNT = 5 };
typedef enum box_face { WEST, EAST, SOUTH, NORTH, FLOOR, CEILING } box_face;
typedef enum box_material { PLAIN, TILES, ODD_TILES, FENCE, SKY, MATERIAL_COUNT } box_material;

// Points into itself, so it must not be moved.
typedef struct boxes {
    pt_world_desc desc;
    pt_cell cells[MAX_BOXES];
    pt_polygon polygons[MAX_POLYGONS];
    pt_vec3 points[MAX_POLYGONS][4];
    pt_material materials[MATERIAL_COUNT];
    pt_texture textures[TEXTURE_COUNT];
    uint32_t texels[64 * 64];
    pt_door door;
    pt_object object;
    pt_sprite sprite;
    pt_light_map light_map, grey_light_map;
    pt_transform teleport;
} boxes;

// Three cubes of side 4, from the origin on, each open to the next.
void boxes_plain(boxes *out);

// The same, with every feature that the engine has.
void boxes_furnished(boxes *out);

pt_world *boxes_compile(const boxes *source);
