#include "scenes/tours/goals.h"

#include "scenes/tours/tour.h"
#include "scenes/vector.h"

enum { SAMPLES = 1024, RAYS = 12 };

// The least floors that are worth a walk, in square eye heights. The inside of a cube has 2.8.
#define MIN_ROOM 1.0
#define MIN_INVERTED_ROOM 3.2
#define MIN_GROUND 40.0

#define MAX_ROOM_HEIGHT 5 // In eye heights.
#define MAX_FLOOR_SLOPE 0.1f

// From worst to best.
typedef enum setting {
    SETTING_UNSEEN,    // There is no floor, or it is not drawn from above.
    SETTING_OUTDOORS,  // Or on a slope.
    SETTING_INVERTED,  // Behind the polygons: inside a solid, or in a room wound outwards.
    SETTING_COURTYARD, // Or a shaft.
    SETTING_ROOM,
    SETTING_COUNT,
} setting;

static const double setting_worth[SETTING_COUNT] = {
    [SETTING_INVERTED] = 0.1, [SETTING_COURTYARD] = 0.5, [SETTING_ROOM] = 1};

typedef struct sample {
    uint32_t node, island;
    setting setting;
    double detail; // How finely what is in sight was modelled, from 1 up.
    double reach;  // The mean distance to the walls around, in eye heights.
} sample;

static bool is_level(const floor_graph *graph, const floor_node *node) {
    for (int way = 0; way < FLOOR_DIRECTIONS; way++)
        if (node->links[way] != NO_NODE &&
            fabsf(graph->nodes.items[node->links[way]].height - node->height) > MAX_FLOOR_SLOPE)
            return false;
    return true;
}

static setting look_around(const floor_graph *graph, sample *at) {
    const uint32_t node = at->node;
    if (graph->nodes.items[node].span == NO_SPAN) return SETTING_UNSEEN;
    if (graph->player) return SETTING_ROOM;
    const solid_span *spans = graph->field->spans.items;
    const solid_span *floor = &spans[graph->nodes.items[node].span];
    if (floor->top_facing == FACING_CULLED) return SETTING_UNSEEN;
    if (!is_level(graph, &graph->nodes.items[node])) return SETTING_OUTDOORS;
    const bool is_covered = floor->above != NO_SPAN;
    int open_sides = 0, backs = 0;
    for (int i = 0; i < RAYS; i++) {
        const double yaw = 7 + 360.0 * i / RAYS;
        const heightfield_hit hit =
            heightfield_cast(graph->field, floor_eye(graph, node),
                             (pt_vec3){cos_degrees(yaw), sin_degrees(yaw), 0}, INFINITY);
        open_sides += !isfinite(hit.distance);
        at->detail += sqrt(hit.polygon_count) / RAYS;
        if (isfinite(hit.distance)) at->reach += hit.distance / graph->eye_height / RAYS;
        backs += hit.is_from_behind;
        if (open_sides > (is_covered ? RAYS / 3 : 1)) return SETTING_OUTDOORS;
    }
    const facing ceiling = is_covered ? spans[floor->above].bottom_facing : FACING_FRONT;
    if (facing_is_back(floor->top_facing) || facing_is_back(ceiling) || backs > RAYS / 2)
        return SETTING_INVERTED;
    const double headroom =
        heightfield_ceiling(graph->field, graph->nodes.items[node].span) - floor->top;
    return headroom < MAX_ROOM_HEIGHT * graph->eye_height ? SETTING_ROOM : SETTING_COURTYARD;
}

// One from each of equal runs of the nodes, so that they are in the order of their islands.
static uint32_t take_samples(const floor_graph *graph, random_source *random, sample *out) {
    const uint64_t nodes = graph->nodes.count - 1;
    const uint32_t count = nodes < SAMPLES ? (uint32_t)nodes : SAMPLES;
    const pt_range *islands = graph->islands.items;
    for (uint32_t i = 0, island = 0; i < count; i++) {
        const uint32_t first = (uint32_t)(nodes * i / count);
        const uint32_t node =
            1 + first + random_below(random, (uint32_t)(nodes * (i + 1) / count) - first);
        while (node >= islands[island].first + islands[island].count) island++;
        out[i] = (sample){.node = node, .island = island, .detail = 1};
        out[i].setting = look_around(graph, &out[i]);
    }
    return count;
}

typedef struct choice {
    pt_range samples;
    setting worst; // Of those that may be goals.
    double score;
} choice;

// Any indoors beats any outdoors, so only indoors scores over 1. Detail tells rooms from the empty
// spaces that a modeller left behind them.
static choice rate_island(const floor_graph *graph, const sample *samples, pt_range own,
                          double sample_area) {
    double areas[SETTING_COUNT] = {0};
    double worth = 0, reach = 0;
    for (uint32_t i = own.first; i < own.first + own.count; i++) {
        areas[samples[i].setting] += sample_area;
        worth += setting_worth[samples[i].setting] * samples[i].detail;
        reach += samples[i].reach / own.count;
    }
    const double proper = areas[SETTING_ROOM] + areas[SETTING_COURTYARD];
    const double inverted = areas[SETTING_INVERTED], outdoors = areas[SETTING_OUTDOORS];
    if (graph->player) {
        const bool holds_start = samples[own.first].island == 0;
        return (choice){own, SETTING_ROOM, proper * (holds_start ? TOUR_START_BONUS : 1)};
    }
    // A floor far smaller than the space around it is the top of some thing.
    const bool fills_its_space = own.count * sample_area > reach * reach / 2;
    if (fills_its_space && (proper >= MIN_ROOM || proper + inverted >= MIN_INVERTED_ROOM))
        return (choice){own, SETTING_INVERTED, 1 + worth};
    return (choice){own, SETTING_OUTDOORS, outdoors >= MIN_GROUND ? 1 - 1 / outdoors : 0};
}

static choice choose_island(const floor_graph *graph, const sample *samples, uint32_t count) {
    const double area = (double)(graph->nodes.count - 1) / (graph->eye_height * graph->eye_height);
    choice best = {0};
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && samples[end].island == samples[first].island) end++;
        const choice next =
            rate_island(graph, samples, (pt_range){first, end - first}, area / count);
        if (next.score > best.score) best = next;
    }
    return best;
}

// To the nearest goal. Another storey is further than it looks.
static double novelty(const floor_graph *graph, uint32_t node, const uint32_t *goals,
                      uint32_t count) {
    double nearest = count ? (double)INFINITY : 1;
    for (uint32_t i = 0; i < count; i++) {
        pt_vec3 offset = vec3_sub(floor_eye(graph, node), floor_eye(graph, goals[i]));
        offset.z *= 3;
        nearest = fmin(nearest, vec3_length(offset));
    }
    return nearest;
}

uint32_t goals_choose(const floor_graph *graph, random_source *random,
                      uint32_t goals[MAX_WALK_GOALS]) {
    sample samples[SAMPLES] = {0};
    const choice chosen = choose_island(graph, samples, take_samples(graph, random, samples));
    if (chosen.score == 0) return 0;
    const sample *own = &samples[chosen.samples.first];
    uint32_t count = 0;
    if (graph->player) goals[count++] = graph->islands.items[own->island].first;
    // Each goal is far from the others, and has room around it.
    for (; count < MAX_WALK_GOALS; count++) {
        double best = 0;
        for (uint32_t i = 0; i < chosen.samples.count; i++) {
            if (own[i].setting < chosen.worst) continue;
            const double room = graph->nodes.items[own[i].node].clearance + 0.2;
            const double score = room * novelty(graph, own[i].node, goals, count);
            if (score <= best) continue;
            best = score;
            goals[count] = own[i].node;
        }
        if (best == 0) break;
    }
    return count;
}
