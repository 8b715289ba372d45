#include "scenes/builder/soup.h"

#include "scenes/base/failure.h"
#include "scenes/model/storage.h"
#include "scenes/vector.h"

#include <string.h>

// From the soup to the box of background, in lengths of the soup's diagonal.
static const double BOX_MARGIN = 16;

static bool in_range(pt_vec3 point) {
    return fabs(point.x) <= PT_MAX_COORDINATE && fabs(point.y) <= PT_MAX_COORDINATE &&
           fabs(point.z) <= PT_MAX_COORDINATE;
}

static const char *fault_of(const scene_storage *storage, const pt_polygon *polygon) {
    if (polygon->point_count < 3 || !polygon->points) return "has fewer than 3 points";
    if (polygon->point_count > PT_MAX_POINTS_PER_POLYGON) return "has more than 1024 points";
    if (polygon->kind != PT_WALL) return "is a portal or mirror, as only faces can be";
    if (polygon->material >= storage->materials.count) return "has a material that does not exist";
    if (storage->materials.items[polygon->material].kind == PT_MATERIAL_SKY)
        return "has a sky material, which only walls can have";
    for (uint32_t i = 0; i < polygon->point_count; i++)
        if (!in_range(polygon->points[i]))
            return "has a coordinate that is not a number between -1e12 and 1e12";
    return NULL;
}

static pt_status measure_soup(scene_storage *storage, pt_error *err) {
    scene_soup *soup = &storage->soup;
    soup->low = (pt_vec3){INFINITY, INFINITY, INFINITY};
    soup->high = vec3_scale(soup->low, -1);
    for (size_t i = 0; i < storage->polygons.count; i++) {
        const pt_polygon *polygon = &storage->polygons.items[i];
        const char *fault = fault_of(storage, polygon);
        if (fault) return fail_with(err, PT_BAD_ARGUMENT, "polygon %zu %s", i, fault);
        for (uint32_t j = 0; j < polygon->point_count; j++) {
            soup->low = vec3_min(soup->low, polygon->points[j]);
            soup->high = vec3_max(soup->high, polygon->points[j]);
        }
    }
    return PT_OK;
}

static void enclose(partition_request *request, pt_vec3 point, double margin) {
    if (!in_range(point)) return; // Such a camera is refused later, with its frame's number.
    const pt_vec3 ones = {1, 1, 1}, limit = vec3_scale(ones, PT_MAX_COORDINATE);
    request->low = vec3_min(request->low, vec3_add_scaled(point, ones, -margin));
    request->high = vec3_max(request->high, vec3_add_scaled(point, ones, margin));
    request->low = vec3_max(request->low, vec3_scale(limit, -1));
    request->high = vec3_min(request->high, limit);
}

static void choose_box(const scene_storage *storage, const soup_options *options,
                       partition_request *request) {
    const scene_soup *soup = &storage->soup;
    const double diagonal = vec3_distance(soup->low, soup->high);
    const double size = fmax(diagonal > 1e-30 ? diagonal : 1, 1e-6 * vec3_length(soup->low));
    const double margin = BOX_MARGIN * size;
    request->low = request->high = soup->low;
    enclose(request, soup->low, margin);
    enclose(request, soup->high, margin);
    for (size_t i = 0; i < storage->frames.count; i++)
        enclose(request, storage->frames.items[i].camera.position, margin / 2);
    if (options->has_eye) enclose(request, options->eye, margin / 2);
    // A far camera must not make the box a needle.
    enclose(request, soup->low, vec3_distance(request->low, request->high) / 1024);
}

static bool keep_points(scene_storage *storage, const partition *cut) {
    for (pt_polygon *face = cut->faces.items; face < cut->faces.items + cut->faces.count; face++) {
        face->points = arena_copy(&storage->bulk, face->points, face->point_count, sizeof(pt_vec3));
        if (!face->points) return false;
    }
    return true;
}

// Leaves a gap for the faces, then sorts the soup by home, with the walls' polygons last.
static bool arrange(scene_storage *storage, const partition *cut, const partition *box) {
    const uint32_t count = (uint32_t)storage->polygons.count, faces = (uint32_t)cut->faces.count;
    const size_t total = faces + count + box->faces.count;
    pt_polygon *polygons = calloc(total, sizeof *polygons);
    if (!polygons || !array_reserve(&storage->cells, cut->cells.count)) {
        free(polygons);
        return false;
    }
    pt_cell *cells = storage->cells.items;
    storage->cells.count = cut->cells.count;
    for (size_t i = 0; i < cut->cells.count; i++)
        cells[i] = (pt_cell){.faces = cut->cells.items[i]};
    for (uint32_t i = 0; i < count; i++)
        if (cut->homes[i] != PARTITION_WALL) cells[cut->homes[i]].details.count++;
    pt_range walls = {faces, 0};
    for (size_t i = 0; i < cut->cells.count; i++) {
        const uint32_t details = cells[i].details.count;
        cells[i].details = (pt_range){walls.first, 0};
        walls.first += details;
    }
    for (uint32_t i = 0; i < count; i++) {
        pt_range *run = cut->homes[i] == PARTITION_WALL ? &walls : &cells[cut->homes[i]].details;
        polygons[run->first + run->count++] = storage->polygons.items[i];
    }
    cells->details.first -= cut->remainder_count; // They come just before the first cell's own.
    cells->details.count += cut->remainder_count;
    memcpy(polygons, cut->faces.items, faces * sizeof *polygons);
    memcpy(polygons + faces + count, box->faces.items, box->faces.count * sizeof *polygons);

    array_free(&storage->polygons);
    storage->polygons.items = polygons;
    storage->polygons.count = walls.first;
    storage->polygons.capacity = total;
    storage->soup.polygons = polygons + faces;
    storage->soup.count = count;
    storage->uncut_cell =
        (pt_cell){.faces = {faces + count, (uint32_t)box->faces.count}, .details = {faces, count}};
    return true;
}

pt_status soup_make_cells(scene_storage *storage, const soup_options *options, uint32_t background,
                          pt_error *err) {
    pt_status status = measure_soup(storage, err);
    if (status) return status;
    storage->no_detail_bias = true; // Or the picture would depend on which polygons become walls.
    partition_request request = {.materials = storage->materials.items, .background = background};
    choose_box(storage, options, &request);
    partition box, cut = {0};
    status = partition_soup(&request, &box, err);

    request.polygons = storage->polygons.items;
    request.polygon_count = (uint32_t)storage->polygons.count;
    request.max_cells = options->max_cells;
    request.progress = options->progress;
    if (!status) status = partition_soup(&request, &cut, err);
    if (!status &&
        !(keep_points(storage, &cut) && keep_points(storage, &box) && arrange(storage, &cut, &box)))
        status = fail_no_memory(err);
    partition_free(&box);
    partition_free(&cut);
    return status;
}
