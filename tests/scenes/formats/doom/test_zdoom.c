// What ZDoom adds to images and walls, against values worked out from GZDoom's rules.
#include "scenes/vector.h"
#include "tests/scenes/formats/doom/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

static const pt_vec3 eye = {40, 24, 100}, west = {-1, 0, 0}, down = {0, 0, -1};
static wad_writer wad;
static scene *world;

// Adds a room of 256 by 256 by 128 with a light of 160 to `wad`, and loads it. Its west wall is
// WALL, and its floor GROUND.
static void load_room(const char *side_keys) {
    wad_start_lump(&wad, "MAP01");
    (void)fprintf(
        wad_start_lump(&wad, "TEXTMAP"),
        "namespace=\"zdoom\"; vertex{x=0;y=0;} vertex{x=0;y=256;} vertex{x=256;y=256;}"
        "vertex{x=256;y=0;} linedef{v1=0;v2=1;sidefront=0;} linedef{v1=1;v2=2;sidefront=1;}"
        "linedef{v1=2;v2=3;sidefront=1;} linedef{v1=3;v2=0;sidefront=1;}"
        "sidedef{sector=0;texturemiddle=\"WALL\";%s} sidedef{sector=0;}"
        "sector{heightceiling=128;texturefloor=\"GROUND\";textureceiling=\"CEILING\";}",
        side_keys);
    wad_save(&wad, "PWAD", "room.wad");
    wad_save_sample("game.wad", FORMAT_DOOM);
    scene_destroy(world);
    world = load(&(doom_source){.path = "room.wad", .map = "MAP01", .iwad = "game.wad"});
}

static const pt_polygon *face_seen(pt_vec3 direction) {
    return face_towards(world, eye, direction, &(pt_vec3){0});
}

static void expect_texel(pt_vec3 direction, double column, double row) {
    pt_vec3 hit;
    const pt_polygon *face = face_towards(world, eye, direction, &hit);
    const double u = row_apply(face->mapping->u, hit), v = row_apply(face->mapping->v, hit);
    assert_near((u - floor(u)) * texture_of(world, face)->width, column);
    assert_near((v - floor(v)) * texture_of(world, face)->height, row);
}

static void add_lump(const char *name, const void *bytes, size_t size) {
    assert_int_equal(fwrite(bytes, 1, size, wad_start_lump(&wad, name)), size);
}

static void jpeg_images_are_walls_and_flats(void **state) {
    (void)state;
    uint8_t levels[16 * 8], *jpeg = NULL;
    memset(levels, 200, sizeof levels);
    unsigned long size = 0;
    tjhandle encoder = tjInitCompress();
    assert_int_equal(
        tjCompress2(encoder, levels, 16, 0, 8, TJPF_GRAY, &jpeg, &size, TJSAMP_GRAY, 100, 0), 0);
    wad_start_lump(&wad, "TX_START");
    add_lump("WALL", jpeg, size);
    wad_start_lump(&wad, "FF_START");
    add_lump("GROUND", jpeg, size);
    wad_start_lump(&wad, "FF_END");
    tjFree(jpeg);
    tjDestroy(encoder);
    load_room("");
    for (int i = 0; i < 2; i++) {
        const pt_texture *texture = texture_of(world, face_seen(i ? west : down));
        assert_int_equal(texture->width, 16);
        assert_int_equal(texture->texels[0], grey(200));
    }
}

static void flats_of_128_and_256_cover_64_units(void **state) {
    (void)state;
    static const uint8_t black[512 * 512];
    for (size_t side = 64; side <= 512; side *= 2) {
        wad_start_lump(&wad, "FF_START");
        add_lump("GROUND", black, side * side);
        wad_start_lump(&wad, "FF_END");
        load_room("");
        const double scale = side == 512 ? 1 : (double)side / 64;
        expect_texel(down, 40 * scale, (double)side - 24 * scale);
    }
}

static void add_wall_at_scale_4_by_2(int flags) {
    wad_add_patch(&wad, "BIG", 250, 250, 1);
    add_lump("PNAMES", "\1\0\0\0BIG\0\0\0\0\0", 12);
    add_lump("TEXTURE1", "\1\0\0\0\10\0\0\0WALL\0\0\0\0", 16);
    PUT_SHORTS(wad.stream, flags, 16 << 8 | 32, 250, 250, 0, 0, 1, 0, 0, 0, 0, 0);
}

static void a_texture_has_a_scale_and_pans_in_texels_or_units(void **state) {
    (void)state;
    add_wall_at_scale_4_by_2(0);
    load_room("offsetx=3; offsety=5;");
    expect_texel(west, 4 * 24 + 3, 2 * 28 + 5);
    add_wall_at_scale_4_by_2(0x8000);
    load_room("offsetx=3; offsety=5;");
    expect_texel(west, 4 * (24 + 3), 2 * (28 + 5));
    add_wall_at_scale_4_by_2(0);
    load_room("offsetx=3; scalex_mid=2;");
    expect_texel(west, 8 * 24 + 3, 2 * 28);
}

static void a_side_has_a_light_of_its_own(void **state) {
    (void)state;
    const struct {
        const char *keys;
        double level;
    } cases[] = {{"light=-60;", 116},
                 {"light=20; lightabsolute=true;", 36},
                 {"light=20; lightabsolute=true; light_mid=7; light_top=50;", 43},
                 {"light=20; light_mid=7; lightabsolute_mid=true;", 23},
                 {"nofakecontrast=true;", 160}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        load_room(cases[i].keys);
        assert_near(face_seen(west)->light, cases[i].level / 255);
    }
}

static void an_end_marker_alone_makes_flats(void **state) {
    (void)state;
    wad_add_flat(&wad, "GROUND", 99);
    wad_start_lump(&wad, "F_END");
    load_room("");
    assert_int_equal(texture_of(world, face_seen(down))->texels[0], grey(99));
    wad_add_flat(&wad, "GROUND", 99);
    load_room("");
    assert_string_equal(world->desc.materials[face_seen(down)->material].name, "unknown");
}

static void every_3d_floor_of_the_doom_format_gets_a_warning(void **state) {
    (void)state;
    const int specials[] = {281, 289, 300, 306, 332, 400, 408, 413, 417, -288, -307, -409, -418};
    for (size_t i = 0; i < sizeof specials / sizeof *specials; i++) {
        draft_sample_map(&draft);
        draft.lines[0].special = abs(specials[i]);
        scene_destroy(world);
        world = load_draft();
        assert_int_equal(world->warning_count, specials[i] > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jpeg_images_are_walls_and_flats),
        cmocka_unit_test(flats_of_128_and_256_cover_64_units),
        cmocka_unit_test(a_texture_has_a_scale_and_pans_in_texels_or_units),
        cmocka_unit_test(a_side_has_a_light_of_its_own),
        cmocka_unit_test(an_end_marker_alone_makes_flats),
        cmocka_unit_test(every_3d_floor_of_the_doom_format_gets_a_warning),
    };
    const int failures = cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    scene_destroy(world);
    return failures;
}
