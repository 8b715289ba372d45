#include "scenes/formats/doom/resources.h"

#include "scenes/base/failure.h"
#include "scenes/formats/doom/point.h"

#include <string.h>

// A texture's definition, and each patch that follows it.
enum { TEXTURE_SIZE = 22, TEXTURE_WIDTH = 12, TEXTURE_HEIGHT = 14, TEXTURE_PATCH_COUNT = 20 };
enum { TEXTURE_FLAGS = 8, TEXTURE_SCALE_X = 10, TEXTURE_SCALE_Y = 11, WORLD_PANNING = 0x8000 };
enum { PLACEMENT_SIZE = 10, RAW_FLAT_SIZE = 64 * 64 };

static bool add(resource_index *index, resource entry) {
    entry.rank = (uint32_t)index->entries.count;
    return array_push(&index->entries, entry);
}

static resource_kind kind_after(wad_name marker, resource_kind before) {
    static const struct {
        const char *name;
        resource_kind kind;
    } markers[] = {
        {"F_START", RESOURCE_FLAT}, {"FF_START", RESOURCE_FLAT},  {"F_END", RESOURCE_PATCH},
        {"FF_END", RESOURCE_PATCH}, {"S_START", RESOURCE_SPRITE}, {"SS_START", RESOURCE_SPRITE},
        {"S_END", RESOURCE_PATCH},  {"SS_END", RESOURCE_PATCH},   {"TX_START", RESOURCE_WALL},
        {"TX_END", RESOURCE_PATCH},
    };
    for (size_t i = 0; i < sizeof markers / sizeof markers[0]; i++)
        if (marker == wad_name_of(markers[i].name)) return markers[i].kind;
    return before;
}

static bool add_image(resource_index *index, resource entry) {
    if (!add(index, entry)) return false;
    // The sixth letter is the view: 0 for all of them, 1 for the front.
    doom_map_name name = wad_name_text(entry.name);
    if (entry.kind != RESOURCE_SPRITE || (name.text[5] != '0' && name.text[5] != '1')) return true;
    name.text[5] = 0;
    entry.name = wad_name_of(name.text);
    return add(index, entry);
}

// Old WADs add flats with an end marker alone. Any lump before it that has a flat's size may be
// one.
static size_t end_of_unmarked_flats(const wad_file *wad) {
    size_t end = 0;
    for (size_t i = 0; i < wad->lump_count; i++) {
        const wad_name name = wad->lumps[i].name;
        if (name == wad_name_of("F_START") || name == wad_name_of("FF_START")) return 0;
        if (name == wad_name_of("F_END") || name == wad_name_of("FF_END")) end = i;
    }
    return end;
}

static bool add_lumps(resource_index *index, const wad_file *wad) {
    const size_t unmarked_flats = end_of_unmarked_flats(wad);
    resource_kind kind = RESOURCE_PATCH;
    for (size_t i = 0; i < wad->lump_count; i++) {
        const wad_lump *lump = &wad->lumps[i];
        kind = kind_after(lump->name, kind);
        resource entry = {.name = lump->name, .kind = kind, .wad = wad, .lump = *lump};
        if (lump->size && !add_image(index, entry)) return false;
        entry.kind = RESOURCE_FLAT;
        if (i < unmarked_flats && lump->size == RAW_FLAT_SIZE && !add(index, entry)) return false;
    }
    return true;
}

// In an archive, folders take the place of markers.
static bool add_files(resource_index *index, const wad_file *wad) {
    static const struct {
        const char *name;
        resource_kind kind;
    } folders[] = {{"textures/", RESOURCE_WALL},  {"flats/", RESOURCE_FLAT},
                   {"sprites/", RESOURCE_SPRITE}, {"patches/", RESOURCE_PATCH},
                   {"patches/", RESOURCE_IMAGE},  {"graphics/", RESOURCE_PATCH},
                   {"graphics/", RESOURCE_IMAGE}};
    for (size_t i = 0; wad->archive && i < wad->archive->names.count; i++) {
        const char *file = wad->archive->names.items[i];
        resource entry = {.name = wad_name_of_path(file),
                          .kind = RESOURCE_IMAGE,
                          .wad = wad,
                          .lump.name = wad_name_of_file(file),
                          .file = file};
        if (!add(index, entry)) return false;
        entry.name = entry.lump.name;
        for (size_t k = 0; k < sizeof folders / sizeof *folders; k++) {
            entry.kind = folders[k].kind;
            if (strncasecmp(file, folders[k].name, strlen(folders[k].name)) == 0 &&
                !add_image(index, entry))
                return false;
        }
    }
    return true;
}

// Both PNAMES and the texture lists start with a count of their entries.
static bool holds_entries(const wad_lump *list, size_t entry_size) {
    return list->size >= 4 && 4 + entry_size * wad_u32(list->bytes) <= list->size;
}

static pt_status add_textures(resource_index *index, const wad_file *wad, const wad_lump *list,
                              const wad_lump *patch_names, pt_error *err) {
    if (!list) return PT_OK;
    const doom_map_name title = wad_name_text(list->name);
    if (!patch_names) return fail_with(err, PT_BAD_ARGUMENT, "%s has no PNAMES", title.text);
    if (!holds_entries(list, 4) || wad_u32(list->bytes) > WAD_MAX_LUMPS)
        return fail_with(err, PT_BAD_ARGUMENT, "%s is truncated, or its count is wrong",
                         title.text);
    // Backwards, because within a list the first of a name counts.
    for (size_t i = wad_u32(list->bytes); i-- > 0;) {
        const size_t at = wad_u32(list->bytes + 4 + 4 * i);
        size_t size = TEXTURE_SIZE;
        if (at + size <= list->size)
            size += PLACEMENT_SIZE * (size_t)wad_u16(list->bytes + at + TEXTURE_PATCH_COUNT);
        if (at + size > list->size)
            return fail_with(err, PT_BAD_ARGUMENT, "%s is truncated: texture %zu runs past its end",
                             title.text, i);
        const wad_lump definition = {wad_name_at(list->bytes + at), list->bytes + at, size};
        if (!add(index, (resource){.name = definition.name,
                                   .kind = RESOURCE_WALL,
                                   .wad = wad,
                                   .lump = definition,
                                   .patch_names = patch_names}))
            return fail_no_memory(err);
    }
    return PT_OK;
}

static pt_status add_wad(resource_index *index, const wad_file *wad, const wad_lump **patch_names,
                         pt_error *err) {
    const wad_lumps all = {wad->lumps, wad->lump_count};
    const wad_lump *own_names = wad_find(all, "PNAMES");
    if (own_names && !holds_entries(own_names, 8))
        return fail_with(err, PT_BAD_ARGUMENT, "PNAMES is truncated, or its count is wrong");
    if (own_names) *patch_names = own_names;
    pt_status status = add_textures(index, wad, wad_find(all, "TEXTURE2"), *patch_names, err);
    if (!status) status = add_textures(index, wad, wad_find(all, "TEXTURE1"), *patch_names, err);
    if (!status && !(add_lumps(index, wad) && add_files(index, wad))) status = fail_no_memory(err);
    return status;
}

static int by_name(const void *left, const void *right) {
    const resource *a = left, *b = right;
    if (a->name != b->name) return a->name < b->name ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static int by_name_and_rank(const void *left, const void *right) {
    const int order = by_name(left, right);
    return order ? order
                 : order_of(((const resource *)left)->rank, ((const resource *)right)->rank);
}

static void keep_highest_ranks(resource_index *index) {
    resource *entries = index->entries.items;
    const size_t count = index->entries.count;
    if (count) qsort(entries, count, sizeof *entries, by_name_and_rank);
    index->entries.count = 0;
    for (size_t i = 0; i < count; i++)
        if (i + 1 == count || by_name(&entries[i], &entries[i + 1]) != 0)
            entries[index->entries.count++] = entries[i];
}

pt_status resources_index(const wad_file *wads, size_t count, resource_index *index,
                          pt_error *err) {
    *index = (resource_index){0};
    const wad_lump *patch_names = NULL;
    for (size_t i = 0; i < count; i++) {
        const pt_status status = add_wad(index, &wads[i], &patch_names, err);
        if (status) return fail_at(err, status, "%s", wads[i].path);
    }
    keep_highest_ranks(index);
    const resource *palette = resources_find(index, RESOURCE_PATCH, wad_name_of("PLAYPAL"));
    if (!palette)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: no PLAYPAL lump, so not a game's IWAD",
                         wads[0].path);
    const pt_status status = picture_decoder_create(&palette->lump, &index->decoder, err);
    return status ? fail_at(err, status, "%s", palette->wad->path) : PT_OK;
}

const resource *resources_find(const resource_index *index, resource_kind kind, wad_name name) {
    if (!index->entries.count) return NULL;
    const resource key = {.name = name, .kind = kind};
    return bsearch(&key, index->entries.items, index->entries.count, sizeof key, by_name);
}

static pt_status blame(const resource *source, pt_status status, pt_error *err) {
    if (!status) return PT_OK;
    if (source->file) return fail_at(err, status, "%s: %s", source->wad->path, source->file);
    return fail_at(err, status, "%s: %s %s", source->wad->path,
                   source->patch_names ? "texture" : "lump", wad_name_text(source->lump.name).text);
}

// Ports let a texture borrow a sprite or a flat.
static const resource *find_patch(const resource_index *index, wad_name name) {
    static const resource_kind kinds[] = {RESOURCE_PATCH, RESOURCE_SPRITE, RESOURCE_WALL,
                                          RESOURCE_FLAT};
    for (size_t i = 0; i < sizeof kinds / sizeof kinds[0]; i++) {
        const resource *patch = resources_find(index, kinds[i], name);
        if (patch && !patch->patch_names) return patch;
    }
    return NULL;
}

static pt_status compose(resource_index *index, const resource *texture, picture *out,
                         pt_error *err) {
    const uint8_t *bytes = texture->lump.bytes, *names = texture->patch_names->bytes;
    const pt_size size = {wad_u16(bytes + TEXTURE_WIDTH), wad_u16(bytes + TEXTURE_HEIGHT)};
    pt_status status = blame(texture, picture_create(&index->decoder, size, out, err), err);
    // ZDoom gave a meaning to these spare bytes. The scales are in eighths.
    if (bytes[TEXTURE_SCALE_X]) out->scale.x = bytes[TEXTURE_SCALE_X] / 8.0;
    if (bytes[TEXTURE_SCALE_Y]) out->scale.y = bytes[TEXTURE_SCALE_Y] / 8.0;
    out->pans_in_world_units = wad_u16(bytes + TEXTURE_FLAGS) & WORLD_PANNING;
    bool whole = true;
    for (size_t at = TEXTURE_SIZE; !status && at < texture->lump.size; at += PLACEMENT_SIZE) {
        const size_t number = wad_u16(bytes + at + 4);
        if (number >= wad_u32(names)) {
            fail_with(err, PT_BAD_ARGUMENT, "names patch %zu, but PNAMES has only %u", number,
                      wad_u32(names));
            status = blame(texture, PT_BAD_ARGUMENT, err);
            break;
        }
        const resource *source = find_patch(index, wad_name_at(names + 4 + 8 * number));
        picture patch = {0};
        if (source) status = resources_decode(index, source, &patch, err);
        if (patch.image.pixels)
            picture_paste(&out->image, &patch.image, wad_i16(bytes + at), wad_i16(bytes + at + 2));
        whole &= patch.image.pixels != NULL;
        free(patch.image.pixels);
    }
    if (status || !whole) {
        free(out->image.pixels);
        out->image.pixels = NULL;
    }
    return status;
}

static pt_status decode(resource_index *index, const resource *source, const wad_lump *lump,
                        picture *out, pt_error *err) {
    const char *file = source->file ? source->file : "";
    pt_status status;
    if (image_has_signature(lump->bytes, lump->size) || path_has_extension(file, ".tga"))
        status = picture_decode_image(&index->decoder, lump, out, err);
    else if (source->kind == RESOURCE_FLAT || archive_stem_length(file, "flats/", ""))
        status = picture_decode_flat(&index->decoder, lump, out, err);
    else
        status = picture_decode_patch(&index->decoder, lump, out, err);
    // ZDoom takes these two sizes of flat to be sharper, not larger.
    const uint32_t side = out->image.width;
    if (source->kind == RESOURCE_FLAT && side == out->image.height &&
        (side == 128 || side == 256)) {
        out->scale = (map_point){side / 64.0, side / 64.0};
        out->pans_in_world_units = true;
    }
    return blame(source, status, err);
}

pt_status resources_decode(resource_index *index, const resource *source, picture *out,
                           pt_error *err) {
    *out = (picture){0};
    if (source->patch_names) return compose(index, source, out, err);
    if (!source->file) return decode(index, source, &source->lump, out, err);
    file_contents file;
    pt_status status = archive_read(source->wad->archive, source->file, &file, err);
    if (!status)
        status = decode(index, source, &(wad_lump){source->name, file.bytes, file.size}, out, err);
    free(file.bytes);
    return status;
}
