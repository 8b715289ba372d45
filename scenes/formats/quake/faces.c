// Gives each face of the file its shape, material and light map.
#include "scenes/base/failure.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

enum {
    TEXELS_PER_LUXEL = 16,
    MAX_LUXELS = 1 << 26, // In the atlas, with their borders.
    FULL_LIGHT = 128,
};

typedef struct light_map_builder {
    quake_import *import;
    light_atlas atlas;
    ARRAY(uint32_t) luxels; // Of the current face.
    uint64_t total_luxels;
} light_map_builder;

// The file does not store a light map's size. It has to be worked out as the compiler did, down to
// rounding each coordinate to a float. Returns the number of luxels along one axis.
static double fit_axis(convex_polygon corners, const double to_texels[4], double to_luxels[4]) {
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
static double mix_styles(light_map_builder *lights, const quake_face *face, size_t count,
                         size_t styles) {
    const uint8_t *maps = lights->import->file.lighting.bytes + face->light_offset;
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t level = 0;
        for (size_t style = 0; style < styles; style++) level += maps[style * count + i];
        level = brightened(level);
        lights->luxels.items[i] = 0xff000000 | level * 0x010101;
        total += level;
    }
    return total / (double)count;
}

static pt_status light_face(light_map_builder *lights, uint32_t index, convex_polygon corners) {
    const quake_file *file = &lights->import->file;
    pt_error *err = lights->import->err;
    const quake_face *face = &file->faces[index];
    const quake_texinfo *info = &file->texinfos[face->texinfo];
    prepared_face *out = &lights->import->faces[index];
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
    lights->total_luxels += (uint64_t)((width + 2) * (height + 2));
    if (lights->total_luxels > MAX_LUXELS)
        return fail_with(err, PT_BAD_ARGUMENT, "the light maps have over %d luxels", MAX_LUXELS);

    if (!array_reserve(&lights->luxels, count)) return fail_no_memory(err);
    out->mean_light = (float)fmin(mix_styles(lights, face, count, styles) / FULL_LIGHT, 1);
    out->has_light_map = true;
    out->patch = (uint32_t)lights->atlas.patches.count;
    const pt_texture patch = {lights->luxels.items, (uint32_t)width, (uint32_t)height};
    return light_atlas_add(&lights->atlas, &patch) ? PT_OK : fail_no_memory(err);
}

static pt_status prepare_face(light_map_builder *lights, uint32_t index) {
    quake_import *import = lights->import;
    const quake_face *face = &import->file.faces[index];
    const quake_texinfo *info = &import->file.texinfos[face->texinfo];
    const texture_material *entry;
    const pt_status status = quake_material_of(import, info->texture, &entry);
    if (status != PT_OK || entry->role == ROLE_UNSEEN) return status;

    const convex_polygon corners = {&import->file.corners[face->corners.first],
                                    face->corners.count};
    pt_vec3 *points = arena_allocate(&import->storage, corners.count, sizeof *points);
    if (!points) return fail_no_memory(import->err);
    prepared_face *out = &import->faces[index];
    out->normal =
        vec3_scale(import->file.planes[face->plane].normal, face->side == BSP_FRONT ? 1 : -1);
    out->shape =
        (convex_polygon){points, polygon_simplify(corners, out->normal, QUAKE_EPSILON / 2, points)};
    if (out->shape.count == 0) return PT_OK;
    out->bounds = polygon_bounds(out->shape);
    out->role = entry->role;
    out->is_masked = entry->is_masked;
    out->material = entry->material;
    for (int i = 0; i < 4; i++) {
        out->mapping.u[i] = info->to_texels.u[i] / entry->width;
        out->mapping.v[i] = info->to_texels.v[i] / entry->height;
    }
    return light_face(lights, index, corners);
}

pt_status quake_prepare_faces(quake_import *import) {
    import->materials =
        arena_allocate(&import->storage, import->file.texture_count, sizeof(texture_material));
    import->faces =
        arena_allocate(&import->storage, import->file.face_count, sizeof(prepared_face));
    if (!import->materials || !import->faces) return fail_no_memory(import->err);
    light_map_builder lights = {.import = import};
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < import->file.face_count && status == PT_OK; i++)
        status = prepare_face(&lights, i);

    light_atlas_finish(&lights.atlas, import->builder);
    for (uint32_t i = 0; i < import->file.face_count && status == PT_OK; i++) {
        prepared_face *face = &import->faces[i];
        if (face->has_light_map)
            face->light_map = light_atlas_map(&lights.atlas, face->patch, &face->light_map.mapping);
    }
    light_atlas_free(&lights.atlas);
    array_free(&lights.luxels);
    return status;
}

polygon_stencil quake_stencil(const prepared_face *face) {
    return (polygon_stencil){face->shape, face->normal, QUAKE_EPSILON};
}

pt_polygon quake_polygon(const prepared_face *face, convex_polygon shape) {
    return (pt_polygon){.points = shape.points,
                        .point_count = shape.count,
                        .mapping = &face->mapping,
                        .material = face->material,
                        .light_map = face->has_light_map ? &face->light_map : NULL,
                        .light = face->has_light_map ? 1 : face->mean_light};
}
