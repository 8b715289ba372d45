#include "scenes/formats/doom/wad_list.h"

#include "scenes/base/failure.h"

#include <string.h>

static wad_file *append(wad_list *list) {
    return array_push(list, (wad_file){0}) ? &list->items[list->count - 1] : NULL;
}

static pt_status add_packed_wad(wad_list *list, archive *source, const char *name, pt_error *err) {
    wad_file *wad = append(list);
    return wad ? wad_unpack(source, name, wad, err) : fail_no_memory(err);
}

// Quake's gfx.wad has the same extension and another format.
static bool is_doom_wad(const char *name) {
    return !strchr(name, '/') && path_has_extension(name, ".wad") &&
           strcasecmp(name, "gfx.wad") != 0;
}

pt_status wad_list_add_archive(wad_list *list, const char *path, pt_error *err) {
    wad_file *wad = append(list);
    if (!wad) return fail_no_memory(err);
    pt_status status = wad_open_archive(path, wad, err);
    archive *source = wad->archive;
    for (size_t i = 0; !status && i < source->names.count; i++)
        if (is_doom_wad(source->names.items[i]))
            status = add_packed_wad(list, source, source->names.items[i], err);
    return status;
}

pt_status wad_list_add(wad_list *list, const char *path, pt_error *err) {
    if (archive_is_at(path)) return wad_list_add_archive(list, path, err);
    wad_file *wad = append(list);
    return wad ? wad_open(path, wad, err) : fail_no_memory(err);
}

pt_status wad_list_take(wad_list *list, wad_list *more, pt_error *err) {
    if (!array_reserve(list, more->count)) return fail_no_memory(err);
    for (size_t i = 0; i < more->count; i++) list->items[list->count++] = more->items[i];
    array_free(more);
    return PT_OK;
}

// The file's name is the map's, whatever the lump inside is called.
static pt_status find_packed_map(wad_list *list, archive *source, const char *name, wad_lumps *out,
                                 pt_error *err) {
    const char *wanted = arena_format(&source->storage, "maps/%s.wad", name);
    if (!wanted) return fail_no_memory(err);
    const char *file = archive_find(source, wanted);
    if (!file) return PT_OK;
    const pt_status status = add_packed_wad(list, source, file, err);
    if (status) return status;
    const wad_file *wad = &list->items[list->count - 1];
    for (size_t i = 0; i < wad->lump_count && !out->count; i++) *out = wad_map_lumps(wad, i);
    return out->count ? PT_OK : fail_with(err, PT_BAD_ARGUMENT, "%s: holds no map", wad->path);
}

pt_status wad_list_find_map(wad_list *list, const char *name, wad_lumps *out, pt_error *err) {
    *out = (wad_lumps){0};
    for (size_t i = list->count; i-- > 0;) {
        const wad_file *wad = &list->items[i];
        for (size_t k = wad->lump_count; strlen(name) <= 8 && !out->count && k-- > 0;)
            if (wad->lumps[k].name == wad_name_of(name)) *out = wad_map_lumps(wad, k);
        const pt_status status =
            wad->archive ? find_packed_map(list, wad->archive, name, out, err) : PT_OK;
        if (status || out->count) return status;
    }
    return fail_with(err, PT_BAD_ARGUMENT, "%s: no map %s", list->items[0].path, name);
}

void wad_list_close(wad_list *list) {
    for (size_t i = 0; i < list->count; i++) wad_close(&list->items[i]);
    array_free(list);
}
