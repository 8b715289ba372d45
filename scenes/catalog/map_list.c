#include "scenes/catalog/map_list.h"

#include "scenes/base/failure.h"
#include "scenes/formats/doom/wad_list.h"

#include <ctype.h>
#include <string.h>

static bool is_wad(const char *path) {
    return path_has_extension(path, ".wad") || path_has_extension(path, ".iwad");
}

bool path_holds_maps(const char *path) {
    return is_wad(path) || path_has_extension(path, ".pk3") || path_has_extension(path, ".pak") ||
           path_has_extension(path, ".zip");
}

// A name follows a colon in scene arguments and result files, where these would mean more.
static bool is_usable(const char *name) {
    for (; *name; name++)
        if (*name < ' ' || *name > '~' || strchr(":,=", *name)) return false;
    return true;
}

static pt_status add_map(map_list *maps, const char *name, map_game game, pt_error *err) {
    if (!name) return fail_no_memory(err);
    for (size_t i = 0; i < maps->count; i++)
        if (strcasecmp(maps->items[i].name, name) == 0) return PT_OK;
    if (maps->count == WAD_MAX_MAPS)
        return fail_with(err, PT_BAD_ARGUMENT, "over %d maps", WAD_MAX_MAPS);
    return array_push(maps, (listed_map){name, game}) ? PT_OK : fail_no_memory(err);
}

static pt_status add_file(map_list *maps, const char *file, arena *storage, pt_error *err) {
    const size_t wad = archive_stem_length(file, "maps/", ".wad");
    const size_t bsp = archive_stem_length(file, "maps/", ".bsp");
    // Quake keeps its boxes of ammunition there too.
    if (!wad && (!bsp || strncasecmp(path_base_name(file), "b_", 2) == 0)) return PT_OK;
    char *name = arena_format(storage, "%.*s", (int)(wad + bsp), file + strlen("maps/"));
    if (name && !is_usable(name))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "rename the map \"%.60s\" to plain ASCII without : , or =", name);
    for (size_t i = 0; name && i < wad; i++) name[i] = (char)toupper((unsigned char)name[i]);
    return add_map(maps, name, wad ? GAME_DOOM : GAME_QUAKE, err);
}

static pt_status add_maps(const wad_list *wads, arena *storage, map_list *out, pt_error *err) {
    pt_status status = PT_OK;
    for (const wad_file *wad = wads->items; wad < wads->items + wads->count; wad++) {
        for (size_t i = 0; !status && wad->archive && i < wad->archive->names.count; i++)
            status = add_file(out, wad->archive->names.items[i], storage, err);
        for (size_t i = 0; !status && i < wad->lump_count; i++)
            if (wad_map_lumps(wad, i).count)
                status =
                    add_map(out, arena_copy_text(storage, wad_name_text(wad->lumps[i].name).text),
                            GAME_DOOM, err);
    }
    if (status || out->count) return status;
    return fail_with(err, PT_BAD_ARGUMENT, "holds no map%s; give a file of resources with --file",
                     wads->items[0].archive ? ", such as maps/NAME.wad or maps/NAME.bsp" : "");
}

pt_status map_list_read(const char *path, arena *storage, map_list *out, pt_error *err) {
    wad_list wads = {0};
    pt_status status =
        is_wad(path) ? wad_list_add(&wads, path, err) : wad_list_add_archive(&wads, path, err);
    if (!status) {
        status = add_maps(&wads, storage, out, err);
        if (status) fail_at(err, status, "%s", path);
    }
    wad_list_close(&wads);
    return status;
}
