// Turns the textures of a file into materials, as they are first used.
#include "scenes/base/failure.h"
#include "scenes/base/texels.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

#include <strings.h>

enum { SKY_SIDE = 256, PLACEHOLDER_SIDE = 64, CLEAR_IN_SKY = 0, CLEAR_IN_FENCE = 255 };

static bool starts_with(const char *name, const char *prefix) {
    return strncasecmp(name, prefix, strlen(prefix)) == 0;
}

static texture_role role_of(const quake_texture *texture) {
    static const char *const helpers[] = {"trigger", "clip", "skip", "hint", "hintskip", "origin"};
    const char *name = texture->name;
    for (size_t i = 0; i < sizeof helpers / sizeof *helpers; i++)
        if (strcasecmp(name, helpers[i]) == 0) return ROLE_UNSEEN;
    if (starts_with(name, "sky")) return ROLE_SKY;
    if (name[0] != '*') return ROLE_SOLID;
    const bool opaque =
        starts_with(name, "*lava") || starts_with(name, "*slime") || starts_with(name, "*tele");
    return opaque && !strcasestr(name, "skip") ? ROLE_LIQUID : ROLE_UNSEEN;
}

// Takes over `texels`, which is NULL if memory has run out.
static pt_status add_material(quake_import *import, pt_material material, uint32_t *texels,
                              pt_size size, uint32_t *index) {
    if (!texels) return fail_no_memory(import->err);
    material.texture =
        scene_add_texture(import->builder, &(pt_texture){texels, size.width, size.height});
    free(texels);
    *index = scene_add_material(import->builder, &material);
    return PT_OK;
}

typedef struct sky_layers {
    const quake_texture *texture; // Clouds with holes on the left, what is behind on the right.
    const uint32_t *palette;
} sky_layers;

// The game lays its sky over a dome that is flattened to a third of its height.
static uint32_t sky_color(pt_vec3 direction, const void *context) {
    const sky_layers *sky = context;
    direction.z *= 3;
    const pt_vec3 repeats = vec3_scale(vec3_normalize(direction), 6 * 63 / 128.0);
    const uint32_t width = sky->texture->width / 2, height = sky->texture->height;
    const uint32_t x = (uint32_t)((repeats.x + 3) * width) % width;
    const uint32_t y = (uint32_t)((repeats.y + 3) * height) % height;
    const uint8_t *front = &sky->texture->indices[y * sky->texture->width + x];
    return sky->palette[*front == CLEAR_IN_SKY ? front[width] : *front];
}

// A level has one sky, whatever its faces say.
static pt_status add_sky(quake_import *import, const quake_texture *texture,
                         texture_material *entry) {
    pt_status status = PT_OK;
    if (!import->has_sky)
        status = add_material(
            import, (pt_material){.name = texture->name, .kind = PT_MATERIAL_SKY},
            texels_paint_sky(SKY_SIDE, sky_color, &(sky_layers){texture, import->palette}),
            (pt_size){SKY_SQUARES * SKY_SIDE, SKY_SIDE}, &import->sky_material);
    import->has_sky = true;
    entry->material = import->sky_material;
    return status;
}

static pt_status add_picture(quake_import *import, const quake_texture *texture,
                             texture_material *entry) {
    const bool masked = texture->name[0] == '{';
    const size_t count = (size_t)texture->width * texture->height;
    uint32_t *texels = malloc(count * sizeof *texels);
    if (!texels) return fail_no_memory(import->err);
    for (size_t i = 0; i < count; i++) {
        const uint8_t index = texture->indices[i];
        texels[i] = masked && index == CLEAR_IN_FENCE ? 0 : import->palette[index];
    }
    if (masked && !texels_bleed(texels, texture->width, texture->height)) {
        free(texels);
        return fail_no_memory(import->err);
    }
    entry->is_masked = masked;
    entry->width = texture->width;
    entry->height = texture->height;
    const pt_material material = {.name = texture->name,
                                  .kind = masked ? PT_MATERIAL_MASKED : PT_MATERIAL_TEXTURE};
    return add_material(import, material, texels, (pt_size){texture->width, texture->height},
                        &entry->material);
}

static void use_placeholder(quake_import *import, texture_material *entry) {
    if (!import->has_placeholder) {
        uint32_t texels[PLACEHOLDER_SIDE * PLACEHOLDER_SIDE];
        for (uint32_t i = 0; i < PLACEHOLDER_SIDE * PLACEHOLDER_SIDE; i++)
            texels[i] = (i / 16 + i / PLACEHOLDER_SIDE / 16) % 2 ? 0xff909090 : 0xff606060;
        const pt_texture texture = {texels, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE};
        const pt_material material = {.name = "missing",
                                      .kind = PT_MATERIAL_TEXTURE,
                                      .texture = scene_add_texture(import->builder, &texture)};
        import->placeholder_material = scene_add_material(import->builder, &material);
        import->has_placeholder = true;
        scene_warn(import->builder, "some textures are not in the file; they are drawn as checks");
    }
    entry->material = import->placeholder_material;
}

pt_status quake_material_of(quake_import *import, uint32_t texture, const texture_material **out) {
    texture_material *entry = &import->materials[texture];
    *out = entry;
    if (entry->is_added) return PT_OK;
    const quake_texture *source = &import->file.textures[texture];
    *entry = (texture_material){.role = role_of(source),
                                .width = PLACEHOLDER_SIDE,
                                .height = PLACEHOLDER_SIDE,
                                .is_added = true};
    if (entry->role == ROLE_UNSEEN) return PT_OK;
    if (entry->role == ROLE_SKY && source->indices && source->width >= 2)
        return add_sky(import, source, entry);
    if (source->indices) return add_picture(import, source, entry);
    use_placeholder(import, entry);
    return PT_OK;
}
