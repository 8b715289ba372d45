#include "scenes/tours/walk.h"

#include "scenes/tours/goals.h"
#include "scenes/tours/route.h"
#include "scenes/tours/view.h"
#include "scenes/vector.h"

enum {
    // Columns to an eye height. The passages of games are wide, and real doors are narrow.
    GAME_RESOLUTION = 4,
    MODEL_RESOLUTION = 8,
    MAX_COLUMNS_ACROSS = 640,
    MAX_STRIDE = 10, // From one camera to the next, in eye heights.
    STRIDE_UNIT = 16,
};

#define STAIR_HEIGHT 0.22 // In eye heights: over a stair's step, and under a chair's seat.

static bool can_see(const floor_graph *graph, uint32_t from, uint32_t to) {
    const pt_vec3 eye = floor_eye(graph, from), line = vec3_sub(floor_eye(graph, to), eye);
    return from != to &&
           !isfinite(heightfield_cast(graph->field, eye, vec3_normalize(line), vec3_length(line))
                         .distance);
}

// Of the places in sight up to a stride further along the route, the one with most room among the
// furthest third.
static size_t next_stop(const floor_graph *graph, const node_list *route, size_t from,
                        size_t stride) {
    const uint32_t *ahead = &route->items[from];
    size_t furthest = from + stride < route->count ? stride : route->count - 1 - from;
    while (furthest > 1 && !can_see(graph, ahead[0], ahead[furthest])) furthest--;
    const floor_node *nodes = graph->nodes.items;
    size_t best = furthest;
    for (size_t i = furthest - 1; 3 * i > 2 * furthest; i--)
        if (nodes[ahead[i]].clearance > nodes[ahead[best]].clearance &&
            can_see(graph, ahead[0], ahead[i]))
            best = i;
    return from + best;
}

// With the longest stride that fills the tour. A route too short for any is walked to and fro.
static void choose_stops(const floor_graph *graph, const node_list *route, size_t max_stride,
                         uint32_t stops[TOUR_FRAMES]) {
    uint32_t count = 0;
    // In fractions of a step, or a short route would be cut off well before its end.
    for (size_t stride = STRIDE_UNIT * max_stride; stride >= STRIDE_UNIT && count < TOUR_FRAMES;
         stride -= stride / STRIDE_UNIT) {
        stops[0] = route->items[0];
        count = 1;
        for (size_t at = 0; at + 1 < route->count && count < TOUR_FRAMES; count++) {
            at = next_stop(graph, route, at, (stride + count * 7 % STRIDE_UNIT) / STRIDE_UNIT);
            stops[count] = route->items[at];
        }
    }
    const uint32_t period = count > 1 ? 2 * (count - 1) : 1;
    for (uint32_t i = count; i < TOUR_FRAMES; i++)
        stops[i] = stops[i % period < count ? i % period : period - i % period];
}

typedef struct viewpoint {
    const floor_graph *graph;
    pt_vec3 eye;
} viewpoint;

// The background is no more of a view than a wall close by.
static double view_depth(void *context, pt_vec3 direction) {
    const viewpoint *from = context;
    const double depth =
        heightfield_cast(from->graph->field, from->eye, direction, INFINITY).distance;
    return isfinite(depth) ? depth : from->graph->eye_height / 2;
}

static void aim_cameras(const floor_graph *graph, const uint32_t stops[TOUR_FRAMES],
                        random_source *random, pt_camera cameras[TOUR_FRAMES]) {
    for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++) {
        const uint32_t step = frame + 1 < TOUR_FRAMES ? frame : frame - 1;
        const pt_vec3 travel =
            vec3_sub(floor_eye(graph, stops[step + 1]), floor_eye(graph, stops[step]));
        viewpoint from = {graph, floor_eye(graph, stops[frame])};
        cameras[frame] = view_choose(heightfield_to_world(graph->field, from.eye), travel, random,
                                     view_depth, &from);
    }
}

static bool walk_floors(const floor_graph *graph, uint64_t seed, pt_camera cameras[TOUR_FRAMES],
                        bool *is_planned) {
    random_source random = random_seeded(seed);
    uint32_t goals[MAX_WALK_GOALS], stops[TOUR_FRAMES] = {0};
    const uint32_t goal_count = goals_choose(graph, &random, goals);
    if (goal_count < 2) return true;
    const size_t max_stride = (size_t)ceil(MAX_STRIDE * graph->eye_height);
    node_list route = {0};
    *is_planned = floor_route(graph, goals, goal_count, TOUR_FRAMES * max_stride, &route);
    if (*is_planned) {
        choose_stops(graph, &route, max_stride, stops);
        aim_cameras(graph, stops, &random, cameras);
    }
    array_free(&route);
    return *is_planned;
}

bool walk_plan(const scene_soup *soup, bounding_box bounds, const scene_tour_hints *hints,
               pt_camera cameras[TOUR_FRAMES], bool *is_planned) {
    *is_planned = false;
    const player_rules *player = hints->player.spawn_count ? &hints->player : NULL;
    const double width = hints->eye_height / (player ? GAME_RESOLUTION : MODEL_RESOLUTION);
    // Of a huge world it takes a square, which is about as much as the frames can cover.
    const double side = MAX_COLUMNS_ACROSS * width;
    const pt_vec3 middle = vec3_lerp(bounds.low, bounds.high, 0.5), half = {side / 2, side / 2, 0};
    const pt_vec3 centre = vec3_max(vec3_min(player ? player->spawn_points[0] : middle,
                                             vec3_max(middle, vec3_sub(bounds.high, half))),
                                    vec3_min(middle, vec3_add(bounds.low, half)));

    heightfield field;
    bool has_memory = heightfield_create(&field, soup, bounds_cropped(bounds, centre, side), width);
    const double step = player ? player->step_height : STAIR_HEIGHT * hints->eye_height;
    floor_graph graph = {.field = &field,
                         .eye_height = hints->eye_height / field.column_width,
                         .step_height = step / field.column_width,
                         .player = player};
    has_memory = has_memory && floor_graph_build(&graph) &&
                 walk_floors(&graph, hints->seed, cameras, is_planned);
    floor_graph_free(&graph);
    heightfield_free(&field);
    return has_memory;
}
