#include "bench/cli/inputs.h"

#include "bench/results/columns.h"
#include "bench/results/folder.h"
#include "bench/results/row_index.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"
#include "scenes/base/random.h"
#include "scenes/formats/doom/wad.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// A pipe can be read only once, and that is for the scene.
static void add_file(text_list *paths, const char *name) {
    char *path = NULL;
    struct stat facts;
    if (!name || file_find(name, &path, NULL)) return;
    bool is_new = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    for (size_t i = paths->count; is_new && i-- > 0;) is_new = strcmp(paths->items[i], path) != 0;
    if (!is_new || !array_push(paths, path)) free(path);
}

static text_list list_files(const options *chosen, const catalog *scenes) {
    static const option_id file_options[] = {OPTION_PATH, OPTION_IWAD, OPTION_PALETTE};
    text_list paths = {0};
    for (uint32_t i = 0; i < scenes->count; i++) {
        add_file(&paths, scenes->entries[i].path);
        add_file(&paths, scenes->entries[i].camera_path);
    }
    for (size_t i = 0; i < sizeof file_options / sizeof *file_options; i++)
        add_file(&paths, chosen->texts[file_options[i]]);
    for (size_t i = 0; i < chosen->files.count; i++) add_file(&paths, chosen->files.items[i]);
    return paths;
}

static void free_files(text_list *paths) {
    for (size_t i = 0; i < paths->count; i++) free((void *)paths->items[i]);
    array_free(paths);
}

bool inputs_include(const options *chosen, const catalog *scenes, const char *path) {
    text_list paths = list_files(chosen, scenes);
    bool found = false;
    for (size_t i = 0; i < paths.count; i++) found |= paths_are_one_file(paths.items[i], path);
    free_files(&paths);
    return found;
}

// Freedoom keeps its version in a lump of its name. NULL for any other file.
static json_t *describe_edition(const char *path) {
    wad_file wad;
    if (wad_open(path, &wad, NULL)) return NULL;
    const wad_lump *lump = wad_find((wad_lumps){wad.lumps, wad.lump_count}, "FREEDOOM");
    char version[32] = "";
    if (lump) memcpy(version, lump->bytes, lump->size < sizeof version ? lump->size : 0);
    wad_close(&wad);
    version[strcspn(version, "\r\n")] = 0;
    return *version ? json_sprintf("Freedoom %s", version + (*version == 'v')) : NULL;
}

static json_t *describe_hash(uint64_t hash) {
    return json_sprintf(HASH_PREFIX "%016" PRIx64, hash);
}

static json_t *describe_file(const char *path) {
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_64bits_reset(&state);
    FILE *file = fopen(path, "rbe");
    char block[1 << 16];
    json_int_t bytes = 0;
    for (size_t size; file && (size = fread(block, 1, sizeof block, file));) {
        XXH3_64bits_update(&state, block, size);
        bytes += (json_int_t)size;
    }
    if (file) (void)fclose(file);
    return json_pack("{s:o, s:I, s:o, s:o*}", "file", json_from_text(path_base_name(path)), "bytes",
                     bytes, "hash", describe_hash(XXH3_64bits_digest(&state)), "edition",
                     describe_edition(path));
}

static pt_status hash_scene(const options *chosen, const catalog_entry *entry, uint64_t *hash,
                            pt_error *err) {
    const pt_scene_options sources = options_for_catalog(chosen);
    scene *loaded;
    const pt_status status = catalog_load(entry, &sources, &loaded, err);
    *hash = status ? 0 : scene_hash(loaded);
    scene_destroy(loaded);
    return status;
}

// A file's own bytes say nothing of the materials, textures and game data that come with it. A
// sweep's scenes read the same files, and a mesh need not be cut to be told from another.
static pt_status add_loaded_hash(const options *chosen, const catalog *scenes, const char *path,
                                 json_t *file, pt_error *err) {
    uint64_t all = 0;
    const char *series = NULL;
    for (uint32_t i = 0; i < scenes->count; i++) {
        catalog_entry entry = scenes->entries[i];
        if (!entry.path || strcmp(entry.path, path) != 0) continue;
        if (series && entry.sweep_series && strcmp(series, entry.sweep_series) == 0) continue;
        series = entry.sweep_series;
        entry.mesh.max_cells = 1;
        uint64_t hash;
        const pt_status status = hash_scene(chosen, &entry, &hash, err);
        if (status) return status;
        all = random_mix(all ^ hash);
    }
    return all && json_object_set_new(file, "loaded", describe_hash(all)) ? fail_no_memory(err)
                                                                          : PT_OK;
}

pt_status inputs_describe(const options *chosen, const catalog *scenes, json_t **out,
                          pt_error *err) {
    text_list paths = list_files(chosen, scenes);
    *out = json_array();
    pt_status status = *out ? PT_OK : fail_no_memory(err);
    for (size_t i = 0; !status && i < paths.count; i++) {
        json_t *file = describe_file(paths.items[i]);
        if (json_array_append_new(*out, file)) status = fail_no_memory(err);
        if (!status && chosen->shard_count > 1)
            status = add_loaded_hash(chosen, scenes, paths.items[i], file, err);
    }
    free_files(&paths);
    return status;
}

// 0 if the run has no row of the scene.
static uint64_t saved_hash(results *saved, const row_index *index, const char *scene_name) {
    const result_config key = {.scene = results_keep_text(saved, scene_name)};
    const any_row *row = key.scene ? row_index_first(index, &key) : NULL;
    if (!row) return 0;
    return results_count(saved, TABLE_SUMMARY) ? row->summary.scene_hash : row->verify.scene_hash;
}

static pt_status check_scene(const options *chosen, const catalog_entry *entry, uint64_t hash,
                             pt_error *err) {
    uint64_t now;
    const pt_status status = hash_scene(chosen, entry, &now, err);
    if (status || now == hash) return status;
    const char *path = entry->camera_path ? entry->camera_path : chosen->texts[OPTION_PATH];
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s%s%s has changed since it was measured; restore it, or start again with "
                     "--overwrite",
                     entry->name, path ? " or its path " : "", path ? path : "");
}

pt_status inputs_check_unchanged(const options *chosen, const catalog *scenes, const char *run_path,
                                 pt_error *err) {
    results saved = {0};
    row_index index = {0};
    pt_status status =
        results_read(run_path, 1U << TABLE_SUMMARY | 1U << TABLE_VERIFY, &saved, err);
    const result_table table = results_count(&saved, TABLE_SUMMARY) ? TABLE_SUMMARY : TABLE_VERIFY;
    if (!status) status = row_index_create(&saved, table, CONFIG_SCENE, &index, err);
    for (uint32_t i = 0; !status && i < scenes->count; i++) {
        const catalog_entry *entry = &scenes->entries[i];
        // A generator is part of the build, unless a file gives it its path.
        const bool reads_files = entry->path || chosen->texts[OPTION_PATH] || entry->camera_path;
        const uint64_t hash = reads_files ? saved_hash(&saved, &index, entry->name) : 0;
        if (hash) status = check_scene(chosen, entry, hash, err);
    }
    row_index_free(&index);
    results_free(&saved);
    return status ? fail_at(err, status, "cannot resume %s", run_path) : PT_OK;
}
