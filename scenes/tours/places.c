#include "scenes/tours/places.h"

enum { RAYS_PER_PLACE = 12, SAMPLES_PER_KIND = MAX_PLACES / 2 };

static void sample_cell(const reachable_region *region, random_source *random, uint32_t cell,
                        places *out) {
    const pt_world_desc *desc = region->probe->desc;
    const pt_range faces = desc->cells[cell].faces;
    const pt_polygon *face = &desc->polygons[faces.first + random_below(random, faces.count)];
    const pt_vec3 corner = face->points[random_below(random, face->point_count)];
    const pt_vec3 centre = probe_cell(region->probe, cell)->centre;
    place found = {.at = {vec3_lerp(centre, corner, random_between(random, 0.15, 0.7)), cell},
                   .order = out->count};
    if (region_stand(region, &found.at) != CLEARANCE_FREE && out->count > 0) return;
    for (int i = 0; i < RAYS_PER_PLACE; i++) {
        const double yaw = 7 + 360.0 * i / RAYS_PER_PLACE;
        const pt_vec3 direction = {cos_degrees(yaw), sin_degrees(yaw), 0};
        found.openness += probe_view_distance(region->probe, found.at, direction) / RAYS_PER_PLACE;
    }
    out->ranked[out->count++] = found;
}

static double weight_of(const reachable_region *region, uint32_t index) {
    const double radius = probe_cell(region->probe, region->cells[index])->radius;
    return radius * radius;
}

static int compare_places(const void *left, const void *right) {
    const place *a = left, *b = right;
    if (a->openness != b->openness) return a->openness > b->openness ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

// Sampling by cell finds the intricate parts, and sampling by size the wide ones.
void places_find(const reachable_region *region, random_source *random, places *out) {
    out->count = 0;
    for (int i = 0; i < SAMPLES_PER_KIND; i++)
        sample_cell(region, random, region->cells[random_below(random, region->cell_count)], out);

    double total = 0;
    for (uint32_t i = 0; i < region->cell_count; i++) total += weight_of(region, i);
    double passed = weight_of(region, 0);
    for (uint32_t i = 0, index = 0; i < SAMPLES_PER_KIND; i++) {
        while (passed < total * (i + 0.5) / SAMPLES_PER_KIND && index + 1 < region->cell_count)
            passed += weight_of(region, ++index);
        sample_cell(region, random, region->cells[index], out);
    }

    // The first sample is kept unchecked, for a world in which nobody can stand anywhere.
    if (out->count > 1) out->ranked[0] = out->ranked[--out->count];
    qsort(out->ranked, out->count, sizeof(place), compare_places);
}
