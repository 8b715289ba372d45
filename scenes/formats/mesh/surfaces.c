#include "scenes/formats/mesh/surfaces.h"

#include "scenes/base/names.h"
#include "scenes/base/random.h"
#include "scenes/base/texels.h"

#include <stdio.h>
#include <string.h>

enum { PLACEHOLDER_SIDE = 16, OPAQUE_FROM = 128 };

typedef struct baked_texture {
    uint32_t texture, width, height;
    bool has_holes, is_all_holes;
} baked_texture;

typedef struct surface_maker {
    const decoded_image *images;
    scene_builder *builder;
    ARRAY(baked_texture) baked;
    name_map baked_of_recipe; // So that materials which differ in nothing else share a texture.
} surface_maker;

// ---- Wrap modes ----

// A wrap mode matters only to coordinates that leave the image, and most never do.
static void find_wrap_modes(const mesh_model *model, mesh_surface *surfaces) {
    const double slack = 1e-3;
    for (size_t i = 0; i < model->parts.count; i++) {
        const model_part *part = model->parts.items[i];
        const model_material *material = model->materials.items[part->material];
        const float *uvs = part_arrays_of(part).uvs;
        for (int axis = 0; uvs && axis < 2; axis++) {
            wrap_mode *wrap = &surfaces[part->material].wrap[axis];
            for (size_t k = 0; k < part->vertex_count && *wrap != material->wrap[axis]; k++) {
                const double value = surface_uv(material, axis, uvs + 2 * k);
                if (value < -slack || value > 1 + slack) *wrap = material->wrap[axis];
            }
        }
    }
}

// Clamping needs the mirror image too, or filtering would mix in the opposite edge.
static bool add_mirror_images(image *picture, bool across, bool down) {
    if (!across && !down) return true;
    image_shrink_to(picture, PT_MAX_TEXTURE_SIDE >> across, PT_MAX_TEXTURE_SIDE >> down);
    const uint32_t width = picture->width << across, height = picture->height << down;
    uint32_t *pixels = malloc(sizeof *pixels * width * height);
    for (size_t y = 0; pixels && y < height; y++) {
        const uint32_t *row =
            picture->pixels + (y < picture->height ? y : height - 1 - y) * picture->width;
        for (size_t x = 0; x < width; x++)
            pixels[y * width + x] = row[x < picture->width ? x : width - 1 - x];
    }
    free(picture->pixels);
    *picture = (image){pixels, width, height};
    return pixels != NULL;
}

// ---- Texels ----

static const image *decoded(const surface_maker *maker, uint32_t index) {
    return index != MODEL_NO_IMAGE && maker->images[index].picture.pixels
               ? &maker->images[index].picture
               : NULL;
}

static size_t area_of(const image *picture) { return (size_t)picture->width * picture->height; }

static size_t count_holes(const image *picture) {
    size_t holes = 0;
    for (size_t i = 0; i < area_of(picture); i++) holes += picture->pixels[i] >> 24 < OPAQUE_FROM;
    return holes;
}

// Light squares, in a pale colour for each material so that surfaces can be told apart.
static void paint_placeholder(image *picture, uint32_t tint) {
    const uint32_t light = 0xffc0c0c0 | tint, dark = light - 0x282828;
    for (uint32_t y = 0; y < picture->height; y++)
        for (uint32_t x = 0; x < picture->width; x++)
            picture->pixels[y * picture->width + x] =
                (2 * x / picture->width ^ 2 * y / picture->height) ? dark : light;
}

// An opacity image gives its alpha if it uses that, and otherwise its grey.
static void take_alpha(image *picture, const image *opacity) {
    const int shift = count_holes(opacity) ? 24 : 8;
    for (size_t y = 0; y < picture->height; y++) {
        const uint32_t *row =
            opacity->pixels + y * opacity->height / picture->height * opacity->width;
        for (size_t x = 0; x < picture->width; x++) {
            uint32_t *texel = &picture->pixels[y * picture->width + x];
            *texel = (*texel & 0xffffff) | row[x * opacity->width / picture->width] >> shift << 24;
        }
    }
}

// Moves alpha so that the material's cutoff falls at the engine's.
static uint32_t cut_alpha(const model_material *material, uint32_t alpha) {
    const double over = alpha / 255.0 * material->color[3] - material->cutoff;
    const uint32_t moved =
        channel_byte(0.5 + over / (over < 0 ? 2 * material->cutoff : 2 - 2 * material->cutoff));
    if (over < 0) return moved < OPAQUE_FROM ? moved : OPAQUE_FROM - 1;
    return moved < OPAQUE_FROM ? OPAQUE_FROM : moved;
}

static void apply_factors(image *picture, const model_material *material, bool ignores_alpha) {
    uint32_t tables[4][256]; // Blue, green, red, alpha.
    for (uint32_t value = 0; value < 256; value++) {
        for (int channel = 0; channel < 3; channel++)
            tables[channel][value] = channel_byte(value / 255.0 * material->color[2 - channel])
                                     << 8 * channel;
        tables[3][value] =
            (material->alpha == ALPHA_IGNORED ? 255
                                              : cut_alpha(material, ignores_alpha ? 255 : value))
            << 24;
    }
    for (uint32_t *texel = picture->pixels, *end = texel + area_of(picture); texel < end; texel++)
        *texel = tables[0][*texel & 255] | tables[1][*texel >> 8 & 255] |
                 tables[2][*texel >> 16 & 255] | tables[3][*texel >> 24];
}

// `tint` is 0 unless the image is to be a placeholder.
static bool bake(surface_maker *maker, const model_material *material, const mesh_surface *surface,
                 uint32_t tint, baked_texture *out) {
    const image *color = decoded(maker, material->image),
                *opacity = decoded(maker, material->opacity_image);
    image picture = color     ? *color
                    : opacity ? *opacity
                              : (image){NULL, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE};
    const size_t size = area_of(&picture) * sizeof(uint32_t);
    picture.pixels = malloc(size);
    if (!picture.pixels) return false;
    if (color)
        memcpy(picture.pixels, color->pixels, size);
    else if (tint)
        paint_placeholder(&picture, tint);
    else
        memset(picture.pixels, 0xff, size);
    if (opacity) take_alpha(&picture, opacity);
    apply_factors(&picture, material,
                  material->alpha == ALPHA_CUT_IF_USED && !opacity &&
                      count_holes(&picture) == area_of(&picture));

    const size_t holes = count_holes(&picture);
    *out = (baked_texture){.has_holes = holes > 0, .is_all_holes = holes == area_of(&picture)};
    const bool is_made = out->is_all_holes ||
                         (add_mirror_images(&picture, surface->wrap[0] != WRAP_REPEAT,
                                            surface->wrap[1] != WRAP_REPEAT) &&
                          (!holes || texels_bleed(picture.pixels, picture.width, picture.height)));
    out->width = picture.width;
    out->height = picture.height;
    if (is_made && !out->is_all_holes)
        out->texture = scene_add_texture(
            maker->builder, &(pt_texture){picture.pixels, picture.width, picture.height});
    free(picture.pixels);
    return is_made;
}

// ---- Materials ----

static uint32_t placeholder_tint(const char *name) {
    uint64_t hash = 0;
    for (const char *c = name; *c; c++) hash = random_mix(hash + (uint8_t)*c);
    return (hash & 0x3f3f3f) | 1;
}

// NULL if out of memory.
static const baked_texture *find_or_bake(surface_maker *maker, const model_material *material,
                                         const mesh_surface *surface, uint32_t tint) {
    char recipe[256];
    const float *color = material->color;
    (void)snprintf(recipe, sizeof recipe, "%u %u %u %a %a %a %a %a %d %d %d", material->image,
                   material->opacity_image, tint, color[0], color[1], color[2], color[3],
                   material->cutoff, (int)material->alpha, surface->wrap[0] != WRAP_REPEAT,
                   surface->wrap[1] != WRAP_REPEAT);
    uint32_t index = (uint32_t)maker->baked.count;
    baked_texture baked;
    const bool is_there =
        name_map_get(&maker->baked_of_recipe, recipe, &index) ||
        (bake(maker, material, surface, tint, &baked) && array_push(&maker->baked, baked) &&
         name_map_set(&maker->baked_of_recipe, recipe, index));
    return is_there ? &maker->baked.items[index] : NULL;
}

static bool add_surface(surface_maker *maker, const model_material *material, mesh_surface *out) {
    out->is_invisible = material->alpha != ALPHA_IGNORED && material->color[3] < material->cutoff;
    if (out->is_invisible) return true;
    const float *color = material->color;
    pt_material made = {.name = material->name[0] ? material->name : NULL,
                        .color = channel_byte(color[0]) << 16 | channel_byte(color[1]) << 8 |
                                 channel_byte(color[2])};
    const bool wants_image = material->lacks_image || material->image != MODEL_NO_IMAGE;
    out->is_textured = wants_image || decoded(maker, material->opacity_image);
    if (out->is_textured) {
        const bool is_placeholder = wants_image && !decoded(maker, material->image);
        const baked_texture *baked = find_or_bake(
            maker, material, out, is_placeholder ? placeholder_tint(material->name) : 0);
        if (!baked) return false;
        out->is_invisible = baked->is_all_holes;
        out->half_texel[0] = (out->wrap[0] == WRAP_REPEAT ? 0.5 : 1) / baked->width;
        out->half_texel[1] = (out->wrap[1] == WRAP_REPEAT ? 0.5 : 1) / baked->height;
        made.kind = baked->has_holes ? PT_MATERIAL_MASKED : PT_MATERIAL_TEXTURE;
        made.texture = baked->texture;
    }
    if (!out->is_invisible) out->material = scene_add_material(maker->builder, &made);
    return true;
}

bool surfaces_add(const mesh_model *model, const decoded_image *images, scene_builder *builder,
                  mesh_surface *out) {
    find_wrap_modes(model, out);
    surface_maker maker = {.images = images, .builder = builder};
    bool succeeded = true;
    for (size_t i = 0; i < model->materials.count && succeeded && !scene_builder_failed(builder);
         i++)
        succeeded = add_surface(&maker, model->materials.items[i], &out[i]);
    array_free(&maker.baked);
    name_map_free(&maker.baked_of_recipe);
    return succeeded;
}
