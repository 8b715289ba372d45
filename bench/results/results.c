#include "bench/results/results.h"

#include "bench/results/columns.h"
#include "bench/results/text.h"
#include "scenes/base/array.h"
#include "scenes/base/failure.h"

#include <search.h>
#include <string.h>

typedef struct kept_config {
    result_config config;
    size_t number;
} kept_config;

static int compare_texts(const void *a, const void *b) { return strcmp(a, b); }

static int compare_scenes(const void *a, const void *b) {
    return config_compare(a, b, CONFIG_SCENE);
}

static int compare_configs(const void *left, const void *right) {
    const result_config *a = left, *b = right;
    int order = config_compare(a, b, CONFIG_ALL);
    if (!order) order = strcmp(a->parameter, b->parameter);
    return order ? order : strcmp(a->value, b->value);
}

const char *results_keep_text(results *all, const char *text) {
    if (!text || !*text) return "";
    const char **node = tfind(text, &all->texts, compare_texts);
    if (node) return *node;
    json_t *valid = json_from_text(text);
    const char *copy = valid ? arena_copy_text(&all->storage, json_string_value(valid)) : NULL;
    json_decref(valid);
    node = copy ? tsearch(copy, &all->texts, compare_texts) : NULL;
    return node ? *node : NULL;
}

static const result_config *keep_config(results *all, result_config config,
                                        const result_config *likely) {
    if (!config.parameter) config.parameter = "";
    if (!config.value) config.value = "";
    if (likely && compare_configs(&config, likely) == 0) return likely;
    const result_config **node = tfind(&config, &all->configs, compare_configs);
    if (node) return *node;
    const char **texts[] = {&config.scene, &config.renderer, &config.parameter, &config.value};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        *texts[i] = results_keep_text(all, *texts[i]);
        if (!*texts[i]) return NULL;
    }
    const kept_config kept = {config, all->config_count};
    const result_config *copy = arena_copy(&all->storage, &kept, 1, sizeof kept);
    node = copy ? tsearch(copy, &all->configs, compare_configs) : NULL;
    if (node && *node == copy) all->config_count++;
    return node ? *node : NULL;
}

size_t results_config_number(const result_config *config) {
    return ((const kept_config *)config)->number;
}

// The tree is ordered by scene first, so it can be searched by scene alone.
bool results_have_scene(const results *all, const char *scene_name) {
    json_t *valid = json_from_text(scene_name);
    const result_config key = {.scene = valid ? json_string_value(valid) : scene_name};
    const bool found = tfind(&key, &all->configs, compare_scenes);
    json_decref(valid);
    return found;
}

void *results_row(const results *all, result_table table, size_t index) {
    return (char *)all->tables[table].rows + index * table_layouts[table].row_size;
}

pt_status results_add(results *all, result_table table, const void *row, pt_error *err) {
    const table_layout *layout = &table_layouts[table];
    row_list *list = &all->tables[table];
    if (list->count == list->capacity)
        list->rows = array_regrown(list->rows, &list->capacity, list->count, 1, layout->row_size);
    const result_config *config =
        keep_config(all, *row_config(row),
                    list->count ? row_config(results_row(all, table, list->count - 1)) : NULL);
    if (list->count == list->capacity || !config) return fail_no_memory(err);

    void *copy = memcpy(results_row(all, table, list->count), row, layout->row_size);
    *(const result_config **)copy = config;
    for (const column *at = layout->columns; at < layout->columns + layout->column_count; at++) {
        if (at->kind != COLUMN_TEXT || at->in_config) continue;
        const char **text = (void *)((char *)copy + at->offset);
        // Most texts repeat the row before, which spares the search.
        const char *const *before = list->count ? (void *)((char *)text - layout->row_size) : NULL;
        *text =
            before && *text && !strcmp(*before, *text) ? *before : results_keep_text(all, *text);
        if (!*text) return fail_no_memory(err);
    }
    list->count++;
    return PT_OK;
}

pt_status results_append(results *all, const results *from, pt_error *err) {
    pt_status status = PT_OK;
    for (result_table table = 0; table < TABLE_COUNT; table++) {
        for (size_t i = 0; !status && i < results_count(from, table); i++)
            status = results_add(all, table, results_row(from, table, i), err);
    }
    return status;
}

static void leave_to_the_arena(void *key) { (void)key; }

void results_free(results *all) {
    for (result_table table = 0; table < TABLE_COUNT; table++) free(all->tables[table].rows);
    json_decref(all->run);
    tdestroy(all->texts, leave_to_the_arena);
    tdestroy(all->configs, leave_to_the_arena);
    arena_free(&all->storage);
    *all = (results){0};
}
