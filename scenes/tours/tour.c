#include "scenes/tours/tour.h"

#include "scenes/base/failure.h"
#include "scenes/tours/places.h"

#include <string.h>

enum {
    MAX_GOALS = 15,
    LOOK_AHEAD = 192, // Points of a route.
    STRIDE = 12,      // The longest step that is taken by choice, in eye heights.
    GAZE_RAYS = 36,
    GAZE_SPREAD = 3, // Rays to either side of a view's middle that count for it.
};

typedef struct walk {
    territory area;
    random_source random;
    spot steps[TOUR_FRAMES];
    uint32_t count;
} walk;

static spot last_step(const walk *tour) { return tour->steps[tour->count - 1]; }

// But for rounding.
static bool is_at(const walk *tour, pt_vec3 point) {
    return vec3_distance(last_step(tour).point, point) <= 1e-6 * tour->area.eye_height;
}

// By turns a cramped place, a wide one and any, preferring those that lead away from all so far
// and, more weakly, those that are far.
static spot choose_goal(walk *tour, const places *known, uint32_t turn) {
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

typedef struct landing {
    spot at;
    size_t index; // Of the route's point that it stands for.
    stance stance;
} landing;

// False if neither the route's point nor the spot at eye height under it is in sight.
static bool try_landing(const walk *tour, const route *way, size_t index, landing *out) {
    spot at = way->items[index];
    // An opening lies in the plane of a wall or a floor, which would be seen edge on from there.
    const bool is_opening = index % 2 == 1 && index + 1 < way->count;
    if (is_opening) at.point = vec3_lerp(at.point, way->items[index + 1].point, 0.03);
    *out = (landing){.at = at, .index = index};
    out->stance = territory_stand(&tour->area, &out->at);
    if (is_opening && out->stance == STANCE_FREE) out->stance = STANCE_SQUEEZED;
    if (survey_can_reach(tour->area.land, last_step(tour), out->at.point)) return true;
    *out = (landing){at, index,
                     survey_is_crowded(tour->area.land, at.point) ? STANCE_CROWDED : STANCE_NONE};
    return survey_can_reach(tour->area.land, last_step(tour), at.point);
}

// One straight step, as far along the route as it can go with the best stance that is in sight.
// Before a ledge, that may mean leaving the floor.
static landing next_step(const walk *tour, const route *way, size_t next) {
    const pt_vec3 from = last_step(tour).point;
    const size_t end = way->count - next < LOOK_AHEAD ? way->count : next + LOOK_AHEAD;
    const double stride = tour->area.eye_height > 0 ? STRIDE * tour->area.eye_height : INFINITY;
    // If nothing is in sight, it gets back onto the route, where the next point is.
    const bool is_aside = next > 0 && !is_at(tour, way->items[next - 1].point);
    landing best = {way->items[next - is_aside], next - is_aside, STANCE_CROWDED};
    for (size_t i = next; i < end; i++) {
        if (best.stance == STANCE_FREE && vec3_distance(from, way->items[i].point) > stride) break;
        landing tried;
        if (try_landing(tour, way, i, &tried) && tried.stance >= best.stance) best = tried;
    }
    return best;
}

static bool visit_places(walk *tour, const places *known) {
    tour->steps[tour->count++] = known->ranked[0].at;
    route way = {0};
    bool has_memory = true;
    for (uint32_t turn = 0; has_memory && turn < MAX_GOALS && tour->count < TOUR_FRAMES; turn++) {
        const spot goal = choose_goal(tour, known, turn);
        has_memory = territory_route(&tour->area, last_step(tour).cell, goal, &way);
        for (size_t next = 0; next < way.count && tour->count < TOUR_FRAMES;) {
            const landing step = next_step(tour, &way, next);
            if (!is_at(tour, step.at.point)) tour->steps[tour->count++] = step.at;
            next = step.index + 1;
        }
    }
    array_free(&way);
    return has_memory;
}

// A small world is seen in few steps. Halving the longest ones fills the tour.
static void fill_up(walk *tour) {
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
        spot *from = &tour->steps[longest];
        memmove(from + 1, from, (tour->count - longest) * sizeof *from);
        survey_advance(tour->area.land, from + 1, vec3_normalize(line), vec3_length(line) / 2);
    }
}

static pt_vec3 direction_of(double yaw, double pitch) {
    return camera_axes_of(&(pt_camera){.yaw = yaw, .pitch = pitch}).forward;
}

// Looks into open space, and rather ahead than back. The square root keeps one long sight line from
// outweighing a wall that fills the rest of the view.
static pt_camera look_around(walk *tour, uint32_t frame) {
    const spot at = tour->steps[frame];
    const uint32_t step = frame + 1 < TOUR_FRAMES ? frame : frame - 1;
    const pt_vec3 travel = vec3_sub(tour->steps[step + 1].point, tour->steps[step].point);
    const double climb = atan2_degrees(travel.z, sqrt(travel.x * travel.x + travel.y * travel.y));
    pt_camera camera = {.position = at.point, .fov = 90};
    camera.pitch = 0.3 * climb + random_between(&tour->random, -8, 8);
    const double first_yaw = random_between(&tour->random, 0, 360.0 / GAZE_RAYS);

    double depths[GAZE_RAYS];
    for (int i = 0; i < GAZE_RAYS; i++) {
        const pt_vec3 direction = direction_of(first_yaw + 360.0 * i / GAZE_RAYS, camera.pitch / 2);
        depths[i] = sqrt(survey_view_distance(tour->area.land, at, direction));
    }
    double best_score = -1;
    for (int i = 0; i < GAZE_RAYS; i++) {
        const double yaw = first_yaw + 360.0 * i / GAZE_RAYS;
        double score = depths[i];
        for (int k = -GAZE_SPREAD; k <= GAZE_SPREAD; k++)
            score += depths[(i + k + GAZE_RAYS) % GAZE_RAYS];
        score *= 1 + 0.2 * vec3_dot(direction_of(yaw, 0), vec3_normalize(travel));
        score *= random_between(&tour->random, 0.9, 1);
        if (score <= best_score) continue;
        best_score = score;
        camera.yaw = yaw;
    }
    return camera;
}

pt_status tour_plan(const pt_world_desc *desc, const pt_world *world, const scene_tour_hints *hints,
                    pt_camera cameras[TOUR_FRAMES], pt_error *err) {
    pt_location start;
    if (!hints->has_start || !pt_world_locate(world, hints->start, &start))
        start.cell = TERRITORY_NO_CELL;
    survey land;
    walk tour = {.random = random_seeded(hints->seed)};
    bool has_memory = survey_create(&land, desc) &&
                      territory_create(&tour.area, &land, start.cell, hints->eye_height);
    if (has_memory) {
        places known;
        places_find(&tour.area, &tour.random, &known);
        has_memory = visit_places(&tour, &known);
    }
    if (has_memory) {
        fill_up(&tour);
        for (uint32_t frame = 0; frame < TOUR_FRAMES; frame++)
            cameras[frame] = look_around(&tour, frame);
    }
    territory_free(&tour.area);
    survey_free(&land);
    return has_memory ? PT_OK : fail_no_memory(err);
}
