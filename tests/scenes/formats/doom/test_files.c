// The three map formats, stacks of WADs, and damaged files.
#include "scenes/base/files.h"
#include "scenes/base/random.h"
#include "scenes/formats/doom/wad.h"
#include "tests/scenes/formats/doom/fixture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(doom_source source) {
    scene *world = load(&source);
    const uint64_t hash = scene_hash(world);
    scene_destroy(world);
    return hash;
}

static void the_three_formats_give_the_same_scene(void **state) {
    (void)state;
    draft_sample_map(&draft);
    draft.lines[0].lower_unpegged = draft.lines[SAMPLE_HALL_DOOR_LINE].upper_unpegged = true;
    draft.lines[1].right.x_offset = draft.lines[3].right.y_offset = -5;
    const uint64_t hash = hash_of(save_draft(FORMAT_DOOM));
    assert_int_equal(hash_of(save_draft(FORMAT_HEXEN)), hash);
    assert_int_equal(hash_of(save_draft(FORMAT_UDMF)), hash);
}

static void maps_are_found_by_their_lumps(void **state) {
    (void)state;
    draft_sample_map(&draft);
    wad_writer wad = {0};
    wad_start_lump(&wad, "MAP01");
    wad_add_sample_resources(&wad);
    wad_add_map(&wad, "castle", &draft, FORMAT_HEXEN);
    wad_add_map(&wad, "CELLAR\2008", &draft, FORMAT_UDMF);
    wad_add_map(&wad, "CASTLE", &draft, FORMAT_DOOM);
    wad_save(&wad, "IWAD", "game.wad");
    arena names = {0};
    map_list maps = {0};
    assert_int_equal(map_list_read("game.wad", &names, &maps, NULL), PT_OK);
    assert_int_equal(maps.count, 2);
    assert_string_equal(maps.items[0].name, "CASTLE");
    assert_string_equal(maps.items[1].name, "CELLAR?8");
    array_free(&maps);
    arena_free(&names);
    scene_destroy(load(&(doom_source){.path = "game.wad", .map = "Cellar?8"}));
    expect_refusal(&(doom_source){.path = "game.wad", .map = "MAP01"}, "no map MAP01");

    wad_start_lump(&wad, "MAP01");
    wad_save(&wad, "PWAD", "game.wad");
    pt_error err;
    assert_refused(map_list_read("game.wad", &names, &maps, &err), &err, "holds no map");
}

static void add_floor(wad_writer *wad, int color) {
    wad_start_lump(wad, "FF_START");
    wad_add_flat(wad, "FLOOR", color);
    wad_start_lump(wad, "FF_END");
}

static uint32_t first_texel_towards(const doom_source *source, pt_vec3 direction) {
    scene *world = load(source);
    pt_vec3 hit;
    const uint32_t texel =
        texture_of(world, face_towards(world, (pt_vec3){50, 50, 50}, direction, &hit))->texels[0];
    scene_destroy(world);
    return texel;
}

static void later_wads_replace_the_images_of_earlier_ones(void **state) {
    (void)state;
    const pt_vec3 down = {0, 0, -1}, west = {-1, 0, 0};
    draft_sample_map(&draft);
    const char *const files[] = {"first.wad", "second.wad"};
    doom_source source = {"level.wad", "MAP01", save_draft(FORMAT_DOOM).path, files, 0};
    wad_writer wad = {0};
    for (int i = 0; i < 2; i++) {
        add_floor(&wad, 100 + i);
        wad_add_patch(&wad, "BRICK_P", 64, 128, 110 + i);
        wad_save(&wad, "PWAD", files[i]);
    }
    wad_add_map(&wad, "MAP01", &draft, FORMAT_DOOM);
    wad_save(&wad, "PWAD", source.path);
    assert_int_equal(first_texel_towards(&source, down), grey(60));
    source.file_count = 2;
    assert_int_equal(first_texel_towards(&source, down), grey(101));
    assert_int_equal(first_texel_towards(&source, west), grey(111));

    wad_add_map(&wad, "MAP01", &draft, FORMAT_DOOM);
    add_floor(&wad, 200);
    wad_save(&wad, "PWAD", source.path);
    assert_int_equal(first_texel_towards(&source, down), grey(200));
}

static void a_pwad_gets_its_images_from_freedoom(void **state) {
    (void)state;
    draft_sample_map(&draft);
    draft.lines[0].right.middle = "STARTAN3";
    wad_writer wad = {0};
    wad_add_map(&wad, "E1M1", &draft, FORMAT_DOOM);
    wad_save(&wad, "PWAD", "game.wad");
    scene *world = load(&(doom_source){.path = "game.wad", .map = "E1M1"});
    pt_vec3 hit;
    const pt_polygon *face = face_towards(world, (pt_vec3){50, 50, 50}, (pt_vec3){-1, 0, 0}, &hit);
    assert_string_equal(world->desc.materials[face->material].name, "wall-STARTAN3");
    scene_destroy(world);
}

static doom_source save_text(const char *text) {
    wad_writer wad = {0};
    wad_add_sample_resources(&wad);
    wad_start_lump(&wad, "MAP01");
    (void)fputs(text, wad_start_lump(&wad, "TEXTMAP"));
    wad_save(&wad, "IWAD", "game.wad");
    return (doom_source){.path = "game.wad", .map = "MAP01"};
}

#define TRIANGLE                                                                                   \
    "vertex { x = 0; y = 0; } vertex { x = 0; y = 100.5; } vertex { x = 200; y = 0; }"             \
    "linedef { v1 = 0; v2 = 1; sidefront = 0; } linedef { v1 = 1; v2 = 2; sidefront = 0; }"        \
    "linedef { v1 = 2; v2 = 0; sidefront = 0; }"

static void udmf_is_read_as_editors_write_it(void **state) {
    (void)state;
    const uint64_t hash =
        hash_of(save_text(TRIANGLE "sidedef { sector = 0; texturemiddle = \"BRICK\"; }"
                                   "sector { heightceiling = 128; texturefloor = \"FLOOR\"; "
                                   "textureceiling = \"CEILING\"; lightlevel = 160; }"));
    assert_int_equal(hash_of(save_text(
                         "\xef\xbb\xbf// Title\r\nNamespace=\"ZDoom\";\r\n\r\n/* a\r\n} */" TRIANGLE
                         "SIDEDEF//0\r{\tSector=0;TextureMiddle=\"brick\";comment=\"\\\"};\";}"
                         "novelty { size = 3; }\r\nsector{heightceiling=0x80;heightfloor=+0e0;"
                         "texturefloor=\"floor\";textureceiling=\"ceiling\";secret=TRUE;}")),
                     hash);
}

static void udmf_scales_and_moves_textures(void **state) {
    (void)state;
    const doom_source source = save_text(
        TRIANGLE "sidedef { sector = 0; texturemiddle = \"BRICK\"; scalex_mid = 2; offsetx = 1;"
                 "offsetx_mid = 3; } sector { heightceiling = 128; texturefloor = \"FLOOR\";"
                 "textureceiling = \"CEILING\"; xpanningfloor = 16; lightfloor = -32; }");
    scene *world = load(&source);
    pt_vec3 hit;
    const pt_polygon *face = face_towards(world, (pt_vec3){9, 9, 9}, (pt_vec3){-1, 0, 0}, &hit);
    assert_near(face->mapping->u[1], 2.0 / 64);
    assert_near(face->mapping->u[3], 4.0 / 64);
    face = face_towards(world, (pt_vec3){9, 9, 9}, (pt_vec3){0, 0, -1}, &hit);
    assert_near(face->mapping->u[3], 0.25);
    assert_near(face->light, 128.0 / 255);
    assert_near(floor_area(world), 100.5 * 100);
    scene_destroy(world);
}

static void write_long_line_pairs(FILE *text, uint64_t seed) {
    random_source random = random_seeded(seed);
    for (int first = 3; first < 3 + 4 * 12; first += 4) {
        double at[4];
        for (int i = 0; i < 4; i++) at[i] = random_between(&random, -30000, 30000);
        for (int i = 0; i < 2; i++)
            (void)fprintf(text,
                          "vertex { x = %f; y = %f; } vertex { x = %f; y = %f; }"
                          "linedef { v1 = %d; v2 = %d; sidefront = 0; }",
                          at[0] + i / 16.0, at[1], at[2], at[3] + i / 16.0, first + 2 * i,
                          first + 2 * i + 1);
    }
}

// Their crossings need more bits than a double has.
static void long_udmf_lines_may_cross_at_tiny_angles(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        char *text;
        size_t size;
        FILE *stream = open_memstream(&text, &size);
        (void)fputs(TRIANGLE "sidedef { sector = 0; } sector { heightceiling = 128; }", stream);
        write_long_line_pairs(stream, seed);
        assert_int_equal(fclose(stream), 0);
        const doom_source source = save_text(text);
        scene_destroy(load(&source));
        free(text);
    }
}

static void bad_udmf_is_refused_with_its_line(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"vertex {\r\nx = 1;\r\ny = 2 }", "TEXTMAP, line 3: expected ';', not '}'"},
        {"vertex { x = 1,5; }", "x is '1,5'; expected a number"},
        {"vertex { x = 1e9; }", "the limit is 32768"},
        {"linedef { v1 = 0.5; }", "v1 is not a 32-bit integer"},
        {"linedef { dontpegtop = 1; }", "expected true or false"},
        {"vertex { x = 1;", "truncated"},
        {"comment = \"open", "ends inside a string"},
        {"/* open", "ends inside a comment"},
        {"\xff\xfev", "UTF-16"},
        {"linedef { }", "linedef 0 lacks a vertex"},
        {TRIANGLE, "linedef 0 names sidedef 0, but the map has only 0"},
        {TRIANGLE "sidedef { sector = 4; }", "sidedef 0 names sector 4"},
        {TRIANGLE "sidedef { sector = 0; } sector { }", "no open sector"},
        {"", "no open sector"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const doom_source source = save_text(cases[i][0]);
        expect_refusal(&source, cases[i][1]);
    }
}

static file_contents sample_bytes(void) {
    file_contents sample;
    wad_save_sample("level.wad", FORMAT_DOOM);
    assert_int_equal(file_read("level.wad", 1 << 20, &sample, NULL), PT_OK);
    return sample;
}

static void expect_bytes_refused(const uint8_t *bytes, size_t size, const char *cause) {
    FILE *file = fopen("game.wad", "wb");
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    expect_refusal(&(doom_source){.path = "game.wad", .map = "MAP01"}, cause);
}

static void a_truncated_or_foreign_file_is_refused(void **state) {
    (void)state;
    const file_contents sample = sample_bytes();
    for (size_t size = 0; size < sample.size; size += 1 + size / 8)
        expect_bytes_refused(sample.bytes, size, "truncated");
    free(sample.bytes);
    expect_bytes_refused((const uint8_t *)"PK\3\4 and so on", 14, "truncated, damaged");
    expect_bytes_refused((const uint8_t *)"<html>404</html>", 16, "not a Doom WAD");
    expect_refusal(&(doom_source){.path = "/dev/null", .map = "MAP01"}, "not a regular file");
}

static void an_inconsistent_lump_is_named(void **state) {
    (void)state;
    enum { ITS_SIZE = -1, ITS_NAME = -2 };
    const struct {
        const char *lump;
        int place; // Of the byte that is changed.
        uint8_t value;
        const char *cause;
    } cases[] = {
        {"LINEDEFS", ITS_SIZE, 15, "LINEDEFS has 15 bytes"},
        {"SECTORS", ITS_NAME, 'X', "MAP01: the map has no SECTORS lump"},
        {"LINEDEFS", 14, 99, "linedef 1 names vertex 99"},
        {"SIDEDEFS", 28, 3, "sidedef 0 names sector 3"},
        {"PNAMES", 1, 1, "PNAMES is truncated"},
        {"PNAMES", 0, 5, "texture BRICK: names patch 5"},
        {"PNAMES", ITS_NAME, 'X', "TEXTURE1 has no PNAMES"},
        {"TEXTURE1", 5, 1, "texture 0 runs past its end"},
        {"TEXTURE1", 24 + 13, 0x7f, "texture BARS: 32544x48 texels"},
        {"BARS_P", 10, 1, "lump BARS_P: truncated: column 0"},
        {"PNG_P", ITS_SIZE, 40, "lump PNG_P: "},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const file_contents sample = sample_bytes();
        uint8_t *entry = sample.bytes + 12;
        while (wad_name_at(entry + 8) != wad_name_of(cases[i].lump)) entry += 16;
        if (cases[i].place < 0)
            entry[cases[i].place == ITS_SIZE ? 4 : 8] = cases[i].value;
        else
            sample.bytes[wad_u32(entry) + (size_t)cases[i].place] = cases[i].value;
        expect_bytes_refused(sample.bytes, sample.size, cases[i].cause);
        free(sample.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_three_formats_give_the_same_scene),
        cmocka_unit_test(maps_are_found_by_their_lumps),
        cmocka_unit_test(later_wads_replace_the_images_of_earlier_ones),
        cmocka_unit_test(a_pwad_gets_its_images_from_freedoom),
        cmocka_unit_test(udmf_is_read_as_editors_write_it),
        cmocka_unit_test(udmf_scales_and_moves_textures),
        cmocka_unit_test(long_udmf_lines_may_cross_at_tiny_angles),
        cmocka_unit_test(bad_udmf_is_refused_with_its_line),
        cmocka_unit_test(a_truncated_or_foreign_file_is_refused),
        cmocka_unit_test(an_inconsistent_lump_is_named),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
