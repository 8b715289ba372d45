// Maps, images and palettes in .pk3 files, .pak files and folders.
#include "scenes/base/png.h"
#include "scenes/catalog/catalog.h"
#include "scenes/formats/archive.h"
#include "scenes/formats/quake/quake.h"
#include "tests/scenes/formats/archive_writer.h"
#include "tests/scenes/formats/doom/wad_writer.h"
#include "tests/scenes/formats/quake/sample_bsp.h"
#include "tests/scratch.h"

#include <string.h>

#define FILES(...) ((const archived_file[]){__VA_ARGS__, {0}})
#define RED 0xffff0000
#define GREEN 0xff00ff00

static pt_error err;
static draft_map draft;
static pt_scene_options options;

static void save(const char *path, const void *bytes, size_t size) {
    scratch_write(path, "");
    assert_succeeded(file_write(path, bytes, size, &err), &err);
}

static void save_png(const char *path, uint32_t color) {
    scratch_write(path, "");
    assert_succeeded(image_write_png(path, &color, (pt_size){1, 1}, 0, &err), &err);
}

static void save_map(const char *path, const char *west_wall) {
    draft_sample_map(&draft);
    draft.lines[SAMPLE_HALL_WEST_LINE].right.middle = west_wall;
    wad_writer wad = {0};
    wad_add_map(&wad, "MAP01", &draft, FORMAT_UDMF);
    wad_save(&wad, "PWAD", path);
}

static int set_up(void **state) {
    const int result = scratch_enter(state);
    options = (pt_scene_options){.iwad = "game.wad"};
    wad_save_sample("game.wad", FORMAT_DOOM);
    save_map("map.wad", "NEWWALL");
    save_png("red.png", RED);
    save_png("green.png", GREEN);
    sample_bsp level;
    sample_bsp_write(&level, SAMPLE_29, "");
    save("level.bsp", level.bytes, level.size);
    uint8_t palette[QUAKE_PALETTE_BYTES] = {0};
    for (size_t i = 0; i < 256; i++) palette[3 * i] = 255;
    save("red.lmp", palette, sizeof palette);
    return result;
}

static uint32_t color_of(const char *argument, const char *material) {
    scene *level;
    assert_succeeded(pt_scene_open(argument, &options, &level, &err), &err);
    uint32_t color = 0;
    for (uint32_t i = 0; i < level->desc.material_count; i++)
        if (strcmp(level->desc.materials[i].name, material) == 0)
            color = level->desc.textures[level->desc.materials[i].texture].texels[0];
    scene_destroy(level);
    return color;
}

static void expect_refusal(const char *argument, const char *cause) {
    scene *level;
    assert_refused(pt_scene_open(argument, &options, &level, &err), &err, cause);
}

static void every_map_of_an_archive_is_a_scene(void **state) {
    (void)state;
    zip_save("mod.pk3", FILES({"maps/lobby.wad", "map.wad"}, {"more.wad", "map.wad"},
                              {"MAPS/e1m1.BSP", "level.bsp"}, {"maps/b_shell0.bsp", "level.bsp"}));
    catalog scenes;
    assert_succeeded(catalog_expand((const char *[]){"mod.pk3"}, 1, &scenes, &err), &err);
    const char *const names[] = {"mod.pk3:e1m1", "mod.pk3:LOBBY", "mod.pk3:MAP01"};
    assert_int_equal(scenes.count, 3);
    for (size_t i = 0; i < 3; i++) assert_string_equal(scenes.entries[i].name, names[i]);
    catalog_free(&scenes);
    assert_int_equal(color_of("mod.pk3:Lobby", "flat-FLOOR"), 0xff3c3c3c);
    assert_int_equal(color_of("mod.pk3:map01", "flat-FLOOR"), 0xff3c3c3c);
    assert_int_not_equal(color_of("mod.pk3:E1M1", "wood"), 0);
    expect_refusal("mod.pk3:e1m2", "no map \"e1m2\"; it has e1m1 LOBBY MAP01");
    expect_refusal("mod.pk3:maps/e1m1.bsp", "no map \"maps/e1m1.bsp\"; it has e1m1");
}

static void folders_in_an_archive_say_what_its_images_are(void **state) {
    (void)state;
    save("green.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\30\0\0\377\0", 21);
    zip_save("mod.pk3",
             FILES({"maps/a.wad", "map.wad"}, {"Textures/stone/NewWall.png", "red.png"},
                   {"flats/floor.tga", "green.tga"}, {"sprites/bar1a0.png", "red.png"},
                   {"patches/brick_p.png", "green.png"}, {"music/ceiling.png", "red.png"}));
    assert_int_equal(color_of("mod.pk3", "wall-NEWWALL"), RED);
    assert_int_equal(color_of("mod.pk3", "flat-FLOOR"), GREEN);
    assert_int_equal(color_of("mod.pk3", "sprite-BAR1A"), RED);
    assert_int_equal(color_of("mod.pk3", "wall-BRICK"), GREEN);
    assert_int_equal(color_of("mod.pk3", "flat-CEILING"), 0xff464646);
}

static void a_mod_may_be_packed_with_its_folder_on_a_mac(void **state) {
    (void)state;
    zip_save("mod.zip",
             FILES({"Mod/maps/a.wad", "map.wad"}, {"Mod/textures/newwall.png", "red.png"},
                   {"Mod/maps/._a.wad", "red.lmp"}, {"__MACOSX/Mod/a", "red.lmp"}));
    assert_int_equal(color_of("mod.zip", "wall-NEWWALL"), RED);
}

static void a_map_may_name_an_image_by_its_path(void **state) {
    (void)state;
    save_map("map.wad", "art/walls/Old Brick.png");
    zip_save("mod.pk3", FILES({"maps/a.wad", "map.wad"}, {"art/walls/old brick.png", "red.png"}));
    assert_int_equal(color_of("mod.pk3", "image-art/walls/old brick.png"), RED);
    scene *level;
    assert_succeeded(pt_scene_open("map.wad", &options, &level, &err), &err);
    assert_non_null(strstr(level->warnings[0], "(art/walls/old brick.png)"));
    scene_destroy(level);
}

static void resources_come_from_archives_and_folders_in_turn(void **state) {
    (void)state;
    zip_save("red.pk3", FILES({"textures/newwall.png", "red.png"}));
    save_png("green/textures/newwall.png", GREEN);
    options.files = (const char *[]){"red.pk3", "green/", "red.pk3"};
    for (options.file_count = 1; options.file_count <= 3; options.file_count++)
        assert_int_equal(color_of("map.wad", "wall-NEWWALL"), options.file_count % 2 ? RED : GREEN);
    options.file_count = 0;
    expect_refusal("red.pk3", "red.pk3: holds no map");
}

static void a_quake_map_takes_the_palette_from_its_pak_or_the_first(void **state) {
    (void)state;
    scratch_write("id1/config.cfg", "");
    pak_save("id1/pak1.pak", FILES({"maps/e2m1.bsp", "level.bsp"}, {"gfx.wad", "red.lmp"}));
    assert_int_not_equal(color_of("id1/pak1.pak", "wood"), RED);
    pak_save("own.pak", FILES({"maps/e1m1.bsp", "level.bsp"}, {"gfx/palette.lmp", "red.lmp"}));
    assert_int_equal(color_of("own.pak:e1m1", "wood"), RED);
    pak_save("id1/pak0.pak", FILES({"gfx/palette.lmp", "red.lmp"}));
    assert_int_equal(color_of("id1/pak1.pak", "wood"), RED);
    options.files = (const char *[]){"own.pak"};
    options.file_count = 1;
    assert_int_equal(color_of("level.bsp", "wood"), RED);
}

static void damage_is_refused_with_its_place(void **state) {
    (void)state;
    zip_save("mod.pk3", FILES({"maps/a.wad", "red.png"}, {"maps/b.bsp", "red.lmp"},
                              {"maps/c.wad", "map.wad"}, {"textures/newwall.png", "red.lmp"}));
    expect_refusal("mod.pk3:a", "mod.pk3: maps/a.wad: not a Doom WAD");
    expect_refusal("mod.pk3:b", "mod.pk3:b: this is not a Quake BSP");
    expect_refusal("mod.pk3:c", "mod.pk3: textures/newwall.png: ");
    scratch_write("page.pk3", "<html>404</html>");
    expect_refusal("page.pk3", "page.pk3: neither a ZIP archive nor a Quake .pak");

    for (int is_zip = 0; is_zip < 2; is_zip++) {
        (is_zip ? zip_save : pak_save)("whole", FILES({"maps/a.bsp", "level.bsp"}));
        file_contents whole;
        assert_succeeded(file_read("whole", SIZE_MAX, &whole, &err), &err);
        for (size_t size = 4; size < whole.size; size += 1 + size / 4) {
            save("cut.pak", whole.bytes, size);
            expect_refusal("cut.pak", "truncated");
        }
        free(whole.bytes);
    }
}

static void patch(const char *path, long from_end, const char *bytes, size_t size) {
    FILE *file = fopen(path, "r+b");
    assert_int_equal(fseek(file, -from_end, SEEK_END), 0);
    assert_int_equal(fwrite(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
}

static void limits_are_checked_before_anything_is_unpacked(void **state) {
    (void)state;
    zip_save("many.pk3", FILES({"maps/a.bsp", "level.bsp"}));
    patch("many.pk3", 14, "\377\377\377\377", 4);
    expect_refusal("many.pk3", "holds over 65534 files");

    char name[4 * ARCHIVE_MAX_DEPTH] = "";
    for (size_t i = 0; i < 2 * ARCHIVE_MAX_DEPTH + 3; i++) name[i] = i % 2 ? '/' : 'a';
    zip_save("deep.pk3", FILES({name, "red.png"}));
    expect_refusal("deep.pk3", "has folders over 32 deep");

    pak_save("huge.pak", FILES({"maps/a.bsp", "red.lmp"}));
    patch("huge.pak", QUAKE_PALETTE_BYTES + 4, "\1\0\0\100", 4);
    expect_refusal("huge.pak", "huge.pak: maps/a.bsp: with it, over 1073741824 bytes");
}

static void names_are_read_as_packing_programs_write_them(void **state) {
    (void)state;
    zip_save("odd.pk3",
             FILES({"./maps\\a.bsp", "red.lmp"}, {"maps/", "red.lmp"}, {"maps/a.bsp", "level.bsp"},
                   {"maps\\b.bsp", "level.bsp"}, {"__MACOSX/maps/c.bsp", "red.lmp"}));
    archive packed;
    assert_succeeded(archive_open("odd.pk3", &packed, &err), &err);
    assert_int_equal(packed.names.count, 2);
    assert_string_equal(packed.names.items[1], "maps/b.bsp");
    archive_close(&packed);
    assert_int_equal(color_of("odd.pk3:a", "wood"), color_of("level.bsp", "wood"));
}

static void a_wrong_checksum_is_refused(void **state) {
    (void)state;
    zip_save("sum.pk3", FILES({"maps/a.bsp", "level.bsp"}));
    file_contents zip;
    assert_succeeded(file_read("sum.pk3", SIZE_MAX, &zip, &err), &err);
    uint8_t *directory = memmem(zip.bytes, zip.size, "PK\1\2", 4);
    zip.bytes[14] ^= 1; // It stands before the data and in the directory.
    directory[16] ^= 1;
    save("sum.pk3", zip.bytes, zip.size);
    free(zip.bytes);
    expect_refusal("sum.pk3", "maps/a.bsp: truncated, damaged");
}

#define ARCHIVE_TEST(name) cmocka_unit_test_setup_teardown(name, set_up, scratch_leave)

int main(void) {
    const struct CMUnitTest tests[] = {
        ARCHIVE_TEST(every_map_of_an_archive_is_a_scene),
        ARCHIVE_TEST(folders_in_an_archive_say_what_its_images_are),
        ARCHIVE_TEST(a_mod_may_be_packed_with_its_folder_on_a_mac),
        ARCHIVE_TEST(a_map_may_name_an_image_by_its_path),
        ARCHIVE_TEST(resources_come_from_archives_and_folders_in_turn),
        ARCHIVE_TEST(a_quake_map_takes_the_palette_from_its_pak_or_the_first),
        ARCHIVE_TEST(damage_is_refused_with_its_place),
        ARCHIVE_TEST(names_are_read_as_packing_programs_write_them),
        ARCHIVE_TEST(a_wrong_checksum_is_refused),
        ARCHIVE_TEST(limits_are_checked_before_anything_is_unpacked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
