#include "scenes/formats/doom/materials.h"

#include "scenes/base/failure.h"
#include "scenes/base/texels.h"
#include "scenes/formats/doom/sky.h"
#include "scenes/formats/doom/udmf_tokens.h"

#include <stdio.h>

enum { PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 16, NAMES_LISTED = 8 };

struct material_slot {
    bool tried, loaded;
    uint32_t texture;
    doom_material solid, masked; // Each is added when it is first needed.
    bool has_solid, has_masked;
};

material_store materials_create(resource_index *resources, wad_name map_name, wad_lumps map,
                                scene_builder *builder, pt_error *err) {
    material_store store = {.resources = resources,
                            .builder = builder,
                            .map_name = map_name,
                            .map = map,
                            .slots = calloc(resources->entries.count + 2, sizeof(material_slot)),
                            .err = err};
    if (!store.slots) store.status = fail_no_memory(err);
    return store;
}

static void fill_slot(material_store *store, material_slot *slot, const picture *decoded) {
    const image *texels = &decoded->image;
    slot->loaded = true;
    slot->texture = scene_add_texture(store->builder,
                                      &(pt_texture){texels->pixels, texels->width, texels->height});
    slot->solid = slot->masked =
        (doom_material){.width = texels->width / decoded->scale.x,
                        .height = texels->height / decoded->scale.y,
                        .scale = decoded->scale,
                        .pans_in_world_units = decoded->pans_in_world_units,
                        .top_offset = decoded->top_offset};
}

// Ports take a flat for a wall and a texture for a floor.
static const resource *find_image(const material_store *store, resource_kind kind, wad_name name) {
    const resource *found = resources_find(store->resources, kind, name);
    if (found || kind == RESOURCE_SPRITE) return found;
    found = resources_find(store->resources, kind == RESOURCE_WALL ? RESOURCE_FLAT : RESOURCE_WALL,
                           name);
    return found ? found : resources_find(store->resources, RESOURCE_IMAGE, name);
}

static material_slot *load(material_store *store, const resource *source) {
    if (!source || store->status) return NULL;
    material_slot *slot = &store->slots[source - store->resources->entries.items];
    if (!slot->tried) {
        slot->tried = true;
        picture decoded;
        store->status = resources_decode(store->resources, source, &decoded, store->err);
        const image *texels = &decoded.image;
        if (texels->pixels && texels_bleed(texels->pixels, texels->width, texels->height))
            fill_slot(store, slot, &decoded);
        else if (texels->pixels)
            store->status = fail_no_memory(store->err);
        free(texels->pixels);
    }
    return slot->loaded ? slot : NULL;
}

static material_slot *load_placeholder(material_store *store) {
    material_slot *slot = &store->slots[store->resources->entries.count];
    if (slot->loaded) return slot;
    uint32_t texels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE];
    for (size_t y = 0; y < PLACEHOLDER_SIDE; y++)
        for (size_t x = 0; x < PLACEHOLDER_SIDE; x++)
            texels[y * PLACEHOLDER_SIDE + x] =
                (x / PLACEHOLDER_SQUARE + y / PLACEHOLDER_SQUARE) % 2 ? 0xff909090 : 0xff685878;
    fill_slot(store, slot,
              &(picture){.image = {texels, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE}, .scale = {1, 1}});
    return slot;
}

static void note_unknown(material_store *store, wad_name name) {
    if (!store->status && !array_push(&store->unknown, name))
        store->status = fail_no_memory(store->err);
}

// Walls, flats and sprites may share a name, so the material's says which it is.
static uint32_t add_material(material_store *store, const resource *source, pt_material_kind kind,
                             uint32_t texture) {
    static const char *const prefixes[] = {[RESOURCE_WALL] = "wall",
                                           [RESOURCE_FLAT] = "flat",
                                           [RESOURCE_SPRITE] = "sprite",
                                           [RESOURCE_IMAGE] = "image"};
    char name[160] = "unknown";
    if (source)
        (void)snprintf(
            name, sizeof name, "%s-%s%s", prefixes[source->kind],
            wad_name_is_path(source->name) ? source->file : wad_name_text(source->name).text,
            kind == PT_MATERIAL_MASKED && source->kind != RESOURCE_SPRITE ? "-masked" : "");
    return scene_add_material(store->builder,
                              &(pt_material){.name = name, .kind = kind, .texture = texture});
}

doom_material materials_solid(material_store *store, resource_kind kind, wad_name name) {
    const resource *source = find_image(store, kind, name);
    material_slot *slot = load(store, source);
    if (store->status) return (doom_material){.width = 1, .height = 1, .scale = {1, 1}};
    if (!slot) {
        note_unknown(store, name);
        source = NULL;
        slot = load_placeholder(store);
    }
    if (!slot->has_solid)
        slot->solid.index = add_material(store, source, PT_MATERIAL_TEXTURE, slot->texture);
    slot->has_solid = true;
    return slot->solid;
}

bool materials_masked(material_store *store, resource_kind kind, wad_name name,
                      doom_material *out) {
    const resource *source = find_image(store, kind, name);
    material_slot *slot = load(store, source);
    if (!slot) {
        if (kind != RESOURCE_SPRITE) note_unknown(store, name);
        return false;
    }
    if (!slot->has_masked)
        slot->masked.index = add_material(store, source, PT_MATERIAL_MASKED, slot->texture);
    slot->has_masked = true;
    *out = slot->masked;
    return true;
}

uint32_t materials_sky(material_store *store) {
    if (store->status) return 0;
    material_slot *slot = &store->slots[store->resources->entries.count + 1];
    if (slot->tried) return slot->solid.index;
    slot->tried = true;
    const resource *source = find_image(store, RESOURCE_WALL, sky_name_for(store->map_name));
    if (!source) source = find_image(store, RESOURCE_WALL, wad_name_of("SKY1"));
    picture decoded = {0};
    if (source) store->status = resources_decode(store->resources, source, &decoded, store->err);
    if (!decoded.image.pixels) note_unknown(store, sky_name_for(store->map_name));

    image strip = sky_paint(&decoded.image);
    if (strip.pixels)
        fill_slot(store, slot, &(picture){.image = strip, .scale = {1, 1}});
    else if (!store->status)
        store->status = fail_no_memory(store->err);
    free(strip.pixels);
    free(decoded.image.pixels);
    return slot->solid.index = scene_add_material(
               store->builder,
               &(pt_material){.name = "sky", .kind = PT_MATERIAL_SKY, .texture = slot->texture});
}

static int alphabetically(const void *left, const void *right) {
    const uint64_t a = __builtin_bswap64(*(const wad_name *)left);
    const uint64_t b = __builtin_bswap64(*(const wad_name *)right);
    return (a > b) - (a < b);
}

// Of a path only a hash is kept, so it is looked up again in the map's text.
static udmf_token spelling_of(const material_store *store, wad_name name) {
    udmf_token token = {.text = "\"\""};
    const wad_lump *text = wad_find(store->map, "TEXTMAP");
    if (text && wad_name_is_path(name)) {
        udmf_scanner scanner = udmf_scan(text->bytes, text->size);
        while (!udmf_next(&scanner, &token, NULL) && token.kind != UDMF_END)
            if (token.kind == UDMF_STRING && wad_name_of_path(token.text) == name) break;
    } else if (name) {
        (void)snprintf(token.text, sizeof token.text, "%s", wad_name_text(name).text);
    }
    return token;
}

static void warn_of_unknown(material_store *store) {
    wad_name *names = store->unknown.items;
    qsort(names, store->unknown.count, sizeof *names, alphabetically);
    char list[NAMES_LISTED * (sizeof ", " + UDMF_MAX_TEXT)] = "";
    size_t count = 0, length = 0;
    for (size_t i = 0; i < store->unknown.count; i++) {
        if (i && names[i] == names[i - 1]) continue;
        if (count++ < NAMES_LISTED)
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s", i ? ", " : "",
                                       spelling_of(store, names[i]).text);
    }
    scene_warn(store->builder,
               "%zu unknown texture%s drawn as a placeholder (%s%s); give the map's game with "
               "--iwad and its resources with --file",
               count, count == 1 ? " is" : "s are", list, count > NAMES_LISTED ? ", ..." : "");
}

pt_status materials_finish(material_store *store) {
    if (!store->status && store->unknown.count) warn_of_unknown(store);
    array_free(&store->unknown);
    free(store->slots);
    store->slots = NULL;
    return store->status;
}
