#include "tests/fuzz/readers.h"

#include "bench/report/report.h"
#include "bench/results/csv.h"
#include "bench/results/diff.h"
#include "bench/results/folder.h"
#include "scenes/base/failure.h"
#include "scenes/base/png.h"
#include "scenes/catalog/catalog.h"
#include "scenes/formats/json.h"
#include "scenes/formats/path.h"
#include "scenes/formats/quake/quake.h"
#include "tests/fuzz/meshes.h"
#include "tests/fuzz/soup.h"
#include "tests/fuzz/support.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// Destroys the builder. `out` may be NULL.
static pt_status finish(scene_builder *builder, pt_status status, scene **out, pt_error *err) {
    scene *made = NULL;
    if (!status) status = scene_builder_finish(builder, "input", &made, err);
    scene_builder_destroy(builder);
    if (out)
        *out = made;
    else
        scene_destroy(made);
    return status;
}

static pt_status read_json(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_confined(bytes, size, err)) return PT_BAD_ARGUMENT;
    scene_builder *builder = scene_builder_create();
    scene *original, *copy = NULL;
    const pt_status status =
        finish(builder, scene_parse_json((const char *)bytes, size, "input.json", builder, err),
               &original, err);
    if (status) return status;
    require(!scene_write_json(original, "copy.json", err) &&
                !pt_scene_open("copy.json", NULL, &copy, err),
            err->message);
    require(scene_hash(copy) == scene_hash(original), "an export has the scene's hash");
    scene_destroy(copy);
    scene_destroy(original);
    return PT_OK;
}

static pt_status read_path(const uint8_t *bytes, size_t size, pt_error *err) {
    camera_path path;
    const pt_status status = camera_path_read(save("input.csv", bytes, size), &path, err);
    require(status || path.count, "a path has frames");
    free(path.cameras);
    return status;
}

static pt_status expand(const char *argument, pt_error *err) {
    catalog scenes, again;
    const pt_status status = catalog_expand(&argument, 1, &scenes, err);
    if (status) return status;
    const catalog_entry *last = &scenes.entries[scenes.count - 1];
    require(!catalog_expand(&last->argument, 1, &again, err), err->message);
    require(again.count == 1 && strcmp(again.entries[0].name, last->name) == 0,
            "an entry's argument names it again");
    catalog_free(&again);
    catalog_free(&scenes);
    return PT_OK;
}

static pt_status read_set(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_confined(bytes, size, err)) return PT_BAD_ARGUMENT;
    return expand(save("input.set", bytes, size), err);
}

static pt_status read_argument(const uint8_t *bytes, size_t size, pt_error *err) {
    if (check_confined(bytes, size, err)) return PT_BAD_ARGUMENT;
    char *argument = strndup((const char *)bytes, size);
    const pt_status status = expand(argument, err);
    free(argument);
    return status;
}

// Otherwise nearly every mutation would end at the first checksum.
static void mend_png_checksums(uint8_t *bytes, size_t size) {
    enum { SIGNATURE = 8, WORD = 4, CHUNK_FRAME = 3 * WORD };
    uint32_t length;
    for (size_t at = SIGNATURE; at + CHUNK_FRAME <= size; at += CHUNK_FRAME + length) {
        memcpy(&length, bytes + at, WORD);
        length = be32toh(length);
        if (length > size - at - CHUNK_FRAME) return;
        const uint32_t checksum = htobe32((uint32_t)crc32(0, bytes + at + WORD, WORD + length));
        memcpy(bytes + at + CHUNK_FRAME - WORD + length, &checksum, WORD);
    }
}

static pt_status read_png(const uint8_t *bytes, size_t size, pt_error *err) {
    uint8_t *mended = malloc(size + 1);
    if (!mended) return fail_no_memory(err);
    memcpy(mended, bytes, size);
    if (image_is_png(bytes, size)) mend_png_checksums(mended, size);
    image picture;
    const pt_status status = image_decode(mended, size, PT_MAX_TEXTURE_SIDE, &picture, err);
    free(picture.pixels);
    free(mended);
    return status;
}

static pt_status load_last_map(const char *path, pt_error *err) {
    catalog maps;
    pt_status status = catalog_expand(&path, 1, &maps, err);
    if (status) return status;
    scene *level;
    status = catalog_load(&maps.entries[maps.count - 1], &(pt_scene_options){.iwad = "game.wad"},
                          &level, err);
    scene_destroy(level);
    catalog_free(&maps);
    return status;
}

static pt_status read_wad(const uint8_t *bytes, size_t size, pt_error *err) {
    return load_last_map(save("input.wad", bytes, size), err);
}

static pt_status read_archive(const uint8_t *bytes, size_t size, pt_error *err) {
    return load_last_map(save("input.pk3", bytes, size), err);
}

static pt_status read_quake(const uint8_t *bytes, size_t size, pt_error *err) {
    scene_builder *builder = scene_builder_create();
    return finish(builder, quake_read(bytes, size, NULL, builder, err), NULL, err);
}

// Accepts the file if it is any one of the tables.
static pt_status read_results(const uint8_t *bytes, size_t size, pt_error *err) {
    pt_status status = PT_BAD_ARGUMENT;
    save("input.csv", bytes, size);
    for (result_table table = 0; table < TABLE_COUNT && status; table++) {
        results rows = {0};
        status = csv_read_file("input.csv", table, &rows, err);
        results_free(&rows);
    }
    return status;
}

// The folder "run" has the tables of the seed, and "same-run" is a copy that stays as it is.
static pt_status read_run(const uint8_t *bytes, size_t size, pt_error *err) {
    const char *folder = "run";
    save("run/" RESULT_RUN_FILE, bytes, size);
    results changed = {0}, same = {0};
    pt_status status = results_read(folder, ALL_TABLES, &changed, err);
    if (!status) {
        require(!results_read("same-run", 0, &same, err), err->message);
        require(!runs_differ(changed.run, changed.run, err), "a run equals itself");
        (void)runs_differ(changed.run, same.run, err);
        (void)runs_changed_input(changed.run, same.run, "hash");
        (void)layout_check_replaceable(folder, err);
        FILE *findings = fopen("findings.txt", "w");
        require(findings, "findings.txt");
        bool passed;
        (void)results_diff(&(diff_request){"same-run", folder}, findings, &passed, err);
        (void)fclose(findings);
        status = report_write(&folder, 1, "/dev/null", err);
    }
    results_free(&same);
    results_free(&changed);
    return status;
}

const fuzzed_reader *fuzzed_reader_at(size_t index) {
    static const fuzzed_reader readers[] = {
        {"json", read_json},         {"path", read_path},       {"set", read_set},
        {"argument", read_argument}, {"png", read_png},         {"wad", read_wad},
        {"udmf", read_wad},          {"quake", read_quake},     {"archive", read_archive},
        {"results", read_results},   {"soup", read_soup},       {"run", read_run},
        {"obj", read_obj},           {"mtl", read_mtl},         {"ply", read_ply},
        {"gltf", read_gltf},         {"records", read_records},
    };
    return index < sizeof readers / sizeof *readers ? &readers[index] : NULL;
}
