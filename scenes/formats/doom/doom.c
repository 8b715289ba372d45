#include "scenes/formats/doom/doom.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/doom/cells.h"
#include "scenes/formats/doom/things.h"

#include <stdio.h>
#include <string.h>

typedef ARRAY(doom_map_name) name_list;

static pt_status list_maps(const wad_file *wad, name_list *maps, pt_error *err) {
    for (size_t i = 0, seen = 0; i < wad->lump_count; i++) {
        if (!wad_map_lumps(wad, i).count) continue;
        if (++seen > WAD_MAX_MAPS)
            return fail_with(err, PT_BAD_ARGUMENT, "%s: over %d maps", wad->path, WAD_MAX_MAPS);
        const doom_map_name name = wad_name_text(wad->lumps[i].name);
        size_t same = 0;
        while (same < maps->count && strcmp(maps->items[same].text, name.text) != 0) same++;
        if (same == maps->count && !array_push(maps, name)) return fail_no_memory(err);
    }
    if (maps->count) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "%s: holds no map; give a WAD of resources with --file",
                     wad->path);
}

pt_status doom_list_maps(const char *path, doom_map_name **names, size_t *count, pt_error *err) {
    wad_file wad;
    name_list maps = {0};
    pt_status status = wad_open(path, &wad, err);
    if (!status) status = list_maps(&wad, &maps, err);
    if (status) array_free(&maps);
    wad_close(&wad);
    *names = maps.items;
    *count = maps.count;
    return status;
}

static pt_status find_map(const wad_file *wad, const char *name, wad_lumps *lumps, pt_error *err) {
    for (size_t i = wad->lump_count; strlen(name) <= 8 && i-- > 0;) {
        if (wad->lumps[i].name != wad_name_of(name)) continue;
        *lumps = wad_map_lumps(wad, i);
        if (lumps->count) return PT_OK;
    }
    return fail_with(err, PT_BAD_ARGUMENT, "%s: no map %s", wad->path, name);
}

// Maps named like E1M1 are made for the first game, and the others for the second.
static pt_status find_freedoom(const doom_source *source, char **path, pt_error *err) {
    const doom_map_name map = wad_name_text(wad_name_of(source->map));
    const bool episodic = map.text[0] == 'E' && map.text[2] == 'M';
    const char *name = episodic ? "freedoom1.wad" : "freedoom2.wad";
    const pt_status status = file_find(name, path, err);
    if (status != PT_BAD_ARGUMENT) return status;
    return fail_with(err, status,
                     "%s: needs a game's data; install Freedoom (%s) or give an IWAD with --iwad",
                     source->path, name);
}

// The WADs, from the game's up to the one that wins.
typedef struct wad_stack {
    wad_file *wads;
    size_t count;
    char *found_iwad;
    wad_lumps map;
} wad_stack;

static pt_status open_wads(const doom_source *source, wad_stack *stack, pt_error *err) {
    stack->wads = calloc(source->file_count + 2, sizeof *stack->wads);
    if (!stack->wads) return fail_no_memory(err);
    wad_file *game = &stack->wads[0];
    stack->count = source->file_count + 1;
    pt_status status = wad_open(source->path, game, err);
    if (!status) status = find_map(game, source->map, &stack->map, err);
    if (status) return status;
    // Some editors mark a lone map as an IWAD.
    if (!game->is_iwad || !wad_find((wad_lumps){game->lumps, game->lump_count}, "PLAYPAL")) {
        stack->wads[stack->count++] = *game;
        *game = (wad_file){0};
        if (!source->iwad) status = find_freedoom(source, &stack->found_iwad, err);
        if (!status) status = wad_open(source->iwad ? source->iwad : stack->found_iwad, game, err);
    }
    for (size_t i = 0; !status && i < source->file_count; i++)
        status = wad_open(source->files[i], &stack->wads[1 + i], err);
    return status;
}

static void close_wads(wad_stack *stack) {
    for (size_t i = 0; i < stack->count; i++) wad_close(&stack->wads[i]);
    free(stack->wads);
    free(stack->found_iwad);
}

typedef struct level_geometry {
    doom_map map;
    line_tree tree;
    leaf_map leaves;
    floor_plan plan;
} level_geometry;

static pt_status build_geometry(wad_lumps lumps, level_geometry *level, pt_error *err) {
    pt_status status = map_read(lumps, &level->map, err);
    if (!status) status = map_prepare_sectors(&level->map, err);
    if (!status) status = line_tree_build(&level->map, &level->tree, err);
    if (!status) status = leaf_map_build(&level->map, &level->tree, &level->leaves, err);
    if (!status) status = floor_plan_build(&level->map, &level->leaves, &level->plan, err);
    return status;
}

static void free_geometry(level_geometry *level) {
    floor_plan_free(&level->plan);
    leaf_map_free(&level->leaves);
    line_tree_free(&level->tree);
    map_free(&level->map);
}

static void warn_of_undrawn(unsigned features, scene_builder *builder) {
    if (!features) return;
    char list[64];
    (void)snprintf(list, sizeof list, "%s%s%s", features & MAP_SLOPES ? ", slopes" : "",
                   features & MAP_3D_FLOORS ? ", 3D floors" : "",
                   features & MAP_TURNED_FLATS ? ", rotated flats" : "");
    scene_warn(builder, "drawn without its %s", list + 2);
}

static pt_status add_level(const level_geometry *level, const wad_stack *stack, wad_name name,
                           scene_builder *builder, pt_error *err) {
    resource_index resources;
    pt_status status = resources_index(stack->wads, stack->count, &resources, err);
    if (!status) {
        material_store materials = materials_create(&resources, name, builder, err);
        const bool added = cells_add(&level->map, &level->plan, &materials);
        things_add(&level->map, &level->tree, &level->leaves, &materials);
        status = materials_finish(&materials);
        if (!added) status = fail_no_memory(err);
        warn_of_undrawn(level->map.undrawn, builder);
    }
    array_free(&resources.entries);
    return status;
}

pt_status doom_load_map(const doom_source *source, scene_builder *builder, pt_error *err) {
    const wad_name name = wad_name_of(source->map);
    wad_stack stack = {0};
    level_geometry level = {0};
    pt_status status = open_wads(source, &stack, err);
    if (!status) {
        status = build_geometry(stack.map, &level, err);
        if (status) fail_at(err, status, "%s:%s", source->path, wad_name_text(name).text);
    }
    if (!status) status = add_level(&level, &stack, name, builder, err);
    free_geometry(&level);
    close_wads(&stack);
    return status;
}
