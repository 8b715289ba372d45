#include "tests/engine/boxes.h"

#include "tests/testing.h"

static pt_polygon *add_polygon(boxes *out, const pt_vec3 *points, uint32_t count,
                               box_material material) {
    const uint32_t index = out->desc.polygon_count++;
    for (uint32_t i = 0; i < count; i++) out->points[index][i] = points[i];
    out->polygons[index] = (pt_polygon){
        .points = out->points[index], .point_count = count, .material = material, .light = 1};
    return &out->polygons[index];
}

static void add_box(boxes *out, uint32_t cell) {
    static const int corners[BOX_FACES][4] = {{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                              {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}};
    out->cells[cell] = (pt_cell){.faces = {out->desc.polygon_count, BOX_FACES}};
    for (uint32_t face = 0; face < BOX_FACES; face++) {
        pt_vec3 points[4];
        for (int i = 0; i < 4; i++) {
            const int corner = corners[face][i];
            points[i] = (pt_vec3){4.0 * cell + (corner & 1) * 4, (corner & 2) * 2, corner & 4};
        }
        pt_polygon *polygon = add_polygon(out, points, 4, PLAIN);
        if ((face == WEST && cell > 0) || (face == EAST && cell + 1 < MAX_BOXES)) {
            polygon->kind = PT_PORTAL;
            polygon->target = face == WEST ? cell - 1 : cell + 1;
        }
    }
}

void boxes_plain(boxes *out) {
    *out = (boxes){
        .desc = {.cells = out->cells,
                 .polygons = out->polygons,
                 .materials = out->materials,
                 .textures = out->textures,
                 .cell_count = MAX_BOXES,
                 .material_count = MATERIAL_COUNT,
                 .texture_count = TEXTURE_COUNT},
        .materials = {[PLAIN] = {"plain", PT_MATERIAL_COLOR, 0xff8090a0, 0},
                      [TILES] = {"tiles", PT_MATERIAL_TEXTURE, 0, 0},
                      [ODD_TILES] = {"odd tiles", PT_MATERIAL_TEXTURE, 0, 1},
                      [FENCE] = {"fence", PT_MATERIAL_MASKED, 0, 2},
                      [SKY] = {"sky", PT_MATERIAL_SKY, 0, 3}},
        .textures = {{out->texels, 64, 64},
                     {out->texels, 37, 9},
                     {out->texels, 8, 8},
                     {out->texels, 120, 20},
                     {out->texels + 63 * 64, 8, 8}},
    };
    for (uint32_t i = 0; i < 64 * 64; i++) out->texels[i] = (i * i + 7) * 2654435761U;
    for (uint32_t i = 63 * 64; i < 64 * 64; i++)
        out->texels[i] = (out->texels[i] >> 24) * 0x01010101;
    for (uint32_t cell = 0; cell < MAX_BOXES; cell++) add_box(out, cell);
    out->cells[1].name = "hall";
}

static void furnish_faces(boxes *out) {
    static const pt_mapping large = {{0.1, 0.03, 0, 0.2}, {0.02, 0.1, 0.1, 0}};
    static const pt_mapping stretched = {{0.4, 0, 0, 0}, {0, 0, 0.05, 0}};
    pt_polygon *first = out->polygons, *second = first + BOX_FACES, *third = second + BOX_FACES;
    for (pt_polygon *faces = first; faces <= third; faces += BOX_FACES) {
        faces[FLOOR].material = faces[SOUTH].material = TILES;
        faces[FLOOR].mapping = &large;
        faces[SOUTH].mapping = &stretched;
        faces[SOUTH].light = 0.7F;
        faces[NORTH].material = ODD_TILES;
    }
    first[CEILING].material = SKY;
    first[NORTH].light_map = second[CEILING].light_map = &out->light_map;
    out->light_map = (pt_light_map){2, {{0.3, 0, 0, 0}, {0, 0.3, 0.3, 0}}};
    first[SOUTH].light_map = second[FLOOR].light_map = &out->grey_light_map;
    out->grey_light_map = (pt_light_map){4, {{0.3, 0, 0, 0}, {0, 0.3, 0.3, 0}}};
    first[WEST].kind = PT_MIRROR;
    first[EAST].kind = second[WEST].kind = PT_DOOR;
    second[EAST].kind = third[WEST].kind = PT_GRATE;
    second[EAST].material = third[WEST].material = FENCE;
    third[EAST].kind = PT_PORTAL;
    third[EAST].teleport = &out->teleport;
    out->teleport = (pt_transform){{{0, -1, 0, 4}, {1, 0, 0, -12}, {0, 0, 1, 0}}};
}

void boxes_furnished(boxes *out) {
    boxes_plain(out);
    furnish_faces(out);
    out->cells[0].details = (pt_range){out->desc.polygon_count, 2};
    add_polygon(out, (pt_vec3[]){{3, 0.5, 0}, {5, 1.5, 0.2}, {3.5, 1, 2}}, 3, TILES);
    add_polygon(out, (pt_vec3[]){{3, 1.5, 0.1}, {4.5, 0.2, 0.3}, {4, 1, 1.5}}, 3, PLAIN);
    out->object = (pt_object){.polygons = {out->desc.polygon_count, 1},
                              .placement = {{{0.8, 0.6, 0, 6}, {-0.6, 0.8, 0, 3}, {0, 0, 2, 0}}}};
    add_polygon(out, (pt_vec3[]){{0, -1, 0}, {0, 1, 0}, {0, 0, 1}}, 3, ODD_TILES);
    out->sprite = (pt_sprite){{2.5, 3, 0}, 1, 2, FENCE, 0.9F};
    out->door.open = true;
    out->desc.doors = &out->door;
    out->desc.objects = &out->object;
    out->desc.sprites = &out->sprite;
    out->desc.door_count = out->desc.object_count = out->desc.sprite_count = 1;
}

pt_world *boxes_compile(const boxes *source) {
    pt_world *world;
    pt_error error;
    if (pt_world_create(&source->desc, &world, &error)) fail_msg("%s", error.message);
    return world;
}
