// Expands SCENE arguments into entries. catalog_load.c loads them.
#include "scenes/catalog/catalog.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/names.h"
#include "scenes/catalog/sweep.h"
#include "scenes/formats/doom/doom.h"
#include "scenes/formats/set.h"

#include <string.h>
#include <sys/stat.h>

enum {
    MAX_ARGUMENT_LENGTH = 4096,
    MAX_SET_NESTING = 32,
    MAX_MENTIONS = 10 * CATALOG_MAX_SCENES, // Repeats included, which bounds the time.
};

typedef enum set_progress { SET_OPEN, SET_DONE } set_progress;

typedef struct expansion {
    ARRAY(catalog_entry) entries;
    arena storage;
    name_map entry_of_name;
    name_map set_progress; // By the set file's folder and name, with links resolved.
    const char *set_file;  // The one being read; NULL for the command line and built-in sets.
    uint32_t set_depth, mentions;
} expansion;

static pt_status expand(const char *argument, void *context, pt_error *err);

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

static pt_status merge_entry(catalog_entry *earlier, const catalog_entry *again, pt_error *err) {
    if (again->path && !is_same_file(earlier->path, again->path))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%s and %s would both be called %s in the results; rename one",
                         earlier->path, again->path, again->name);
    // Otherwise "grid grid:side=4..64" would leave a gap in the sweep.
    if (!earlier->sweep_parameter && again->sweep_parameter) *earlier = *again;
    return PT_OK;
}

static pt_status add_entry(expansion *list, const catalog_entry *entry, pt_error *err) {
    if (!entry->name || !entry->argument) return fail_no_memory(err);
    uint32_t index = (uint32_t)list->entries.count;
    const bool is_known = name_map_get(&list->entry_of_name, entry->name, &index);
    if (index == CATALOG_MAX_SCENES)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d scenes", CATALOG_MAX_SCENES);
    if (++list->mentions > MAX_MENTIONS)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d scenes, repeats included",
                         MAX_MENTIONS);
    if (is_known) return merge_entry(&list->entries.items[index], entry, err);
    if (array_push(&list->entries, *entry) &&
        name_map_set(&list->entry_of_name, entry->name, index))
        return PT_OK;
    return fail_no_memory(err);
}

// ---- Generators ----

static const char *canonical_name(expansion *list, const generator_request *request) {
    char *name = generator_canonical_name(request);
    const char *kept = name ? arena_copy_text(&list->storage, name) : NULL;
    free(name);
    return kept;
}

static pt_status add_generator(const generator_request *request, uint32_t swept, void *context,
                               pt_error *err) {
    expansion *list = context;
    catalog_entry entry = {.kind = CATALOG_GENERATOR, .name = canonical_name(list, request)};
    entry.argument = entry.name;
    if (swept != SWEEP_NONE) {
        const generator_parameter *parameter = generator_parameter_at(request->generator, swept);
        generator_request series = *request;
        series.values[swept] = parameter->default_value;
        entry.sweep_series = canonical_name(list, &series);
        entry.sweep_parameter = parameter->name;
        entry.sweep_value = request->values[swept];
        if (!entry.sweep_series) return fail_no_memory(err);
    }
    return add_entry(list, &entry, err);
}

// ---- Files ----

static pt_status add_map(expansion *list, const char *path, const char *map, pt_error *err) {
    const catalog_entry entry = {
        .kind = CATALOG_DOOM,
        .name = arena_format(&list->storage, "%s:%s", path_base_name(path), map),
        .argument = arena_format(&list->storage, "%s:%s", path, map),
        .path = path,
        .map = arena_copy_text(&list->storage, map),
    };
    return entry.map ? add_entry(list, &entry, err) : fail_no_memory(err);
}

// `wanted` is one map's name, or NULL for all.
static pt_status add_maps(expansion *list, const char *path, const char *wanted, pt_error *err) {
    doom_map_name *maps = NULL;
    size_t count = 0, matches = 0;
    pt_status status = doom_list_maps(path, &maps, &count, err);
    for (size_t i = 0; i < count && !status; i++) {
        if (wanted && strcasecmp(wanted, maps[i].text) != 0) continue;
        matches++;
        status = add_map(list, path, maps[i].text, err);
    }
    if (!status && !matches) {
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: no map \"%.40s\"; it has", path, wanted);
        for (size_t i = 0; i < count; i++) fail_more(err, " %s", maps[i].text);
    }
    free(maps);
    return status;
}

static pt_status expand_set(expansion *list, const char *file, const char *text, pt_error *err) {
    if (list->set_depth == MAX_SET_NESTING)
        return fail_with(err, PT_BAD_ARGUMENT, "sets nest more than %d deep", MAX_SET_NESTING);
    const char *outer_file = list->set_file;
    list->set_file = file;
    list->set_depth++;
    const pt_status status = set_parse(text, expand, list, err);
    list->set_depth--;
    list->set_file = outer_file;
    return status;
}

// The folder counts as well as the file, because a link to a set finds its scenes beside the link.
static const char *identify_set(expansion *list, const char *path) {
    char *folder = path_beside(path, "."), *real_folder = folder ? realpath(folder, NULL) : NULL;
    const char *identity =
        real_folder ? arena_format(&list->storage, "%s/%s", real_folder, path_base_name(path))
                    : NULL;
    free(real_folder);
    free(folder);
    return identity;
}

// Reads each set once, so that sets which name each other twice do not double the work at each
// step.
static pt_status add_set_file(expansion *list, const char *path, pt_error *err) {
    const char *identity = identify_set(list, path);
    if (!identity) return fail_with_errno(err, path);
    uint32_t progress;
    if (name_map_get(&list->set_progress, identity, &progress))
        return progress == SET_DONE ? PT_OK
                                    : fail_with(err, PT_BAD_ARGUMENT, "%s includes itself", path);
    if (!name_map_set(&list->set_progress, identity, SET_OPEN)) return fail_no_memory(err);
    file_contents file;
    pt_status status = file_read_text(path, SET_MAX_BYTES, &file, err);
    if (status) return status;
    status = expand_set(list, path, (const char *)file.bytes, err);
    free(file.bytes);
    if (!status && !name_map_set(&list->set_progress, identity, SET_DONE))
        status = fail_no_memory(err);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}

static bool is_wad(const char *name) {
    return path_has_extension(name, ".wad") || path_has_extension(name, ".iwad");
}

static pt_status add_file(expansion *list, const char *name, const char *map, pt_error *err) {
    char *found;
    const pt_status status = file_find_beside(list->set_file, name, &found, err);
    if (status) return status;
    const char *path = arena_copy_text(&list->storage, found);
    free(found);
    if (!path) return fail_no_memory(err);
    if (is_wad(path)) return add_maps(list, path, map, err);
    if (path_has_extension(path, ".set")) return add_set_file(list, path, err);
    const catalog_kind kind = path_has_extension(path, ".bsp") ? CATALOG_QUAKE : CATALOG_JSON;
    return add_entry(list, &(catalog_entry){kind, path_base_name(path), path, .path = path}, err);
}

// ---- Arguments ----

static pt_status fail_unknown(const char *argument, pt_error *err) {
    fail_with(err, PT_BAD_ARGUMENT,
              "unknown scene \"%.100s\"; expected a .json, .wad, .bsp or .set file, a set (",
              argument);
    for (uint32_t i = 0; catalog_set_at(i); i++)
        fail_more(err, "%s%s", i ? ", " : "", catalog_set_at(i)->name);
    for (uint32_t i = 0; generator_at(i); i++)
        fail_more(err, "%s%s", i ? ", " : ") or a generator (", generator_at(i)->name);
    fail_more(err, ")");
    return PT_BAD_ARGUMENT;
}

static pt_status expand(const char *argument, void *context, pt_error *err) {
    expansion *list = context;
    if (strlen(argument) > MAX_ARGUMENT_LENGTH)
        return fail_with(err, PT_BAD_ARGUMENT, "a scene's name is longer than %d bytes",
                         MAX_ARGUMENT_LENGTH);
    if (is_wad(argument) || path_has_extension(argument, ".json") ||
        path_has_extension(argument, ".bsp") || path_has_extension(argument, ".set"))
        return add_file(list, argument, NULL, err);

    const char *colon = strrchr(argument, ':');
    if (colon) {
        const char *file = arena_format(&list->storage, "%.*s", (int)(colon - argument), argument);
        if (!file) return fail_no_memory(err);
        if (is_wad(file)) return add_file(list, file, colon + 1, err);
    }
    if (generator_find(argument)) {
        const pt_status status = sweep_expand(argument, add_generator, list, err);
        return status ? fail_at(err, status, "%.100s", argument) : PT_OK;
    }
    for (uint32_t i = 0; catalog_set_at(i); i++) {
        const catalog_set *set = catalog_set_at(i);
        if (strcasecmp(argument, set->name) != 0) continue;
        const pt_status status = expand_set(list, NULL, set->text, err);
        return status ? fail_at(err, status, "set %s", set->name) : PT_OK;
    }
    return fail_unknown(argument, err);
}

pt_status catalog_expand(const char *const *arguments, size_t argument_count, catalog *out,
                         pt_error *err) {
    expansion list = {0};
    pt_status status = PT_OK;
    for (size_t i = 0; i < argument_count && !status; i++)
        status = expand(arguments[i], &list, err);
    const catalog_entry *entries =
        arena_copy(&list.storage, list.entries.items, list.entries.count, sizeof *entries);
    if (!status && !entries) status = fail_no_memory(err);
    *out = (catalog){entries, (uint32_t)list.entries.count, list.storage};
    if (status) catalog_free(out);
    array_free(&list.entries);
    name_map_free(&list.entry_of_name);
    name_map_free(&list.set_progress);
    return status;
}

void catalog_free(catalog *doomed) {
    arena_free(&doomed->storage);
    *doomed = (catalog){0};
}
