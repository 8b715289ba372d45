#include "scenes/base/files.h"
#include "scenes/base/random.h"
#include "scenes/formats/quake/quake.h"
#include "scenes/vector.h"
#include "tests/scenes/formats/quake/sample_bsp.h"
#include "tests/scenes/tours/crossing.h"
#include "tests/scratch.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

static pt_error err;
static sample_bsp sample;
static uint8_t palette[QUAKE_PALETTE_BYTES]; // Index i is red i, green 1 and blue 2.

static int set_up(void **state) {
    (void)state;
    for (int i = 0; i < QUAKE_PALETTE_BYTES; i++) palette[i] = (uint8_t)(i % 3 ? i % 3 : i / 3);
    return 0;
}

static pt_status finish(scene_builder *builder, pt_status status, scene **out) {
    if (status == PT_OK) status = scene_builder_finish(builder, "sample", out, &err);
    scene_builder_destroy(builder);
    return status;
}

// From a copy of just the right size, so that a sanitizer sees any read past it.
static pt_status read_sample(scene **out) {
    uint8_t *bytes = malloc(sample.size + !sample.size);
    memcpy(bytes, sample.bytes, sample.size);
    scene_builder *builder = scene_builder_create();
    const pt_status status = quake_read(bytes, sample.size, palette, builder, &err);
    free(bytes);
    return finish(builder, status, out);
}

static scene *read_valid_sample(void) {
    scene *level = NULL;
    assert_succeeded(read_sample(&level), &err);
    if (!level) abort(); // The analyzer cannot know that a failed assertion does not return.
    return level;
}

static scene *level_with(sample_dialect dialect, const char *more_entities) {
    sample_bsp_write(&sample, dialect, more_entities);
    return read_valid_sample();
}

static bool shows(const scene *level, const pt_polygon *polygon, const char *material) {
    return polygon->kind == PT_WALL &&
           strcmp(level->desc.materials[polygon->material].name, material) == 0;
}

static double area_of(const scene *level, const char *material) {
    double area = 0;
    for (uint32_t i = 0; i < level->desc.polygon_count; i++) {
        const pt_polygon *polygon = &level->desc.polygons[i];
        if (material ? shows(level, polygon, material) : polygon->kind == PT_PORTAL)
            area += vec3_length(polygon_area_vector(polygon->points, polygon->point_count));
    }
    return area;
}

static const pt_polygon *first_with(const scene *level, const char *material) {
    const pt_polygon *polygon = level->desc.polygons;
    while (!shows(level, polygon, material)) polygon++;
    return polygon;
}

static const uint32_t *texels_of(const scene *level, const char *material) {
    const uint32_t texture = level->desc.materials[first_with(level, material)->material].texture;
    return level->desc.textures[texture].texels;
}

static void leaves_become_cells_with_the_faces_on_their_walls(void **state) {
    (void)state;
    scene *level = level_with(SAMPLE_29, "");
    assert_int_equal(level->desc.cell_count, 2);
    assert_int_equal(level->warning_count, 0);
    assert_float_equal(area_of(level, NULL), 2 * 128 * 128, 0.01);
    assert_float_equal(area_of(level, "stone"), 64 * 128, 0.01);
    assert_float_equal(area_of(level, "wood"), (192 + 256) * 128,
                       0.01); // With the south wall's gap.
    assert_float_equal(area_of(level, "sky1"), 256 * 128, 0.01);
    assert_float_equal(area_of(level, "void"), (256 + 2 * 128) * 128, 0.01);
    assert_float_equal(area_of(level, "*tele1"), 64 * 96, 0.01);
    assert_int_equal(level->desc.cells[0].details.count, 1);
    assert_int_equal(level->desc.materials[first_with(level, "sky1")->material].kind,
                     PT_MATERIAL_SKY);

    assert_int_equal(texels_of(level, "wood")[0], 0xff0b0102);
    assert_int_equal(texels_of(level, "{bars")[1], 0x000e0102);
    assert_float_equal(row_apply(first_with(level, "stone")->mapping->u, (pt_vec3){40, 0, 0}), 2.5,
                       0);
    assert_int_equal(first_frame_through_a_wall(level), 0);
    assert_float_equal(level->frames[0].camera.position.z, 46, 1e-4);
    scene_destroy(level);
}

static void every_dialect_gives_the_same_scene(void **state) {
    (void)state;
    scene *expected = level_with(SAMPLE_29, "");
    for (sample_dialect dialect = SAMPLE_EARLY_BSP2; dialect <= SAMPLE_BSP2; dialect++) {
        scene *level = level_with(dialect, "");
        assert_int_equal(scene_hash(level), scene_hash(expected));
        scene_destroy(level);
    }
    scene_destroy(expected);
}

static void light_maps_add_their_styles(void **state) {
    (void)state;
    scene *level = level_with(SAMPLE_29, "");
    const pt_light_map *map = first_with(level, "stone")->light_map;
    const pt_texture *page = &level->desc.textures[map->texture];
    const pt_vec3 point = {16 * 3, 16 * 7, 0};
    const double x = row_apply(map->mapping.u, point) * page->width;
    const double y = row_apply(map->mapping.v, point) * page->height;
    // Luxels of 37 and 50, added and brightened to the root of 255 times that.
    assert_true(x - floor(x) == 0.5 && y - floor(y) == 0.5);
    assert_int_equal(page->texels[(size_t)y * page->width + (size_t)x] & 255, 148);
    scene_destroy(level);
}

static void brush_models_are_placed_as_in_the_game(void **state) {
    (void)state;
    scene *level = level_with(
        SAMPLE_29, "{\"classname\" \"func_plat\" \"model\" \"*2\" \"height\" \"40\"}"
                   "{\"classname\" \"func_train\" \"model\" \"*2\" \"target\" \"stop\"}"
                   "{\"classname\" \"path_corner\" \"targetname\" \"stop\" \"origin\" \"8 64 5.5\"}"
                   "{\"classname\" \"func_wall\" \"model\" \"*2\" \"spawnflags\" \"512\"}");
    const pt_vec3 expected[] = {{0, 0, 96 - 8}, {0, 0, -40}, {8 - 198, 0, 5.5}};
    assert_int_equal(level->desc.object_count, 3);
    for (int i = 0; i < 3; i++) {
        const pt_vec3 moved = transform_point(&level->desc.objects[i].placement, (pt_vec3){0});
        assert_true(vec3_distance(moved, expected[i]) == 0);
    }
    const pt_polygon *door = &level->desc.polygons[level->desc.objects[0].polygons.first];
    assert_true(door->one_sided);
    assert_float_equal(polygon_area_vector(door->points, door->point_count).x, -64 * 96, 0.01);
    scene_destroy(level);
}

static void doors_slide_as_their_angles_say(void **state) {
    (void)state;
    const struct {
        const char *keys;
        pt_vec3 travel;
    } cases[] = {{"\"angles\" \"-90 0 0\"", {0, 0, 88}},
                 {"\"angles\" \"90 0 0\"", {0, 0, -88}},
                 {"\"angles\" \"0 270 180\"", {0, -56, 0}},
                 {"\"angles\" \"0 -2 0\"", {0, 0, -88}},
                 {"\"angles\" \"90 0 0\" \"angle\" \"90\"", {0, 56, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char door[128];
        (void)snprintf(door, sizeof door, "{\"classname\" \"func_door\" \"model\" \"*2\" %s}",
                       cases[i].keys);
        scene *level = level_with(SAMPLE_29, door);
        const pt_vec3 moved = transform_point(&level->desc.objects[1].placement, (pt_vec3){0});
        assert_true(vec3_distance(moved, cases[i].travel) == 0);
        scene_destroy(level);
    }
}

enum { AIR = -1, SOLID = -2, WATER = -3, LAVA = -5 };

static void write_sample_with_east_leaf(int contents) {
    sample_bsp_write(&sample, SAMPLE_29, "");
    sample.bytes[sample.lump_offsets[SAMPLE_LEAVES] + 2 * 28] = (uint8_t)contents;
}

static void a_solid_leaf_behind_a_masked_face_is_seen_through_a_grate(void **state) {
    (void)state;
    write_sample_with_east_leaf(SOLID);
    sample.bytes[sample.lump_offsets[SAMPLE_TEXINFOS] + 4 * 40 + 32] =
        4; // Bars for the teleporter.
    scene *level = read_valid_sample();
    assert_int_equal(level->desc.cell_count, 2);
    assert_float_equal(area_of(level, NULL), 2 * 128 * 128 - 64 * 96, 0.01);
    const pt_polygon *grate = level->desc.polygons;
    while (grate->kind != PT_GRATE) grate++;
    assert_string_equal(level->desc.materials[grate->material].name, "{bars");
    assert_string_equal(level->desc.cells[grate->target].name, "leaf 2");
    scene_destroy(level);
}

static double easternmost_camera(void) {
    scene *level = read_valid_sample();
    double x = 0;
    for (uint32_t i = 0; i < level->frame_count; i++)
        x = fmax(x, level->frames[i].camera.position.x);
    scene_destroy(level);
    return x;
}

static void the_tour_keeps_out_of_liquids_and_clip_brushes(void **state) {
    (void)state;
    write_sample_with_east_leaf(AIR);
    assert_true(easternmost_camera() > 200);
    write_sample_with_east_leaf(WATER);
    assert_true(easternmost_camera() < 128);
    write_sample_with_east_leaf(LAVA);
    assert_true(easternmost_camera() < 128);

    write_sample_with_east_leaf(AIR);
    const uint8_t solid_east_of_plane_6[] = {6, 0, 0, 0, 0xfe, 0xff, 0xff, 0xff};
    const uint32_t lump[] = {htole32((uint32_t)sample.size), htole32(sizeof solid_east_of_plane_6)};
    memcpy(&sample.bytes[4 + 8 * SAMPLE_CLIP_NODES], lump, sizeof lump);
    memcpy(&sample.bytes[sample.size], solid_east_of_plane_6, sizeof solid_east_of_plane_6);
    sample.size += sizeof solid_east_of_plane_6;
    assert_true(easternmost_camera() < 128);
}

static void the_tour_neither_enters_nor_stares_into_a_teleporter(void **state) {
    (void)state;
    write_sample_with_east_leaf(AIR);
    scene *level = read_valid_sample();
    const pt_polygon *teleporter = first_with(level, "*tele1");
    for (uint32_t i = 1; i < level->frame_count; i++) {
        const pt_camera *camera = &level->frames[i].camera;
        const pt_vec3 ahead = vec3_add_scaled(camera->position, camera_axes_of(camera).forward, 32);
        assert_false(line_crosses(teleporter, camera->position, ahead));
        assert_false(
            line_crosses(teleporter, camera->position, level->frames[i - 1].camera.position));
    }
    scene_destroy(level);
}

static void save(const char *path, const void *bytes, size_t size) {
    scratch_write(path, "");
    assert_succeeded(file_write(path, bytes, size, &err), &err);
}

static pt_status load(const char *palette_path, scene **out) {
    scene_builder *builder = scene_builder_create();
    return finish(builder,
                  quake_load(&(quake_source){.path = "mod/maps/a.bsp", .palette = palette_path},
                             builder, &err),
                  out);
}

static void assert_in_colour(const char *palette_path, bool expected) {
    scene *level = NULL;
    assert_succeeded(load(palette_path, &level), &err);
    if (!level) abort();
    const uint32_t texel = texels_of(level, "wood")[0] & 0xffffff;
    assert_int_equal(texel, expected ? 0x0b0102 : (texel & 255) * 0x010101);
    assert_int_equal(level->warning_count, !expected);
    scene_destroy(level);
}

static void the_palette_is_found_where_quake_keeps_it(void **state) {
    (void)state;
    sample_bsp_write(&sample, SAMPLE_29, "");
    save("mod/maps/a.bsp", sample.bytes, sample.size);
    assert_in_colour(NULL, false);
    save("colours.lmp", palette, sizeof palette);
    assert_in_colour("colours.lmp", true);

    uint8_t pak[12 + 64 + QUAKE_PALETTE_BYTES] = "PACK\x0c\0\0\0\x40\0\0\0gfx/palette.lmp";
    pak[12 + 56] = 12 + 64;
    pak[12 + 61] = QUAKE_PALETTE_BYTES >> 8;
    memcpy(&pak[12 + 64], palette, sizeof palette);
    save("mod/pak0.pak", pak, 20);
    save("id1/PAK0.PAK", pak, sizeof pak);
    assert_in_colour(NULL, true);

    scene *level = NULL;
    assert_refused(load("mod/pak0.pak", &level), &err, "mod/pak0.pak: truncated");
    assert_refused(load("mod", &level), &err, "mod: holds no gfx/palette.lmp");
    assert_refused(load("absent.lmp", &level), &err, "absent.lmp");
    save("mod/gfx/palette.lmp", palette, sizeof palette - 1);
    assert_refused(load(NULL, &level), &err, "palette.lmp: is neither a palette");
}

static void a_file_cut_anywhere_is_refused(void **state) {
    (void)state;
    sample_bsp_write(&sample, SAMPLE_29, "");
    while (sample.size > 0) {
        sample.size--;
        scene *level = NULL;
        assert_refused(read_sample(&level), &err, sample.size < 124 ? "too few" : "truncated");
    }
}

static void inconsistencies_are_named(void **state) {
    (void)state;
    const struct {
        sample_lump lump; // SAMPLE_LUMPS: the header.
        uint32_t offset;
        uint8_t value;
        const char *message;
    } cases[] = {
        {SAMPLE_LUMPS, 0, 30, "Half-Life"},
        {SAMPLE_LUMPS, 16, 159, "the planes lump ends within a record"},
        {SAMPLE_ENTITIES, 2, 'x', "entity 0"},
        {SAMPLE_PLANES, 11, 0x7f, "plane 0"},
        {SAMPLE_TEXTURES, 2, 1, "too short"},
        {SAMPLE_TEXTURES, 24 + 17, 1, "texture 0 has more texels"},
        {SAMPLE_VERTICES, 3, 0x7f, "out of range"},
        {SAMPLE_NODES, 4, 0, "reaches node 0 twice"},
        {SAMPLE_NODES, 4, 99, "node 0 has a child"},
        {SAMPLE_NODES, 22, 99, "node 0 names faces"},
        {SAMPLE_TEXINFOS, 32, 5, "texinfo 0 names a texture"},
        {SAMPLE_FACES, 0, 8, "face 0 names a plane"},
        {SAMPLE_FACES, 4, 25, "face 0 has edges"},
        {SAMPLE_FACES, 16, 1, "face 0 has a light map"},
        {SAMPLE_EDGES, 0, 28, "a vertex that does not exist"},
        {SAMPLE_FACE_EDGES, 0, 28, "an edge that does not exist"},
        {SAMPLE_MODELS, 36, 7, "names node 7"},
    };
    scene *level = NULL;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sample_bsp_write(&sample, SAMPLE_29, "");
        const size_t start = cases[i].lump == SAMPLE_LUMPS ? 0 : sample.lump_offsets[cases[i].lump];
        sample.bytes[start + cases[i].offset] = cases[i].value;
        assert_refused(read_sample(&level), &err, cases[i].message);
    }
    sample_bsp_write(&sample, SAMPLE_29, "{\"classname\" \"func_wall\" \"model\" \"*3\"}");
    assert_refused(read_sample(&level), &err, "model \"*3\"");
}

static void a_missing_texture_gets_a_placeholder_and_a_warning(void **state) {
    (void)state;
    sample_bsp_write(&sample, SAMPLE_29, "");
    memset(&sample.bytes[sample.lump_offsets[SAMPLE_TEXTURES] + 4], 0xff, 8);
    scene *level = read_valid_sample();
    assert_float_equal(area_of(level, "missing"), 2 * 256 * 128, 0.01);
    assert_int_equal(level->warning_count, 1);
    scene_destroy(level);
}

static void random_damage_is_loaded_or_refused(void **state) {
    (void)state;
    random_source random = random_seeded(1);
    for (int round = 0; round < 120; round++) {
        sample_bsp_write(&sample, (sample_dialect)(round % 3), "");
        for (int i = 0; i < 4; i++) {
            const uint32_t at = random_below(&random, (uint32_t)sample.size);
            sample.bytes[at] = (uint8_t)random_next(&random);
        }
        scene *level = NULL;
        const pt_status status = read_sample(&level);
        assert_true(status == PT_OK || status == PT_BAD_ARGUMENT);
        scene_destroy(level);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(leaves_become_cells_with_the_faces_on_their_walls),
        cmocka_unit_test(every_dialect_gives_the_same_scene),
        cmocka_unit_test(light_maps_add_their_styles),
        cmocka_unit_test(brush_models_are_placed_as_in_the_game),
        cmocka_unit_test(doors_slide_as_their_angles_say),
        cmocka_unit_test(a_solid_leaf_behind_a_masked_face_is_seen_through_a_grate),
        cmocka_unit_test(the_tour_keeps_out_of_liquids_and_clip_brushes),
        cmocka_unit_test(the_tour_neither_enters_nor_stares_into_a_teleporter),
        scratch_test(the_palette_is_found_where_quake_keeps_it),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(inconsistencies_are_named),
        cmocka_unit_test(a_missing_texture_gets_a_placeholder_and_a_warning),
        cmocka_unit_test(random_damage_is_loaded_or_refused),
    };
    return cmocka_run_group_tests(tests, set_up, NULL);
}
