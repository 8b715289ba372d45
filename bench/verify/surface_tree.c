#include "bench/verify/surface_tree.h"

#include "bench/geometry/embree.h"
#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/vector.h"

static const double PADDING = 0x1p-19;  // Of the world's radius: 32 times a float's rounding.
static const float OVERSHOOT = 1.0001F; // Lets a ray reach whatever ties with its hit.

typedef enum layer_kind { FIXED_SOLIDS, MOVING_SOLIDS, OPENINGS, LAYER_COUNT } layer_kind;

typedef struct layer {
    const surface_tree *owner;
    ARRAY(uint32_t) ids;
    RTCScene boxes; // NULL if there are no ids.
} layer;

struct surface_tree {
    const pt_world_desc *desc;
    const surface_set *surfaces;
    const cell_table *cells;
    pt_vec3 middle;
    double radius;
    RTCDevice device;
    layer layers[LAYER_COUNT];
};

typedef struct query {
    embree_context context;
    ray_search *search;
    float starts[BLOCK_PIXELS]; // The depth of each ray's origin.
} query;

static bounding_box box_of_surface(const surface_tree *owner, uint32_t id) {
    if (id >= owner->desc->polygon_count) { // A sprite's box holds it however it turns.
        const pt_sprite *sprite = &owner->desc->sprites[id - owner->desc->polygon_count];
        const double half = sprite->width / 2;
        return (bounding_box){vec3_sub(sprite->position, (pt_vec3){half, half, 0}),
                              vec3_add(sprite->position, (pt_vec3){half, half, sprite->height})};
    }
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    const uint32_t count = surface_at(owner->surfaces, id, (pt_vec3){0}, points).point_count;
    return polygon_bounds((convex_polygon){points, count});
}

// No ray leaves the world, so what sticks out of it is cut off before it can overflow a float.
static float box_side(const surface_tree *owner, double from_middle, double outward) {
    const double limit = 2 * owner->radius;
    return (float)(fmax(-limit, fmin(limit, from_middle)) + outward * PADDING * owner->radius);
}

static void report_box(const struct RTCBoundsFunctionArguments *arguments) {
    const layer *source = arguments->geometryUserPtr;
    const surface_tree *owner = source->owner;
    const uint32_t id = source->ids.items[arguments->primID];
    const bounding_box around = box_of_surface(owner, id);
    const double crack = cell_table_crack_limit(owner->cells, id);
    const pt_vec3 cracks = {crack, crack, crack};
    const pt_vec3 low = vec3_sub(vec3_sub(around.low, owner->middle), cracks);
    const pt_vec3 high = vec3_add(vec3_sub(around.high, owner->middle), cracks);
    *arguments->bounds_o = (struct RTCBounds){
        .lower_x = box_side(owner, low.x, -1),
        .lower_y = box_side(owner, low.y, -1),
        .lower_z = box_side(owner, low.z, -1),
        .upper_x = box_side(owner, high.x, 1),
        .upper_y = box_side(owner, high.y, 1),
        .upper_z = box_side(owner, high.z, 1),
    };
}

static float ray_length(const query *asked, uint32_t ray) {
    return OVERSHOOT / (float)asked->search->inverse_depth[ray] - asked->starts[ray];
}

static void report_candidate(const struct RTCIntersectFunctionNArguments *arguments) {
    const layer *source = arguments->geometryUserPtr;
    query *asked = (query *)arguments->context;
    const uint32_t id = source->ids.items[arguments->primID], count = arguments->N;
    if (!asked->search->visit(asked->search->visitor, id) && count == BLOCK_PIXELS) return;
    // Each field is an array. Embree may have split the packet, so a ray carries its number.
    char *rays = (char *)arguments->rayhit;
    float *lengths = (float *)(rays + count * offsetof(struct RTCRay, tfar));
    const unsigned *numbers = (const unsigned *)(rays + count * offsetof(struct RTCRay, id));
    for (uint32_t i = 0; i < count; i++)
        if (arguments->valid[i]) lengths[i] = ray_length(asked, numbers[i]);
}

static pt_status build_layer(surface_tree *owner, layer_kind kind, pt_error *err) {
    layer *built = &owner->layers[kind];
    if (built->ids.count == 0) return PT_OK;
    if (built->boxes) rtcReleaseScene(built->boxes);
    built->owner = owner;
    built->boxes = rtcNewScene(owner->device);
    RTCGeometry geometry = rtcNewGeometry(owner->device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, (unsigned)built->ids.count);
    rtcSetGeometryUserData(geometry, built);
    rtcSetGeometryBoundsFunction(geometry, report_box, NULL);
    rtcSetGeometryIntersectFunction(geometry, report_candidate);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(built->boxes, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(built->boxes);
    return embree_status(owner->device, err);
}

static bool list_run(surface_tree *owner, layer_kind solids, pt_range run) {
    const pt_world_desc *desc = owner->desc;
    for (uint32_t id = run.first; id < run.first + run.count; id++) {
        const pt_polygon *polygon = id < desc->polygon_count ? &desc->polygons[id] : NULL;
        const bool is_opening = polygon && polygon->kind != PT_WALL;
        const bool is_solid = !polygon || polygon->kind != PT_PORTAL || polygon->teleport;
        if (is_opening && !array_push(&owner->layers[OPENINGS].ids, id)) return false;
        if (is_solid && !array_push(&owner->layers[solids].ids, id)) return false;
    }
    return true;
}

static bool list_surfaces(surface_tree *owner) {
    const pt_world_desc *desc = owner->desc;
    bool listed =
        list_run(owner, FIXED_SOLIDS, (pt_range){desc->polygon_count, desc->sprite_count});
    for (uint32_t i = 0; listed && i < desc->cell_count; i++)
        listed = list_run(owner, FIXED_SOLIDS, desc->cells[i].faces) &&
                 list_run(owner, FIXED_SOLIDS, desc->cells[i].details);
    for (uint32_t i = 0; listed && i < desc->object_count; i++)
        listed = list_run(owner, MOVING_SOLIDS, desc->objects[i].polygons);
    return listed;
}

static void measure_world(surface_tree *owner) {
    bounding_box world = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t cell = 0; cell < owner->desc->cell_count; cell++) {
        const bounding_box around = cell_bounds(owner->desc, cell);
        world = (bounding_box){vec3_min(world.low, around.low), vec3_max(world.high, around.high)};
    }
    owner->middle = vec3_lerp(world.low, world.high, 0.5);
    owner->radius = vec3_distance(world.low, world.high) / 2;
}

pt_status surface_tree_create(const pt_world_desc *desc, const surface_set *surfaces,
                              const cell_table *cells, surface_tree **out, pt_error *err) {
    surface_tree *boxes = *out = malloc(sizeof *boxes);
    if (!boxes) return fail_no_memory(err);
    *boxes = (surface_tree){.desc = desc, .surfaces = surfaces, .cells = cells};
    measure_world(boxes);
    // With one thread, Embree starts no pool that could disturb a timed run.
    pt_status status =
        list_surfaces(boxes) ? embree_open(1, &boxes->device, err) : fail_no_memory(err);
    for (layer_kind kind = 0; status == PT_OK && kind < LAYER_COUNT; kind++)
        status = build_layer(boxes, kind, err);
    if (status == PT_OK) return PT_OK;
    surface_tree_destroy(boxes);
    *out = NULL;
    return status;
}

void surface_tree_destroy(surface_tree *boxes) {
    if (!boxes) return;
    for (layer_kind kind = 0; kind < LAYER_COUNT; kind++) {
        if (boxes->layers[kind].boxes) rtcReleaseScene(boxes->layers[kind].boxes);
        array_free(&boxes->layers[kind].ids);
    }
    if (boxes->device) rtcReleaseDevice(boxes->device);
    free(boxes);
}

pt_status surface_tree_follow_objects(surface_tree *boxes, pt_error *err) {
    return build_layer(boxes, MOVING_SOLIDS, err);
}

// A packet of Embree's misses boxes if a direction has a part that is negative but next to zero.
static float direction_part(double part) { return fabs(part) < 1e-12 ? 0 : (float)part; }

void surface_tree_search_block(const surface_tree *boxes, ray_search *search, uint32_t pixels) {
    const pinhole *viewer = &search->from->pinhole;
    const pt_vec3 eye = vec3_sub(viewer->eye, boxes->middle);
    const pt_vec3 first = pinhole_ray(viewer, search->first.x, search->first.y);
    const pt_vec3 right = vec3_scale(viewer->right, 1 / viewer->focal_length);
    const pt_vec3 down = vec3_scale(viewer->down, 1 / viewer->focal_length);
    double entry[BLOCK_PIXELS];
    linear_over_block(&search->from->entry_inverse_depth, search->first, entry);

    query asked;
    asked.search = search;
    struct RTCRayHit16 packet;
    struct RTCRay16 *rays = &packet.ray;
    _Alignas(64) int valid[BLOCK_PIXELS];
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        const screen_point step = pixel_of_block((screen_point){0, 0}, i);
        const pt_vec3 ray = vec3_add_scaled(vec3_add_scaled(first, right, step.x), down, step.y);
        const double start = 1 / entry[i];
        const pt_vec3 origin = vec3_add_scaled(eye, ray, start);
        asked.starts[i] = (float)start;
        rays->org_x[i] = (float)origin.x;
        rays->org_y[i] = (float)origin.y;
        rays->org_z[i] = (float)origin.z;
        rays->dir_x[i] = direction_part(ray.x);
        rays->dir_y[i] = direction_part(ray.y);
        rays->dir_z[i] = direction_part(ray.z);
    }
    for (uint32_t i = 0; i < BLOCK_PIXELS; i++) {
        valid[i] = pixels >> i & 1 ? -1 : 0;
        rays->tnear[i] = rays->time[i] = 0;
        rays->mask[i] = UINT32_MAX;
        rays->id[i] = i;
        rays->flags[i] = 0;
        packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    }
    for (layer_kind kind = FIXED_SOLIDS; kind <= MOVING_SOLIDS; kind++) {
        if (!boxes->layers[kind].boxes) continue;
        for (uint32_t i = 0; i < BLOCK_PIXELS; i++) rays->tfar[i] = ray_length(&asked, i);
        embree_trace_packet(boxes->layers[kind].boxes, valid, &packet, &asked.context);
    }
}

double ray_start(const ray_search *search) {
    const double inverse_depth = linear_at(&search->from->entry_inverse_depth, search->first);
    // An entry that is seen edge-on may not meet the ray at all.
    return inverse_depth > 1 / (4 * PT_MAX_COORDINATE) ? 1 / inverse_depth : 0;
}

static void search_layer(const surface_tree *boxes, layer_kind kind, ray_search *search) {
    if (!boxes->layers[kind].boxes) return;
    const pinhole *viewer = &search->from->pinhole;
    const double start = ray_start(search);
    const pt_vec3 ray = pinhole_ray(viewer, search->first.x, search->first.y);
    const pt_vec3 origin = vec3_add_scaled(vec3_sub(viewer->eye, boxes->middle), ray, start);
    query asked = {.search = search, .starts = {(float)start}};
    struct RTCRayHit single = {
        .ray = {.org_x = (float)origin.x,
                .org_y = (float)origin.y,
                .org_z = (float)origin.z,
                .dir_x = direction_part(ray.x),
                .dir_y = direction_part(ray.y),
                .dir_z = direction_part(ray.z),
                .tfar = ray_length(&asked, 0),
                .mask = UINT32_MAX},
        .hit = {.geomID = RTC_INVALID_GEOMETRY_ID},
    };
    embree_trace_ray(boxes->layers[kind].boxes, &single, &asked.context);
}

void surface_tree_search_ray(const surface_tree *boxes, ray_search *search) {
    search_layer(boxes, FIXED_SOLIDS, search);
    search_layer(boxes, MOVING_SOLIDS, search);
}

void surface_tree_search_openings(const surface_tree *boxes, ray_search *search) {
    search_layer(boxes, OPENINGS, search);
}
