// Expands SCENE arguments into entries. catalog_load.c loads them.
#include "scenes/catalog/catalog.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/names.h"
#include "scenes/catalog/map_list.h"
#include "scenes/catalog/settings.h"
#include "scenes/catalog/sweep.h"
#include "scenes/formats/set.h"
#include "scenes/generators/generators.h"

#include <string.h>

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

// A SCENE argument, cut at its colon.
typedef struct scene_request {
    expansion *list;
    const char *stem; // A generator's name, or a file's path as it was found.
    char *settings;   // Without `path` and `root`, which are below as they were found, or NULL.
    const char *camera_path, *root;
} scene_request;

static pt_status expand(const char *argument, void *context, pt_error *err);

static pt_status refuse_two_files(const char *a, const char *b, const char *name, pt_error *err) {
    if (!a || !b || paths_are_one_file(a, b)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s and %s would both be called %s in the results; rename one", a, b, name);
}

static pt_status merge_entry(catalog_entry *earlier, const catalog_entry *again, pt_error *err) {
    if (refuse_two_files(earlier->path, again->path, again->name, err) ||
        refuse_two_files(earlier->camera_path, again->camera_path, again->name, err))
        return PT_BAD_ARGUMENT;
    // Otherwise "grid grid:side=4..64" would leave a gap in the sweep.
    if (!earlier->sweep_parameter && again->sweep_parameter) *earlier = *again;
    return PT_OK;
}

// Names go into published results, so they have only the base name of a path file.
static const char *name_with_path(const scene_request *request, const char *name) {
    if (!name || !request->camera_path) return name;
    return settings_insert(name, strlen(path_base_name(request->stem)), "path",
                           path_base_name(request->camera_path), &request->list->storage);
}

static const char *argument_with(const scene_request *request, const char *argument,
                                 const char *key, const char *file) {
    if (!argument || !file) return argument;
    const char separator = strlen(argument) > strlen(request->stem) ? ',' : ':';
    return arena_format(&request->list->storage, "%s%c%s=%s", argument, separator, key, file);
}

// `suffix` is what follows the stem in the canonical name, such as ":MAP01" or ":cells=8", and
// `series_suffix` the same for entry.sweep_series. Either is NULL if memory ran out.
static bool name_entry(const scene_request *request, const char *suffix, const char *series_suffix,
                       catalog_entry *entry) {
    arena *storage = &request->list->storage;
    const char *base = path_base_name(request->stem);
    if (!suffix || (entry->sweep_parameter && !series_suffix)) return false;
    entry->name = name_with_path(request, arena_format(storage, "%s%s", base, suffix));
    if (entry->sweep_parameter)
        entry->sweep_series =
            name_with_path(request, arena_format(storage, "%s%s", base, series_suffix));
    entry->argument = arena_format(storage, "%s%s", request->stem, suffix);
    entry->argument = argument_with(request, entry->argument, "path", request->camera_path);
    entry->argument = argument_with(request, entry->argument, "root", request->root);
    entry->camera_path = request->camera_path;
    return entry->name && entry->argument && (entry->sweep_series || !entry->sweep_parameter);
}

static pt_status add_entry(const scene_request *request, catalog_entry *entry, const char *suffix,
                           const char *series_suffix, pt_error *err) {
    expansion *list = request->list;
    if (!name_entry(request, suffix, series_suffix, entry)) return fail_no_memory(err);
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

static pt_status add_generator(const char *settings, const char *swept, void *context,
                               pt_error *err) {
    const scene_request *request = context;
    expansion *list = request->list;
    const char *text = arena_format(&list->storage, "%s:%s", request->stem, settings);
    generator_request values;
    const pt_status status = text ? generator_parse(text, &values, err) : fail_no_memory(err);
    if (status) return status;
    catalog_entry entry = {.kind = CATALOG_GENERATOR, .generator = canonical_name(list, &values)};
    const generator_parameter *parameter;
    for (uint32_t i = 0; swept && (parameter = generator_parameter_at(values.generator, i)); i++) {
        if (strcasecmp(parameter->name, swept) != 0) continue;
        entry.sweep_parameter = parameter->name;
        entry.sweep_value = values.values[i];
        values.values[i] = parameter->default_value;
    }
    const char *series = canonical_name(list, &values);
    if (!entry.generator || !series) return fail_no_memory(err);
    return add_entry(request, &entry, strchrnul(entry.generator, ':'), strchrnul(series, ':'), err);
}

// ---- Files ----

static pt_status add_mesh(const char *settings, const char *swept, void *context, pt_error *err) {
    const scene_request *request = context;
    catalog_entry entry = {.kind = CATALOG_MESH, .path = request->stem, .mesh.root = request->root};
    const pt_status status =
        mesh_settings_parse(settings, mesh_format_of(entry.path), &entry.mesh, err);
    if (status) return status;
    mesh_options series = entry.mesh;
    if (swept) entry.sweep_parameter = mesh_settings_reset(&series, swept, &entry.sweep_value);
    arena *storage = &request->list->storage;
    return add_entry(request, &entry, mesh_settings_format(&entry.mesh, storage),
                     mesh_settings_format(&series, storage), err);
}

static pt_status add_map(const scene_request *request, const listed_map *map, pt_error *err) {
    catalog_entry entry = {.kind = map->game == GAME_DOOM ? CATALOG_DOOM : CATALOG_QUAKE,
                           .path = request->stem,
                           .map = map->name};
    return add_entry(request, &entry, arena_format(&request->list->storage, ":%s", map->name), NULL,
                     err);
}

// The settings are one map's name, or empty for all.
static pt_status add_maps(const scene_request *request, pt_error *err) {
    const char *path = request->stem, *wanted = request->settings;
    map_list maps = {0};
    size_t matches = 0;
    pt_status status = map_list_read(path, &request->list->storage, &maps, err);
    for (size_t i = 0; i < maps.count && !status; i++) {
        if (*wanted && strcasecmp(wanted, maps.items[i].name) != 0) continue;
        matches++;
        status = add_map(request, &maps.items[i], err);
    }
    if (!status && !matches) {
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: no map \"%.40s\"; it has", path, wanted);
        for (size_t i = 0; i < maps.count; i++) fail_more(err, " %s", maps.items[i].name);
    }
    array_free(&maps);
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

static bool is_scene_file(const char *name) {
    return path_holds_maps(name) || mesh_format_of(name) || path_has_extension(name, ".json") ||
           path_has_extension(name, ".bsp") || path_has_extension(name, ".set");
}

// Replaces *name, unless it is NULL, by the path at which it is found.
static pt_status find_file(expansion *list, const char **name, pt_error *err) {
    if (!*name) return PT_OK;
    char *found;
    const pt_status status = file_find_beside(list->set_file, *name, &found, err);
    if (status) return status;
    *name = arena_copy_text(&list->storage, found);
    free(found);
    return *name ? PT_OK : fail_no_memory(err);
}

static pt_status take_file(scene_request *request, const char *key, const char **out,
                           pt_error *err) {
    const pt_status status =
        settings_take_file(request->settings, key, &request->list->storage, out, err);
    return status ? status : find_file(request->list, out, err);
}

static pt_status add_with_sweeps(scene_request *request, sweep_visitor *add, const char *argument,
                                 pt_error *err) {
    pt_status status = take_file(request, "path", &request->camera_path, err);
    if (!status && add == add_mesh) status = take_file(request, "root", &request->root, err);
    if (!status) status = sweep_expand(request->settings, add, request, err);
    return status ? fail_at(err, status, "%.100s", argument) : PT_OK;
}

static pt_status add_file(scene_request *request, const char *argument, pt_error *err) {
    pt_status status = find_file(request->list, &request->stem, err);
    if (status) return status;
    const char *path = request->stem;
    if (mesh_format_of(path)) return add_with_sweeps(request, add_mesh, argument, err);
    if (path_has_extension(path, ".set"))
        return *request->settings
                   ? fail_with(err, PT_BAD_ARGUMENT, "%.100s: a set takes no parameters", argument)
                   : add_set_file(request->list, path, err);
    char *after_map =
        path_holds_maps(path) ? request->settings + strcspn(request->settings, ":,=") : NULL;
    if (after_map && *after_map == ':') *after_map = ',';
    status = take_file(request, "path", &request->camera_path, err);
    if (status) return fail_at(err, status, "%.100s", argument);
    if (path_holds_maps(path)) return add_maps(request, err);
    if (*request->settings)
        return fail_with(err, PT_BAD_ARGUMENT, "%.100s: the only parameter of such a file is path",
                         argument);
    catalog_entry entry = {.kind = path_has_extension(path, ".bsp") ? CATALOG_QUAKE : CATALOG_JSON,
                           .path = path};
    return add_entry(request, &entry, "", NULL, err);
}

// ---- Arguments ----

// Cuts `text` after the name of a scene file and returns its settings, or NULL if it names no such
// file. The name may hold colons itself.
static char *cut_after_file(char *text) {
    const bool names_a_member = strcasestr(text, ":maps/"); // As in pak0.pak:maps/e1m1.bsp.
    if (is_scene_file(text) && !strchr(text, '=') && !names_a_member) return strchr(text, '\0');
    for (char *colon = text; (colon = strchr(colon, ':')); *colon++ = ':') {
        *colon = '\0';
        if (is_scene_file(text)) return colon + 1;
    }
    return is_scene_file(text) ? strchr(text, '\0') : NULL;
}

static pt_status fail_unknown(const char *argument, pt_error *err) {
    fail_with(
        err, PT_BAD_ARGUMENT,
        "unknown scene \"%.100s\"; expected a mesh (.obj, .gltf, .glb, .dae, .fbx, .ply, .stl), "
        "a .json, .wad, .pk3, .pak, .bsp or .set file, a set (",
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
    char *text = arena_copy_text(&list->storage, argument);
    if (!text) return fail_no_memory(err);
    scene_request request = {.list = list, .stem = text, .settings = cut_after_file(text)};
    if (request.settings) return add_file(&request, argument, err);
    const generator *source = generator_find(argument);
    if (source) {
        request.stem = source->name;
        request.settings = text + strlen(source->name);
        request.settings += *request.settings == ':';
        return add_with_sweeps(&request, add_generator, argument, err);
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
