#include "scenes/tours/probe.h"

#include <float.h>
#include <stdlib.h>

enum { MAX_CELLS_PER_RAY = 1024 };

typedef struct object_box {
    pt_vec3 low, high;
} object_box;

static object_box box_of(const pt_world_desc *desc, const pt_object *object) {
    object_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < object->polygons.count; i++) {
        const pt_polygon *polygon = &desc->polygons[object->polygons.first + i];
        for (uint32_t k = 0; k < polygon->point_count; k++) {
            const pt_vec3 point = transform_point(&object->placement, polygon->points[k]);
            box = (object_box){vec3_min(box.low, point), vec3_max(box.high, point)};
        }
    }
    return box;
}

static int compare_by_x(const void *left, const void *right) {
    const pt_sprite *a = left, *b = right;
    return (a->position.x > b->position.x) - (a->position.x < b->position.x);
}

bool probe_create(ray_probe *out, const pt_world_desc *desc, const pt_world *world) {
    *out = (ray_probe){.desc = desc,
                       .world = world,
                       .shapes = calloc(desc->cell_count, sizeof(cell_shape)),

                       .objects = calloc(desc->object_count + 1, sizeof(object_box)),
                       .sprites = calloc(desc->sprite_count + 1, sizeof(pt_sprite))};
    if (!out->shapes || !out->objects || !out->sprites) return false;
    for (uint32_t i = 0; i < desc->object_count; i++)
        out->objects[i] = box_of(desc, &desc->objects[i]);
    for (uint32_t i = 0; i < desc->sprite_count; i++) {
        out->sprites[i] = desc->sprites[i];
        out->widest_sprite = fmax(out->widest_sprite, desc->sprites[i].width);
    }
    qsort(out->sprites, desc->sprite_count, sizeof(pt_sprite), compare_by_x);
    return true;
}

void probe_free(ray_probe *probe) {
    free(probe->shapes);
    free(probe->objects);
    free(probe->sprites);
}

const cell_shape *probe_cell(ray_probe *probe, uint32_t cell) {
    cell_shape *shape = &probe->shapes[cell];
    if (shape->radius > 0) return shape;
    const pt_range range = probe->desc->cells[cell].faces;
    const pt_polygon *faces = &probe->desc->polygons[range.first];

    // By area, or a finely divided wall would pull the centre towards itself.
    const pt_vec3 origin = faces[0].points[0];
    pt_vec3 moment = {0};
    double total_area = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const pt_vec3 area = polygon_area_vector(faces[i].points, faces[i].point_count);
        const pt_vec3 middle = polygon_mean_point(faces[i].points, faces[i].point_count);
        moment = vec3_add_scaled(moment, vec3_sub(middle, origin), vec3_length(area));
        total_area += vec3_length(area);
    }
    shape->centre = vec3_add_scaled(origin, moment, 1 / total_area);
    shape->radius = sqrt(total_area / 12);
    return shape;
}

bool probe_is_open(const ray_probe *probe, const pt_polygon *face) {
    if (face->teleport) return false;
    return face->kind == PT_PORTAL ||
           (face->kind == PT_DOOR && probe->desc->doors[face->door].open);
}

double probe_advance(ray_probe *probe, cell_point *at, pt_vec3 direction, double limit) {
    const pt_ray ray = {.origin = at->point,
                        .direction = direction,
                        .max_distance = fmax(limit, DBL_MIN),
                        .flags = PT_RAY_FACES_ONLY | PT_RAY_NO_HOLES,
                        .limits = &(pt_limits){.depth = MAX_CELLS_PER_RAY},
                        .cell = &at->cell};
    pt_hit hit;
    if (pt_world_cast_ray(probe->world, &ray, &hit, NULL)) return 0;
    const double distance = fmin(hit.distance, limit);
    at->cell = hit.cell;
    at->point = vec3_add_scaled(at->point, direction, distance);
    return distance;
}

static void narrow_to_slab(double low, double high, double speed, double span[2]) {
    if (speed == 0) {
        if (low > 0 || high < 0) span[1] = -INFINITY;
        return;
    }
    span[0] = fmax(span[0], (speed > 0 ? low : high) / speed);
    span[1] = fmin(span[1], (speed > 0 ? high : low) / speed);
}

double probe_view_distance(ray_probe *probe, cell_point from, pt_vec3 direction) {
    cell_point end = from;
    double distance = probe_advance(probe, &end, direction, INFINITY);
    for (uint32_t i = 0; i < probe->desc->object_count; i++) {
        const pt_vec3 low = vec3_sub(probe->objects[i].low, from.point);
        const pt_vec3 high = vec3_sub(probe->objects[i].high, from.point);
        double span[2] = {-INFINITY, distance};
        narrow_to_slab(low.x, high.x, direction.x, span);
        narrow_to_slab(low.y, high.y, direction.y, span);
        narrow_to_slab(low.z, high.z, direction.z, span);
        if (span[0] > 0 && span[0] <= span[1]) distance = span[0];
    }
    return distance;
}

bool probe_can_reach(ray_probe *probe, cell_point from, pt_vec3 to) {
    const pt_vec3 line = vec3_sub(to, from.point);
    const double length = vec3_length(line);
    return length == 0 || probe_advance(probe, &from, vec3_normalize(line), length) >= length;
}

static bool is_near_sprite(const ray_probe *probe, pt_vec3 point) {
    const uint32_t count = probe->desc->sprite_count;
    uint32_t first = 0;
    for (uint32_t end = count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (probe->sprites[middle].position.x < point.x - probe->widest_sprite)
            first = middle + 1;
        else
            end = middle;
    }
    for (uint32_t i = first;
         i < count && probe->sprites[i].position.x <= point.x + probe->widest_sprite; i++) {
        const pt_sprite *sprite = &probe->sprites[i];
        const pt_vec3 offset = vec3_sub(point, sprite->position);
        if (offset.z >= 0 && offset.z <= sprite->height &&
            offset.x * offset.x + offset.y * offset.y < sprite->width * sprite->width)
            return true;
    }
    return false;
}

bool probe_is_in_object(const ray_probe *probe, pt_vec3 point) {
    if (is_near_sprite(probe, point)) return true;
    for (uint32_t i = 0; i < probe->desc->object_count; i++) {
        const pt_vec3 nearest =
            vec3_max(probe->objects[i].low, vec3_min(point, probe->objects[i].high));
        if (probe->desc->objects[i].polygons.count && vec3_distance(nearest, point) == 0)
            return true;
    }
    return false;
}
