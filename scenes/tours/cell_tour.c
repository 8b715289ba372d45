#include "scenes/tours/cell_tour.h"

#include "scenes/tours/places.h"
#include "scenes/tours/view.h"

#include <string.h>

enum {
    MAX_GOALS = 15,
    LOOK_AHEAD = 192, // Points of a route.
    STRIDE = 12,      // The longest step that is taken by choice, in eye heights.
};

typedef struct cell_tour {
    reachable_region region;
    random_source random;
    cell_point steps[TOUR_FRAMES];
    uint32_t count;
} cell_tour;

static cell_point last_step(const cell_tour *tour) { return tour->steps[tour->count - 1]; }

// But for rounding.
static bool is_at(const cell_tour *tour, pt_vec3 point) {
    return vec3_distance(last_step(tour).point, point) <= 1e-6 * tour->region.eye_height;
}

// By turns a cramped place, a wide one and any, preferring those that lead away from all so far
// and, more weakly, those that are far.
static cell_point choose_goal(cell_tour *tour, const places *known, uint32_t turn) {
    const uint32_t fifth = (known->count + 4) / 5;
    const uint32_t first = turn % 3 == 0 ? known->count - fifth : 0;
    const uint32_t end = turn % 3 == 1 ? fifth : known->count;
    uint32_t best = first;
    double best_score = 0;
    for (uint32_t i = first; i < end; i++) {
        const pt_vec3 point = known->ranked[i].at.point;
        double novelty = INFINITY;
        for (uint32_t k = 0; k < tour->count; k++)
            novelty = fmin(novelty, vec3_distance(point, tour->steps[k].point));
        if (novelty == 0) continue;
        const double score = novelty * sqrt(sqrt(novelty)) /
                             vec3_distance(point, last_step(tour).point) *
                             random_between(&tour->random, 0.6, 1);
        if (score <= best_score) continue;
        best = i;
        best_score = score;
    }
    return known->ranked[best].at;
}

typedef struct route_step {
    cell_point at;
    size_t index; // Of the route's point that it stands for.
    clearance clearance;
} route_step;

// False if neither the route's point nor the point at eye height under it is in sight.
static bool try_step(const cell_tour *tour, const route *way, size_t index, route_step *out) {
    cell_point at = way->items[index];
    // An opening lies in the plane of a wall or a floor, which would be seen edge on from there.
    const bool is_opening = index % 2 == 1 && index + 1 < way->count;
    if (is_opening) at.point = vec3_lerp(at.point, way->items[index + 1].point, 0.03);
    *out = (route_step){.at = at, .index = index};
    out->clearance = region_stand(&tour->region, &out->at);
    if (is_opening && out->clearance == CLEARANCE_FREE) out->clearance = CLEARANCE_NEAR_WALL;
    if (probe_can_reach(tour->region.probe, last_step(tour), out->at.point)) return true;
    *out = (route_step){at, index,
                        probe_is_in_object(tour->region.probe, at.point) ? CLEARANCE_IN_OBJECT
                                                                         : CLEARANCE_OFF_FLOOR};
    return probe_can_reach(tour->region.probe, last_step(tour), at.point);
}

// One straight step, as far along the route as it can go with the best clearance that is in sight.
// Before a ledge, that may mean leaving the floor.
static route_step next_step(const cell_tour *tour, const route *way, size_t next) {
    const pt_vec3 from = last_step(tour).point;
    const size_t end = way->count - next < LOOK_AHEAD ? way->count : next + LOOK_AHEAD;
    const double stride = tour->region.eye_height > 0 ? STRIDE * tour->region.eye_height : INFINITY;
    // If nothing is in sight, it gets back onto the route, where the next point is.
    const bool is_aside = next > 0 && !is_at(tour, way->items[next - 1].point);
    route_step best = {way->items[next - is_aside], next - is_aside, CLEARANCE_IN_OBJECT};
    for (size_t i = next; i < end; i++) {
        if (best.clearance == CLEARANCE_FREE && vec3_distance(from, way->items[i].point) > stride)
            break;
        route_step tried;
        if (try_step(tour, way, i, &tried) && tried.clearance >= best.clearance) best = tried;
    }
    return best;
}

static bool visit_places(cell_tour *tour, const places *known) {
    tour->steps[tour->count++] = known->ranked[0].at;
    route way = {0};
    bool has_memory = true;
    for (uint32_t turn = 0; has_memory && turn < MAX_GOALS && tour->count < TOUR_FRAMES; turn++) {
        const cell_point goal = choose_goal(tour, known, turn);
        has_memory = region_route(&tour->region, last_step(tour).cell, goal, &way);
        for (size_t next = 0; next < way.count && tour->count < TOUR_FRAMES;) {
            const route_step step = next_step(tour, &way, next);
            if (!is_at(tour, step.at.point)) tour->steps[tour->count++] = step.at;
            next = step.index + 1;
        }
    }
    array_free(&way);
    return has_memory;
}

// A small world is seen in few steps. Halving the longest ones fills the tour.
static void fill_up(cell_tour *tour) {
    if (tour->count == 1) tour->steps[tour->count++] = tour->steps[0];
    for (; tour->count < TOUR_FRAMES; tour->count++) {
        uint32_t longest = 0;
        pt_vec3 line = {0};
        for (uint32_t i = 0; i + 1 < tour->count; i++) {
            const pt_vec3 step = vec3_sub(tour->steps[i + 1].point, tour->steps[i].point);
            if (vec3_length(step) <= vec3_length(line)) continue;
            longest = i;
            line = step;
        }
        cell_point *from = &tour->steps[longest];
        memmove(from + 1, from, (tour->count - longest) * sizeof *from);
        probe_advance(tour->region.probe, from + 1, vec3_normalize(line), vec3_length(line) / 2);
    }
}

typedef struct viewpoint {
    ray_probe *probe;
    cell_point at;
} viewpoint;

static double view_depth(void *context, pt_vec3 direction) {
    const viewpoint *from = context;
    return probe_view_distance(from->probe, from->at, direction);
}

static pt_camera look_around(cell_tour *tour, uint32_t frame) {
    const uint32_t step = frame + 1 < TOUR_FRAMES ? frame : frame - 1;
    const pt_vec3 travel = vec3_sub(tour->steps[step + 1].point, tour->steps[step].point);
    viewpoint from = {tour->region.probe, tour->steps[frame]};
    return view_choose(from.at.point, travel, &tour->random, view_depth, &from);
}

bool cell_tour_plan(const pt_world_desc *desc, const pt_world *world, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES]) {
    pt_location start;
    if (!hints->has_start || !pt_world_locate(world, hints->start, &start))
        start.cell = REGION_NO_CELL;
    ray_probe probe;
    cell_tour tour = {.random = random_seeded(hints->seed)};
    bool has_memory = probe_create(&probe, desc, world) &&
                      region_create(&tour.region, &probe, start.cell, hints->eye_height);
    if (has_memory) {
        places known;
        places_find(&tour.region, &tour.random, &known);
        has_memory = visit_places(&tour, &known);
    }
    if (has_memory) {
        fill_up(&tour);
        for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++)
            cameras[frame] = look_around(&tour, frame);
    }
    region_free(&tour.region);
    probe_free(&probe);
    return has_memory;
}
