// Gives each face of the file its outline, material and light map.
#include "scenes/base/failure.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

enum {
    TEXELS_PER_LUXEL = 16,
    MAX_LUXELS = 1 << 26, // In the atlas, with their borders.
    FULL_LIGHT = 128,
};

typedef struct lighter {
    quake_import *import;
    light_atlas atlas;
    ARRAY(uint32_t) luxels; // Of the current face.
    uint64_t total_luxels;
} lighter;

// The file does not store a light map's size. It has to be worked out as the compiler did, down to
// rounding each coordinate to a float. Returns the number of luxels along one axis.
static double fit_axis(outline corners, const double to_texels[4], double to_luxels[4]) {
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < corners.count; i++) {
        const double luxel = (float)row_apply(to_texels, corners.points[i]) / TEXELS_PER_LUXEL;
        low = fmin(low, floor(luxel));
        high = fmax(high, ceil(luxel));
    }
    for (int i = 0; i < 4; i++) to_luxels[i] = to_texels[i] / TEXELS_PER_LUXEL;
    to_luxels[3] -= low;
    return high - low + 1;
}

// Quake's levels are lit for a screen with its brightness turned up. This curve does much the
// same and leaves the textures as they are.
static uint32_t brightened(uint32_t level) { return (uint32_t)sqrt(255.0 * fmin(level, 255)); }

// Adds up the maps of the face's styles, so every light is on. Returns their mean.
static double mix_styles(lighter *lamps, const quake_face *face, size_t count, size_t styles) {
    const uint8_t *maps = lamps->import->file.lighting.bytes + face->light_offset;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t level = 0;
        for (size_t style = 0; style < styles; style++) level += maps[style * count + i];
        level = brightened(level);
        lamps->luxels.items[i] = 0xff000000 | level * 0x010101;
        total += level;
    }
    return total / (double)count;
}

static pt_status light_face(lighter *lamps, uint32_t index, outline corners) {
    const quake_file *file = &lamps->import->file;
    pt_error *err = lamps->import->err;
    const quake_face *face = &file->faces[index];
    const quake_texinfo *info = &file->texinfos[face->texinfo];
    prepared_face *out = &lamps->import->faces[index];
    out->mean_light = 1;
    if (info->is_unlit || out->role != ROLE_SOLID || file->lighting.size == 0) return PT_OK;
    out->mean_light = 0;
    if (face->light_offset < 0) return PT_OK;

    pt_mapping *to_luxels = &out->light_map.mapping;
    const double width = fit_axis(corners, info->to_texels.u, to_luxels->u);
    const double height = fit_axis(corners, info->to_texels.v, to_luxels->v);
    if (width > ATLAS_MAX_PATCH_SIDE || height > ATLAS_MAX_PATCH_SIDE)
        return fail_with(err, PT_BAD_ARGUMENT, "face %u has a light map with a side over %d", index,
                         ATLAS_MAX_PATCH_SIDE);
    const size_t count = (size_t)(width * height);
    size_t styles = 0;
    while (styles < QUAKE_STYLES_PER_FACE && face->styles[styles] != QUAKE_NO_STYLE) styles++;
    if ((size_t)face->light_offset + styles * count > file->lighting.size)
        return fail_with(err, PT_BAD_ARGUMENT, "face %u has a light map that runs past its lump",
                         index);
    lamps->total_luxels += (uint64_t)((width + 2) * (height + 2));
    if (lamps->total_luxels > MAX_LUXELS)
        return fail_with(err, PT_BAD_ARGUMENT, "the light maps have over %d luxels", MAX_LUXELS);

    if (!array_reserve(&lamps->luxels, count)) return fail_no_memory(err);
    out->mean_light = (float)fmin(mix_styles(lamps, face, count, styles) / FULL_LIGHT, 1);
    out->has_light_map = true;
    out->patch = (uint32_t)lamps->atlas.patches.count;
    const pt_texture patch = {lamps->luxels.items, (uint32_t)width, (uint32_t)height};
    return light_atlas_add(&lamps->atlas, &patch) ? PT_OK : fail_no_memory(err);
}

static pt_status prepare_face(lighter *lamps, uint32_t index) {
    quake_import *import = lamps->import;
    const quake_face *face = &import->file.faces[index];
    const quake_texinfo *info = &import->file.texinfos[face->texinfo];
    const texture_look *look;
    const pt_status status = quake_look_of(import, info->texture, &look);
    if (status != PT_OK || look->role == ROLE_UNSEEN) return status;

    const outline corners = {&import->file.corners[face->corners.first], face->corners.count};
    pt_vec3 *points = arena_allocate(&import->storage, corners.count, sizeof *points);
    if (!points) return fail_no_memory(import->err);
    prepared_face *out = &import->faces[index];
    out->normal =
        vec3_scale(import->file.planes[face->plane].normal, face->side == BSP_FRONT ? 1 : -1);
    out->shape = (outline){points, outline_tidy(corners, out->normal, points)};
    if (out->shape.count == 0) return PT_OK;
    out->low = out->high = points[0];
    for (uint32_t i = 1; i < out->shape.count; i++) {
        out->low = vec3_min(out->low, points[i]);
        out->high = vec3_max(out->high, points[i]);
    }
    out->role = look->role;
    out->material = look->material;
    for (int i = 0; i < 4; i++) {
        out->mapping.u[i] = info->to_texels.u[i] / look->width;
        out->mapping.v[i] = info->to_texels.v[i] / look->height;
    }
    return light_face(lamps, index, corners);
}

pt_status quake_prepare_faces(quake_import *import) {
    import->looks =
        arena_allocate(&import->storage, import->file.texture_count, sizeof(texture_look));
    import->faces =
        arena_allocate(&import->storage, import->file.face_count, sizeof(prepared_face));
    if (!import->looks || !import->faces) return fail_no_memory(import->err);
    lighter lamps = {.import = import};
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < import->file.face_count && status == PT_OK; i++)
        status = prepare_face(&lamps, i);

    light_atlas_finish(&lamps.atlas, import->builder);
    for (uint32_t i = 0; i < import->file.face_count && status == PT_OK; i++) {
        prepared_face *face = &import->faces[i];
        if (face->has_light_map)
            face->light_map = light_atlas_map(&lamps.atlas, face->patch, &face->light_map.mapping);
    }
    light_atlas_free(&lamps.atlas);
    array_free(&lamps.luxels);
    return status;
}

pt_polygon quake_polygon(const prepared_face *face, outline shape) {
    return (pt_polygon){.points = shape.points,
                        .point_count = shape.count,
                        .mapping = &face->mapping,
                        .material = face->material,
                        .light_map = face->has_light_map ? &face->light_map : NULL,
                        .light = face->has_light_map ? 1 : face->mean_light};
}
