// Generates the fuzzers' seeds, in seeds/READER, and checks that each reader accepts its own.
// Given a folder, it works there and leaves them.
#include "bench/results/columns.h"
#include "bench/results/csv.h"
#include "scenes/base/files.h"
#include "scenes/base/png.h"
#include "scenes/catalog/catalog.h"
#include "scenes/formats/json.h"
#include "tests/bench/results/fixtures.h"
#include "tests/fuzz/mesh_seeds.h"
#include "tests/fuzz/readers.h"
#include "tests/scenes/formats/archive_writer.h"
#include "tests/scenes/formats/doom/wad_writer.h"
#include "tests/scenes/formats/quake/sample_bsp.h"
#include "tests/scratch.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

static pt_error err;

static void seed_scenes(void) {
    const char *const examples[][3] = {
        {EXAMPLES "/features.json", "features.json", "seeds/json/features"},
        {EXAMPLES "/two-arches.json", "two-arches.json", "seeds/json/two-arches"},
    };
    for (size_t i = 0; i < 2; i++) {
        scene *example;
        assert_succeeded(pt_scene_open(examples[i][0], NULL, &example, &err), &err);
        assert_succeeded(scene_write_json(example, examples[i][1], &err), &err);
        char *text = scratch_read(examples[i][1]); // Its textures stay in the working directory.
        scratch_write(examples[i][2], text);
        free(text);
        scene_destroy(example);
    }
}

static void seed_texts(void) {
    const char *const texts[][2] = {
        {"seeds/path/plain",
         "x,y,z,yaw,pitch,roll,fov\n1.5,-2,3e2,90,0,5,70\n# Turn\n0,0,0,1,2,,\n"},
        {"seeds/path/sheet",
         "\xef\xbb\xbfWalk\r\nX;Y;Z;Yaw;Pitch;Note\r\n1,5;2,125;3;4;5;\"a\"\"\"\r\n"},
        {"sets/inner.set", "room\n"},
        {"seeds/set/all",
         "# Title\r\n\"maze:rooms=9,seed=2\" # Why\nsets/inner.set\ngame.wad:MAP01\n"
         "features.json\nsynthetic\ngrid:side=4..8\n"},
        {"seeds/argument/sweep", "grid:side=4..16/3,seed=1/2,shuffle=1"},
        {"seeds/argument/generator", "maze:rooms=400,seed=3"},
        {"seeds/argument/map", "game.wad:map01"},
        {"seeds/argument/set", "sets/inner.set"},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        scratch_write(texts[i][0], texts[i][1]);
}

static void seed_binaries(void) {
    uint32_t pixels[] = {0xff102030, 0xff405060, 0xff708090, 0xffa0b0c0};
    assert_succeeded(image_write_png("seeds/png/opaque", pixels, (pt_size){2, 2}, 0, &err), &err);
    pixels[0] = 0;
    assert_succeeded(image_write_png("seeds/png/alpha", pixels, (pt_size){4, 1}, 0, &err), &err);
    wad_save_sample("game.wad", FORMAT_DOOM);
    wad_save_sample("seeds/wad/doom", FORMAT_DOOM);
    wad_save_sample("seeds/wad/hexen", FORMAT_HEXEN);
    wad_save_sample("seeds/udmf/udmf", FORMAT_UDMF);
    sample_bsp level;
    sample_bsp_write(&level, SAMPLE_29, "");
    assert_succeeded(file_write("seeds/quake/29", level.bytes, level.size, &err), &err);
    sample_bsp_write(&level, SAMPLE_BSP2, "");
    assert_succeeded(file_write("seeds/quake/bsp2", level.bytes, level.size, &err), &err);
}

static void seed_archives(void) {
    zip_save("seeds/archive/pk3", (const archived_file[]){{"maps/a.wad", "seeds/udmf/udmf"},
                                                          {"textures/brick.png", "seeds/png/alpha"},
                                                          {0}});
    pak_save("seeds/archive/pak", (const archived_file[]){{"maps/a.bsp", "seeds/quake/29"}, {0}});
}

// A floor, a roof, two walls and a slanted fence.
static void seed_soup(void) {
    const uint8_t soup[] = "\x20\0\0\0"
                           "\x08\0\0\0\7\0\0\7\7\0"
                           "\x09\0\0\3\0\7\3\7\7\3"
                           "\x0c\0\0\0\0\7\0\0\7\3"
                           "\x49\4\0\0\4\0\3\4\5\3"
                           "\x02\1\1\0\6\2\0\3\3\3";
    assert_succeeded(file_write("seeds/soup/room", soup, sizeof soup - 1, &err), &err);
}

static void seed_results(void) {
    const result_config config = {"grid:seed=2,side=4",
                                  "nested#2",
                                  PT_DRAW_WHOLE,
                                  PT_SHADING_FLAT,
                                  PT_ISA_BASE,
                                  2,
                                  {640, 360},
                                  {64, 32},
                                  3,
                                  true,
                                  "side",
                                  "4"};
    const any_row rows[TABLE_COUNT] = {
        [TABLE_FRAMES].frame = {&config, .round = 1, .frame = 2, .ms = 0.25},
        [TABLE_SUMMARY].summary = {&config, .frames = 4, .rounds = 3, .mean_ms = 1.5,
                                   .has_counters = true, .scene_hash = 1, .image_hash = 2,
                                   .run_id = "id", .date = "2026-01-02T03:04:05Z", .commit = "abc",
                                   .machine = "=one, \"two\""},
        [TABLE_COMPARE].compare = {&config, .baseline = "combined", .speedup = 1.25},
        [TABLE_OVERALL].overall = {&config, .baseline = "combined", .speedup = 1.25, .scenes = 2},
        [TABLE_VERIFY].verify = {&config, .frames = 4, .worst_frame = NO_VALUE},
        [TABLE_BREAKDOWN].breakdown = {&config, .fill_ms = 0.5, .share = 1},
    };
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        results all = {0};
        assert_succeeded(results_add(&all, table, &rows[table], &err), &err);
        const char *path =
            arena_format(&all.storage, "seeds/results/%s", table_layouts[table].name);
        assert_succeeded(csv_write_file(path, &all, table, &err), &err);
        results_free(&all);
    }
}

static void seed_run(void) {
    save_run("run", {.renderer = "combined", .baseline = "combined"}, {.baseline = "combined"});
    assert_int_equal(shell("cp -r run same-run && cp run/run.json seeds/run/compare"), 0);
}

static void assert_accepts_seeds(const fuzzed_reader *reader, const char *pattern) {
    glob_t seeds;
    if (glob(pattern, 0, NULL, &seeds)) fail_msg("%s has no seeds", reader->name);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        file_contents seed;
        assert_succeeded(file_read(seeds.gl_pathv[i], SIZE_MAX, &seed, &err), &err);
        if (reader->read(seed.bytes, seed.size, &err))
            fail_msg("%s: %s", seeds.gl_pathv[i], err.message);
        free(seed.bytes);
    }
    globfree(&seeds);
}

static void every_reader_accepts_its_seeds(void **state) {
    (void)state;
    arena paths = {0};
    for (size_t i = 0; fuzzed_reader_at(i); i++)
        assert_succeeded(
            folder_create(arena_format(&paths, "seeds/%s", fuzzed_reader_at(i)->name), &err), &err);
    seed_scenes();
    seed_texts();
    seed_binaries();
    seed_archives();
    seed_soup();
    seed_results();
    seed_run();
    seed_meshes();
    for (size_t i = 0; fuzzed_reader_at(i); i++)
        assert_accepts_seeds(fuzzed_reader_at(i),
                             arena_format(&paths, "seeds/%s/*", fuzzed_reader_at(i)->name));
    arena_free(&paths);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_reader_accepts_its_seeds)};
    if (argc < 2) return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
    return chdir(argv[1]) || cmocka_run_group_tests(tests, NULL, NULL);
}
