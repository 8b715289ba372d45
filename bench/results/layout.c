#include "bench/results/layout.h"

#include "bench/results/columns.h"
#include "bench/results/folder.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

// ---- Names ----

path_text path_join(const char *folder, const char *name) {
    path_text path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) < 0) *path.text = 0;
    return path;
}

// Result files spell a name as UTF-8, and both spellings must give one hash.
static uint64_t hash_of_name(const char *name) {
    json_t *valid = json_from_text(name);
    const uint64_t hash = XXH3_64bits(json_string_value(valid), json_string_length(valid));
    json_decref(valid);
    return hash;
}

path_text layout_site_run_path(const char *site, const char *run_id) {
    return path_join(path_join(site, "runs").text, run_id);
}

bool layout_id_names_a_folder(const char *run_id) {
    return *run_id && *run_id != '.' && !strchr(run_id, '/');
}

path_text layout_thumbnail_path(const char *folder, const char *scene_name) {
    char name[64];
    snprintf(name, sizeof name, RESULT_THUMBNAILS_FOLDER "/%016" PRIx64 ".png",
             hash_of_name(scene_name));
    return path_join(folder, name);
}

// Safe in every file system and shell. The hash keeps apart what that makes alike.
path_text layout_differences_path(const char *differences_folder, const result_config *config) {
    char name[160];
    const int length = snprintf(name, sizeof name, "%.80s-%.40s-%s", config->scene,
                                config->renderer, name_of(&draw_names, config->draw));
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && (*c != '-' || c == name)) *c = '_';
    snprintf(name + length, sizeof name - (size_t)length, "-%08" PRIx32 ".png",
             (uint32_t)hash_of_name(config_describe(config, CONFIG_ALL).text));
    return path_join(differences_folder, name);
}

// The files with fixed names are numbered: first the tables, then these.
enum { FILE_BENCHMARK = TABLE_COUNT, FILE_REPORT, FILE_PROGRESS, FILE_RUN, FILE_COUNT };

static const char *file_name(unsigned file) {
    static const char *const others[] = {RESULT_BENCHMARK_FILE, RESULT_REPORT_FILE,
                                         RESULT_PROGRESS_FILE, RESULT_RUN_FILE};
    return file < TABLE_COUNT ? table_layouts[file].file : others[file - TABLE_COUNT];
}

const char *layout_find_results(const char *folder) {
    for (unsigned file = FILE_COUNT; file-- > 0;)
        if (path_exists(path_join(folder, file_name(file)).text)) return file_name(file);
    return NULL;
}

static bool is_result_name(const char *name) {
    for (unsigned file = 0; file < FILE_COUNT; file++)
        if (strcmp(name, file_name(file)) == 0) return true;
    return false;
}

bool layout_reserves(const char *folder, const char *path) {
    char *parent = is_result_name(path_base_name(path)) ? path_beside(path, ".") : NULL;
    const bool is_inside = parent && (paths_are_one_file(parent, folder) ||
                                      !strcmp(path, path_join(folder, path_base_name(path)).text));
    free(parent);
    return is_inside;
}

// ---- What a run owns ----

static unsigned files_of_command(const char *command) {
    const unsigned always = 1U << FILE_RUN | 1U << FILE_PROGRESS;
    if (strcmp(command, "verify") == 0) return always | 1U << TABLE_VERIFY;
    const unsigned timed = always | 1U << TABLE_FRAMES | 1U << TABLE_SUMMARY |
                           1U << TABLE_BREAKDOWN | 1U << FILE_BENCHMARK | 1U << FILE_REPORT;
    return strcmp(command, "run") == 0 ? timed : (1U << FILE_COUNT) - 1;
}

json_t *layout_list_files(const char *command) {
    const char *names[FILE_COUNT];
    size_t count = 0;
    for (unsigned file = 0; file < FILE_COUNT; file++)
        if (files_of_command(command) & 1U << file) names[count++] = file_name(file);
    return json_from_texts(names, count);
}

static bool run_owns(const json_t *run, unsigned file) {
    // The first release recorded no list.
    if (!json_object_get(run, "files"))
        return run && file != TABLE_OVERALL &&
               files_of_command(run_word(run, "command", 1)) & 1U << file;
    for (size_t i = 0; *run_word(run, "files", i); i++)
        if (strcmp(run_word(run, "files", i), file_name(file)) == 0) return true;
    return false;
}

pt_status layout_check_replaceable(const char *folder, pt_error *err) {
    const path_text run_path = path_join(folder, RESULT_RUN_FILE);
    json_t *run = NULL;
    pt_status status = path_exists(run_path.text) ? run_read(run_path.text, &run, err) : PT_OK;
    for (unsigned file = 0; !status && file < FILE_COUNT; file++) {
        const path_text path = path_join(folder, file_name(file));
        if (path_exists(path.text) && !run_owns(run, file))
            status = fail_with(err, PT_BAD_ARGUMENT,
                               "%s is not a file that a run there recorded as its own; move it, or "
                               "choose another folder",
                               path.text);
    }
    json_decref(run);
    return status;
}

// ---- Outputs of other commands ----

// Not through file_read, or the file would count as an input.
static bool holds_run(const char *folder) {
    json_t *run = json_load_file(path_join(folder, RESULT_RUN_FILE).text, 0, NULL);
    const bool is_run = *run_text(run, "run_id");
    json_decref(run);
    return is_run;
}

static bool is_one_of(const char *name, const char *const *names) {
    while (*names && strcmp(name, *names) != 0) names++;
    return *names;
}

bool layout_holds_site(const char *folder) {
    return path_exists(path_join(folder, SITE_HISTORY_FILE).text) ||
           path_exists(path_join(folder, SITE_RUN_LIST_FILE).text);
}

// `path` has no links in it.
static bool is_stored_file(const char *path) {
    static const char *const pictures[] = {RESULT_THUMBNAILS_FOLDER, RESULT_DIFFERENCES_FOLDER,
                                           NULL};
    static const char *const published[] = {RESULT_JOB_SUMMARY_FILE, RESULT_ACTION_FILE, NULL};
    static const char *const site[] = {SITE_INDEX_FILE,
                                       SITE_RUN_LIST_FILE,
                                       SITE_HISTORY_FILE,
                                       SITE_COMPARE_HISTORY_FILE,
                                       SITE_OVERALL_HISTORY_FILE,
                                       SITE_PACKED_FRAMES_FILE,
                                       NULL};
    const char *name = path_base_name(path);
    path_text folder;
    snprintf(folder.text, sizeof folder.text, "%.*s", (int)(name - path) - 1, path);
    if (is_one_of(path_base_name(folder.text), pictures))
        return path_exists(path) && holds_run(path_join(folder.text, "..").text);
    if (is_result_name(name)) return holds_run(folder.text);
    if (!path_exists(path) || !(is_one_of(name, published) || is_one_of(name, site))) return false;
    return holds_run(folder.text) || (layout_holds_site(folder.text) &&
                                      path_exists(path_join(folder.text, ".nojekyll").text));
}

pt_status layout_check_output(const char *path, pt_error *err) {
    char *real = realpath(path, NULL);
    char *parent = real ? NULL : path_beside(path, ".");
    char *real_parent = parent ? realpath(parent, NULL) : NULL;
    const bool is_stored =
        real ? is_stored_file(real)
             : real_parent && is_stored_file(path_join(real_parent, path_base_name(path)).text);
    free(real_parent);
    free(parent);
    free(real);
    if (!is_stored) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "%s belongs to stored results; choose another name",
                     path);
}

// ---- Copying and removing ----

pt_status layout_copy_file(const char *path, const char *to_folder, pt_error *err) {
    const pt_status status = folder_create(to_folder, err);
    return status ? status : file_copy(path, path_join(to_folder, path_base_name(path)).text, err);
}

// Copies the file if there is a `to_folder`, and else removes it.
static pt_status copy_or_remove(const char *path, const char *to_folder, const char *subfolder,
                                pt_error *err) {
    if (!path_exists(path)) return PT_OK;
    if (to_folder) return layout_copy_file(path, path_join(to_folder, subfolder).text, err);
    return unlink(path) ? fail_with_errno(err, path) : PT_OK;
}

static pt_status copy_or_remove_pictures(const results *run, const char *to_folder, pt_error *err) {
    const summary_row *timed = results_summary(run);
    const path_text differences = path_join(run->folder, RESULT_DIFFERENCES_FOLDER);
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < results_count(run, TABLE_SUMMARY); i++) {
        if (i && timed[i].config->scene == timed[i - 1].config->scene) continue;
        status = copy_or_remove(layout_thumbnail_path(run->folder, timed[i].config->scene).text,
                                to_folder, RESULT_THUMBNAILS_FOLDER, err);
    }
    for (size_t i = 0; !status && i < results_count(run, TABLE_VERIFY); i++) {
        const verify_row *row = &results_verify(run)[i];
        if (row->worst_frame != NO_VALUE)
            status = copy_or_remove(layout_differences_path(differences.text, row->config).text,
                                    to_folder, RESULT_DIFFERENCES_FOLDER, err);
    }
    return status;
}

pt_status layout_copy_pictures(const results *run, const char *to_folder, pt_error *err) {
    return copy_or_remove_pictures(run, to_folder, err);
}

// The job summary names its run in its first line.
static void remove_published_files(const char *folder, const json_t *run) {
    const path_text summary = path_join(folder, RESULT_JOB_SUMMARY_FILE);
    file_contents text;
    if (file_read_text(summary.text, INT32_MAX, &text, NULL)) return;
    if (strstr((const char *)text.bytes, run_text(run, "run_id"))) {
        unlink(path_join(folder, RESULT_ACTION_FILE).text);
        unlink(summary.text);
    }
    free(text.bytes);
}

pt_status layout_remove_results(const char *folder, pt_error *err) {
    pt_status status = layout_check_replaceable(folder, err);
    if (status) return status;
    // Damaged tables are removed too. Pictures that no readable row names then stay.
    results old = {0};
    (void)results_read(folder, 1U << TABLE_SUMMARY | 1U << TABLE_VERIFY, &old, NULL);
    if (old.run) {
        status = copy_or_remove_pictures(&old, NULL, err);
        remove_published_files(folder, old.run);
    }
    results_free(&old);
    // These stay if they hold anything else.
    rmdir(path_join(folder, RESULT_THUMBNAILS_FOLDER).text);
    rmdir(path_join(folder, RESULT_DIFFERENCES_FOLDER).text);
    for (unsigned file = 0; !status && file < FILE_RUN; file++)
        status = copy_or_remove(path_join(folder, file_name(file)).text, NULL, NULL, err);
    return status;
}
