#include "scenes/formats/doom/doom.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/doom/cells.h"
#include "scenes/formats/doom/things.h"
#include "scenes/formats/doom/wad_list.h"

#include <stdio.h>
#include <string.h>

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

typedef struct wad_stack {
    wad_list wads; // From the game's up to the one that wins.
    char *found_iwad;
    wad_lumps map;
} wad_stack;

// Some editors mark a lone map as an IWAD.
static bool holds_game(const wad_list *wads) {
    for (const wad_file *wad = wads->items; wad < wads->items + wads->count; wad++)
        if (wad->is_iwad && wad_find((wad_lumps){wad->lumps, wad->lump_count}, "PLAYPAL"))
            return true;
    return false;
}

static pt_status add_game(const doom_source *source, wad_stack *stack, pt_error *err) {
    const pt_status status = source->iwad ? PT_OK : find_freedoom(source, &stack->found_iwad, err);
    if (status) return status;
    return wad_list_add(&stack->wads, source->iwad ? source->iwad : stack->found_iwad, err);
}

static pt_status open_wads(const doom_source *source, wad_stack *stack, pt_error *err) {
    wad_list own = {0};
    pt_status status = wad_list_add(&own, source->path, err);
    if (!status) status = wad_list_find_map(&own, source->map, &stack->map, err);
    if (!status)
        status = holds_game(&own) ? wad_list_take(&stack->wads, &own, err)
                                  : add_game(source, stack, err);
    for (size_t i = 0; !status && i < source->file_count; i++)
        status = wad_list_add(&stack->wads, source->files[i], err);
    if (!status) status = wad_list_take(&stack->wads, &own, err);
    wad_list_close(&own);
    return status;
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
    pt_status status = resources_index(stack->wads.items, stack->wads.count, &resources, err);
    if (!status) {
        material_store materials = materials_create(&resources, name, stack->map, builder, err);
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
    wad_list_close(&stack.wads);
    free(stack.found_iwad);
    return status;
}
