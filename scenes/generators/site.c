#include "scenes/generators/site.h"

#include "scenes/base/failure.h"

#include <inttypes.h>
#include <stdlib.h>

random_source site_random(const site *place, topic about, uint64_t index) {
    return random_seeded(random_mix((uint64_t)place->seed << 8 | about) + index);
}

pt_status site_check_size(uint64_t polygon_count, pt_error *err) {
    if (polygon_count <= PT_MAX_POLYGONS) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "these parameters make up to %" PRIu64 " polygons; the limit is %d",
                     polygon_count, PT_MAX_POLYGONS);
}

void site_add_cells(site *place, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) scene_add_cell(place->builder, NULL);
}

static void add_as_triangles(site *place, const pt_polygon *polygon) {
    for (uint32_t i = 2; i < polygon->point_count; i++) {
        const pt_vec3 points[3] = {polygon->points[0], polygon->points[i - 1], polygon->points[i]};
        pt_polygon triangle = *polygon;
        triangle.points = points;
        triangle.point_count = 3;
        scene_add_soup_polygon(place->builder, &triangle);
    }
}

void site_add_polygon(site *place, owner list, pt_polygon *polygon) {
    if (place->filter && !place->filter(place->filter_context, polygon)) return;
    switch (list.kind) {
    case OWNER_FACES: scene_add_face(place->builder, list.index, polygon); break;
    case OWNER_DETAILS: scene_add_detail(place->builder, list.index, polygon); break;
    case OWNER_SOUP: add_as_triangles(place, polygon); break;
    case OWNER_OBJECT: scene_add_object_polygon(place->builder, list.index, polygon); break;
    }
}

uint32_t site_material(site *place, surface which) {
    if (place->painted[which]) return place->materials[which];
    place->painted[which] = true;
    if (!place->clouds) place->clouds = clouds_create();
    uint32_t *texels = place->clouds ? surface_paint(which, place->clouds) : NULL;
    if (!texels) {
        place->out_of_memory = true;
        return 0;
    }
    const surface_info *info = surface_describe(which);
    const uint32_t texture =
        scene_add_texture(place->builder, &(pt_texture){texels, info->width, info->height});
    free(texels);
    const pt_material material = {.name = info->name, .kind = info->kind, .texture = texture};
    return place->materials[which] = scene_add_material(place->builder, &material);
}

void site_start_tour(site *place, double x, double y) {
    scene_hint_tour(place->builder, &(scene_tour_hints){.seed = place->seed,
                                                        .has_start = true,
                                                        .start = {x, y, EYE_HEIGHT},
                                                        .eye_height = EYE_HEIGHT});
}

static pt_mapping mapping_along(pt_vec3 origin, pt_vec3 u, pt_vec3 v) {
    return (pt_mapping){{u.x, u.y, u.z, 0 - vec3_dot(u, origin)},
                        {v.x, v.y, v.z, 0 - vec3_dot(v, origin)}};
}

pt_mapping mapping_tiled(surface which, pt_vec3 right, pt_vec3 down) {
    const surface_info *info = surface_describe(which);
    return mapping_along((pt_vec3){0, 0, 0},
                         vec3_scale(right, (double)TEXELS_PER_METRE / info->width),
                         vec3_scale(down, (double)TEXELS_PER_METRE / info->height));
}

pt_mapping mapping_fitted(const pt_vec3 corners[4]) {
    const pt_vec3 right = vec3_sub(corners[2], corners[3]), down = vec3_sub(corners[0], corners[3]);
    return mapping_along(corners[3], vec3_scale(right, 1 / vec3_dot(right, right)),
                         vec3_scale(down, 1 / vec3_dot(down, down)));
}

float light_facing(pt_vec3 normal) {
    return (float)(0.87 + 0.04 * normal.x + 0.09 * normal.y + 0.08 * normal.z);
}
