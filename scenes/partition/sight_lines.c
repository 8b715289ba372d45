#include "scenes/partition/sight_lines.h"

#include "scenes/base/parallel.h"
#include "scenes/base/random.h"
#include "scenes/partition/box_tree.h"
#include "scenes/partition/costs.h"

enum { MIN_EYES = 1024, MAX_EYES = 32768, OCCLUDERS_PER_EYE = 16, PROBES_PER_EYE = 4 };
enum { DETAIL_LINES = 12, VIEW_RAYS = 4, MAX_CROSSINGS = 8, MAX_TARGETS = 65536 };
enum { HUGE_OCCLUDERS = 8, WALLS_PER_ROOM_SIDE = 24 };
enum { VIEW_REACH = 4 }; // In diagonals of the soup.
enum { EYES_PER_BATCH = 128 };

static const double NEARLY = 1 - 1e-4;

typedef struct sampler {
    const occluder_set *set;
    sight_lines *out;
    random_source random;
    box_tree occluders;
    box_tree targets; // Middles of a sample of the soup's polygons.
} sampler;

// ---- Rays ----

typedef struct hit {
    double at;
    const occluder *on;
    bool shows;
} hit;

typedef struct ray_cast {
    const occluder_set *set;
    box_ray ray;
    double min_area;
    bool hits_backs;
    uint32_t wanted, count;
    hit hits[MAX_CROSSINGS + 1]; // The nearest first.
} ray_cast;

static bool holds_point(convex_polygon shape, pt_vec3 normal, pt_vec3 point) {
    for (uint32_t i = 0, before = shape.count - 1; i < shape.count; before = i++) {
        const pt_vec3 edge = vec3_sub(shape.points[i], shape.points[before]);
        if (vec3_dot(vec3_cross(edge, vec3_sub(point, shape.points[i])), normal) < 0) return false;
    }
    return true;
}

static void try_occluder(void *context, uint32_t id) {
    ray_cast *cast = context;
    const occluder *one = &cast->set->occluders.items[id];
    const bsp_plane *plane = &cast->set->planes.items[one->plane];
    const double height = height_above(plane, cast->ray.from);
    const double descent = -vec3_dot(plane->normal, cast->ray.way);
    const bool shows = one->shows[height > 0 ? BSP_FRONT : BSP_BACK];
    if (height * descent <= 0 || !(shows || cast->hits_backs) || one->area < cast->min_area) return;
    const double at = height / descent;
    if (at > cast->ray.reach || !holds_point(occluder_shape(cast->set, one), plane->normal,
                                             vec3_add_scaled(cast->ray.from, cast->ray.way, at)))
        return;
    uint32_t place = cast->count;
    for (; place > 0 && cast->hits[place - 1].at > at; place--)
        cast->hits[place] = cast->hits[place - 1];
    cast->hits[place] = (hit){at, one, shows};
    cast->count += cast->count < cast->wanted;
    if (cast->count == cast->wanted) cast->ray.reach = cast->hits[cast->count - 1].at;
}

static bool build_trees(sampler *from, const partition_request *soup) {
    const occluder_set *set = from->set;
    const pt_vec3 margin = {set->rounding, set->rounding, set->rounding};
    for (uint32_t i = 0; i < set->occluders.count; i++) {
        const bounding_box box = polygon_bounds(occluder_shape(set, &set->occluders.items[i]));
        const box_item item = {{vec3_sub(box.low, margin), vec3_add(box.high, margin)}, i};
        if (!array_push(&from->occluders.items, item)) return false;
    }
    const uint32_t stride = 1 + soup->polygon_count / MAX_TARGETS;
    for (uint32_t i = 0; i + stride <= soup->polygon_count; i += stride) {
        const pt_polygon *polygon = &soup->polygons[i + random_below(&from->random, stride)];
        const pt_vec3 middle = polygon_mean_point(polygon->points, polygon->point_count);
        if (!array_push(&from->targets.items, (box_item){{middle, middle}, 0})) return false;
    }
    return box_tree_build(&from->occluders) && box_tree_build(&from->targets);
}

// ---- Eyes. A ray that leaves one surface squarely and meets another spans a room. ----

typedef struct probe {
    pt_vec3 eye;
    double span; // 0 if it found no room.
} probe;

static probe probe_from(sampler *from, const occluder *start) {
    const convex_polygon shape = occluder_shape(from->set, start);
    const uint32_t corner = random_below(&from->random, shape.count);
    const pt_vec3 on_edge = vec3_lerp(
        shape.points[corner], shape.points[(corner + 1) % shape.count], random_unit(&from->random));
    const pt_vec3 point = vec3_lerp(polygon_mean_point(shape.points, shape.count), on_edge,
                                    sqrt(random_unit(&from->random)));
    const bool behind =
        !start->shows[BSP_FRONT] || (start->shows[BSP_BACK] && random_below(&from->random, 2));
    const pt_vec3 way = vec3_scale(from->set->planes.items[start->plane].normal, behind ? -1 : 1);
    ray_cast cast = {.set = from->set,
                     .ray = {vec3_add_scaled(point, way, 4 * from->set->rounding), way, INFINITY},
                     .hits_backs = true,
                     .wanted = 2};
    box_tree_search(&from->occluders, &cast.ray, try_occluder, &cast);
    // The back of a polygon is the inside of a solid, unless a front lies on it.
    const hit *hits = cast.hits;
    const bool is_doubled = cast.count == 2 && hits[0].on->plane == hits[1].on->plane;
    if (!cast.count || !(hits[0].shows || (is_doubled && hits[1].shows))) return (probe){point, 0};
    const double share = random_between(&from->random, 0.1, 0.9);
    return (probe){vec3_add_scaled(point, way, hits[0].at * share), hits[0].at};
}

// A ground plane must not take all the probes.
static double largest_ordinary_area(const occluder_set *set) {
    double largest[HUGE_OCCLUDERS + 1] = {0};
    for (size_t i = 0; i < set->occluders.count; i++) {
        size_t place = HUGE_OCCLUDERS;
        for (; place > 0 && largest[place - 1] < set->occluders.items[i].area; place--)
            largest[place] = largest[place - 1];
        largest[place] = set->occluders.items[i].area;
    }
    return largest[set->occluders.count >= HUGE_OCCLUDERS ? HUGE_OCCLUDERS - 1 : 0];
}

static int compare_spans(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// Spreads the probes evenly over the occluders' area. Returns how many found a room.
static size_t send_probes(sampler *from, probe *probes, size_t wanted) {
    const occluder_set *set = from->set;
    const double cap = largest_ordinary_area(set);
    double total = 0, due = 0.5;
    for (size_t i = 0; i < set->occluders.count; i++)
        total += fmin(set->occluders.items[i].area, cap);
    size_t count = 0, sent = 0;
    for (size_t i = 0; i < set->occluders.count; i++) {
        due += fmin(set->occluders.items[i].area, cap) / total * (double)wanted;
        for (; (double)(sent + 1) <= due && sent < wanted; sent++) {
            probes[count] = probe_from(from, &set->occluders.items[i]);
            count += probes[count].span > 0;
        }
    }
    return count;
}

// Eyes are even over the volume of rooms, so a narrow gap gets few. A hall counts as a room.
static bool choose_eyes(sampler *from, const probe *probes, size_t count, size_t wanted) {
    double *spans = calloc(count, sizeof *spans);
    if (!spans) return false;
    for (size_t i = 0; i < count; i++) spans[i] = probes[i].span;
    qsort(spans, count, sizeof *spans, compare_spans);
    const double room = spans[count * 4 / 5], side = room / WALLS_PER_ROOM_SIDE;
    free(spans);
    from->out->room_size = room;
    from->out->min_wall_area = side * side;
    double total = 0, due = 0.5;
    for (size_t i = 0; i < count; i++) total += fmin(probes[i].span, room);
    for (size_t i = 0; i < count; i++) {
        due += fmin(probes[i].span, room) / total * (double)wanted;
        while ((double)(from->out->eyes.count + 1) <= due)
            if (!array_push(&from->out->eyes, probes[i].eye)) return false;
    }
    return true;
}

static bool place_eyes(sampler *from) {
    const size_t scaled = MIN_EYES + from->set->occluders.count / OCCLUDERS_PER_EYE;
    const size_t wanted = scaled < MAX_EYES ? scaled : MAX_EYES;
    probe *probes = calloc(wanted * PROBES_PER_EYE, sizeof *probes);
    if (!probes) return false;
    const size_t count = send_probes(from, probes, wanted * PROBES_PER_EYE);
    const bool fits = !count || choose_eyes(from, probes, count, wanted);
    free(probes);
    return fits;
}

// ---- Lines ----

static double appeal_of(const box_node *node, pt_vec3 eye, double floor) {
    const pt_vec3 away = vec3_sub(vec3_lerp(node->bounds.low, node->bounds.high, 0.5), eye);
    const pt_vec3 size = vec3_sub(node->bounds.high, node->bounds.low);
    const double squared = vec3_dot(away, away) + vec3_dot(size, size) / 8 + floor;
    return node->items.count / (squared * sqrt(squared));
}

// Picks near targets more often, since the last splits only hide those. Each doubling of the
// distance gets about as many. *stands_for is the inverse of the chance of the pick.
static pt_vec3 pick_target(sampler *from, pt_vec3 eye, double *stands_for) {
    const box_node *nodes = from->targets.nodes.items, *node = nodes;
    const double floor = from->out->room_size * from->out->room_size;
    *stands_for = 1;
    while (node->second) {
        const double first = appeal_of(node + 1, eye, floor);
        const double share = first / (first + appeal_of(&nodes[node->second], eye, floor));
        const bool takes_first = random_unit(&from->random) < share;
        *stands_for /= takes_first ? share : 1 - share;
        node = takes_first ? node + 1 : &nodes[node->second];
    }
    *stands_for *= node->items.count;
    const uint32_t item = node->items.first + random_below(&from->random, node->items.count);
    return from->targets.items.items[item].bounds.low;
}

static ray_cast aim(const sampler *from, box_ray ray) {
    return (ray_cast){.set = from->set,
                      .ray = ray,
                      .min_area = from->out->min_wall_area,
                      .wanted = MAX_CROSSINGS};
}

// Adds the cast's ray as far as `reach`.
static bool add_line(sampler *from, uint32_t eye, const ray_cast *cast, double reach, double cost) {
    sight_lines *out = from->out;
    sight_line line = {vec3_add_scaled(cast->ray.from, cast->ray.way, reach),
                       eye,
                       (float)(cost / (double)out->eyes.count),
                       0,
                       {(uint32_t)out->crossings.count, 0}};
    for (const hit *met = cast->hits; met < cast->hits + cast->count && met->at < reach; met++) {
        if (!array_push(&out->crossings, (crossing){(float)(met->at / reach), met->on->plane}))
            return false;
        line.crossings.count++;
    }
    return array_push(&out->lines, line);
}

// Portals are visited whether or not anything is behind them, so this line runs on into the open.
static bool add_view_line(sampler *from, uint32_t eye, const ray_cast *cast) {
    sight_lines *out = from->out;
    const bounding_box *all = &from->occluders.nodes.items->bounds;
    const double reach = cast->count == MAX_CROSSINGS
                             ? cast->hits[MAX_CROSSINGS - 1].at / NEARLY
                             : VIEW_REACH * vec3_distance(all->low, all->high);
    if (!add_line(from, eye, cast, reach, 0)) return false;
    out->lines.items[out->lines.count - 1].view_share = 1 / (float)(VIEW_RAYS * out->eyes.count);
    return true;
}

static pt_vec3 random_direction(random_source *random) {
    const double z = random_between(random, -1, 1), turn = random_between(random, 0, 360);
    return (pt_vec3){sqrt(1 - z * z) * cos_degrees(turn), sqrt(1 - z * z) * sin_degrees(turn), z};
}

// The rays of one eye: first those to details, then those in any direction.
typedef struct eye_rays {
    ray_cast casts[DETAIL_LINES + VIEW_RAYS];
    double targets[DETAIL_LINES]; // That each stands for.
} eye_rays;

typedef struct ray_batch {
    const box_tree *occluders;
    eye_rays *eyes;
} ray_batch;

static void aim_rays(sampler *from, pt_vec3 start, eye_rays *out) {
    for (int i = 0; i < DETAIL_LINES; i++) {
        const pt_vec3 way = vec3_sub(pick_target(from, start, &out->targets[i]), start);
        out->casts[i] = aim(from, (box_ray){start, way, NEARLY});
    }
    for (int i = DETAIL_LINES; i < DETAIL_LINES + VIEW_RAYS; i++)
        out->casts[i] = aim(from, (box_ray){start, random_direction(&from->random), INFINITY});
}

static void cast_rays(void *context, size_t eye) {
    const ray_batch *batch = context;
    ray_cast *casts = batch->eyes[eye].casts;
    for (ray_cast *cast = casts; cast < casts + DETAIL_LINES + VIEW_RAYS; cast++)
        box_tree_search(batch->occluders, &cast->ray, try_occluder, cast);
}

static bool add_lines(sampler *from, uint32_t eye, const eye_rays *rays,
                      double polygons_per_target) {
    for (int i = 0; i < DETAIL_LINES; i++)
        if (!add_line(from, eye, &rays->casts[i], NEARLY,
                      DETAIL_COST * rays->targets[i] * polygons_per_target / DETAIL_LINES))
            return false;
    // A line ends just behind each layer that a ray meets, so that its own wall counts too.
    for (int i = 0; i < VIEW_RAYS; i++) {
        const ray_cast *cast = &rays->casts[DETAIL_LINES + i];
        if (!add_view_line(from, eye, cast)) return false;
        for (uint32_t layer = 0; layer < cast->count && layer < 3; layer++)
            if (!add_line(from, eye, cast, cast->hits[layer].at / NEARLY,
                          LAYER_COST / VIEW_RAYS / (1U << layer)))
                return false;
    }
    return true;
}

// Only the casting is shared among threads, so the lines do not depend on their number.
static bool add_all_lines(sampler *from, double polygons_per_target) {
    const size_t eye_count = from->out->eyes.count;
    ray_batch batch = {&from->occluders, calloc(EYES_PER_BATCH, sizeof *batch.eyes)};
    bool fits = batch.eyes;
    for (uint32_t first = 0; fits && first < eye_count; first += EYES_PER_BATCH) {
        const size_t count =
            eye_count - first < EYES_PER_BATCH ? eye_count - first : EYES_PER_BATCH;
        for (size_t i = 0; i < count; i++)
            aim_rays(from, from->out->eyes.items[first + i], &batch.eyes[i]);
        parallel_for(count, cast_rays, &batch);
        for (uint32_t i = 0; fits && i < count; i++)
            fits = add_lines(from, first + i, &batch.eyes[i], polygons_per_target);
    }
    free(batch.eyes);
    return fits;
}

static bool is_all_walls(const partition_request *soup, const occluder_set *set, double min_area) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < soup->polygon_count; i++)
        others += set->of_polygon[i] == NO_OCCLUDER ||
                  set->occluders.items[set->of_polygon[i]].area < min_area;
    return others <= soup->polygon_count / 32;
}

bool sight_lines_sample(const partition_request *soup, const occluder_set *set, sight_lines *out) {
    *out = (sight_lines){0};
    sampler from = {.set = set, .out = out, .random = random_seeded(1)};
    const bool fits = build_trees(&from, soup) && place_eyes(&from) &&
                      add_all_lines(&from, soup->polygon_count / (double)from.targets.items.count);
    out->is_all_walls = out->eyes.count && is_all_walls(soup, set, out->min_wall_area);
    box_tree_free(&from.occluders);
    box_tree_free(&from.targets);
    return fits;
}

void sight_lines_free(sight_lines *sample) {
    array_free(&sample->eyes);
    array_free(&sample->lines);
    array_free(&sample->crossings);
}
