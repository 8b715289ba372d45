#include "scenes/partition/fences.h"

enum { MAX_DIRECTIONS = 16, FENCED_DIRECTIONS = 3, MIN_EYES = 32 };

// In rooms: from the outermost eye to the fence, and the least length of what is worth fencing.
static const double CLEARANCE = 0.25, MIN_LENGTH = 6;

static const double PARALLEL = 0.999; // The cosine between normals that count as one direction.

typedef struct direction {
    pt_vec3 normal;
    uint32_t walls;   // That lines have met.
    double low, high; // Of the region's eyes along it.
} direction;

static const sight_line *view_line(const fence_request *region, segment part) {
    const sight_line *line = &region->visits->sample->lines.items[part.line];
    return line->view_share > 0 ? line : NULL;
}

// Keeps the list in order of `walls`.
static void count_wall(direction found[MAX_DIRECTIONS], pt_vec3 normal) {
    size_t place = 0;
    while (place + 1 < MAX_DIRECTIONS && found[place].walls &&
           fabs(vec3_dot(found[place].normal, normal)) < PARALLEL)
        place++;
    direction counted = found[place];
    if (fabs(vec3_dot(counted.normal, normal)) < PARALLEL)
        counted = (direction){normal, 0, INFINITY, -INFINITY};
    counted.walls++;
    for (; place > 0 && found[place - 1].walls < counted.walls; place--)
        found[place] = found[place - 1];
    found[place] = counted;
}

static void find_directions(const fence_request *region, direction found[MAX_DIRECTIONS]) {
    for (size_t i = 0; i < region->rated_count; i++) {
        const segment part = region->rated[i];
        const sight_line *line = view_line(region, part);
        if (!line || part.from > 0 || !line->crossings.count) continue;
        const crossing met = region->visits->sample->crossings.items[line->crossings.first];
        count_wall(found, region->set->planes.items[met.plane].normal);
    }
}

// Eyes show where the rooms are. Occluders would not, since the ground runs on under the air.
static bool is_large(const fence_request *region, direction found[FENCED_DIRECTIONS]) {
    const sight_lines *sample = region->visits->sample;
    uint32_t eyes = 0, last_eye = UINT32_MAX;
    double length = 0;
    for (size_t i = 0; i < region->segment_count; i++) {
        const segment part = region->segments[i];
        if (part.from > 0 || part.eye == last_eye) continue;
        last_eye = part.eye;
        eyes++;
        for (direction *way = found; way < found + FENCED_DIRECTIONS && way->walls; way++) {
            const double along = vec3_dot(way->normal, sample->eyes.items[part.eye]);
            way->low = fmin(way->low, along);
            way->high = fmax(way->high, along);
            length = fmax(length, way->high - way->low);
        }
    }
    return eyes >= MIN_EYES && length > MIN_LENGTH * sample->room_size;
}

// Sets the fence's cost, and returns what the likely splits would have cost in front of it.
static double rate_fence(const fence_request *region, fence *one) {
    const sight_lines *sample = region->visits->sample;
    double spared = 0;
    for (size_t i = 0; i < region->rated_count; i++) {
        segment part = region->rated[i];
        if (!view_line(region, part)) continue;
        const double portal = region->eye_stride * visits_cost_of_portal(region->visits, part.line);
        const segment_cut cut = segment_cut_by(sample, part, &one->plane);
        if (cut.crosses) {
            one->cost += portal;
            *(cut.start == BSP_FRONT ? &part.to : &part.from) = cut.at;
        } else if (cut.start == BSP_BACK) {
            continue;
        }
        for (size_t j = 0; j < region->plane_count; j++)
            if (segment_cut_by(sample, part, &region->set->planes.items[region->planes[j]]).crosses)
                spared += portal;
    }
    return spared;
}

bool fence_find(const fence_request *region, fence *out) {
    direction found[MAX_DIRECTIONS] = {0};
    find_directions(region, found);
    if (!is_large(region, found)) return false;
    const double clearance = CLEARANCE * region->visits->sample->room_size;
    double best = 0;
    for (const direction *way = found; way < found + FENCED_DIRECTIONS && way->walls; way++) {
        fence sides[2] = {{{way->normal, way->high + clearance}, 0},
                          {{vec3_scale(way->normal, -1), clearance - way->low}, 0}};
        for (int i = 0; i < 2; i++) {
            const double spared = rate_fence(region, &sides[i]);
            // A fence that no line crosses may lie outside the region.
            if (sides[i].cost == 0 || spared - sides[i].cost <= best) continue;
            best = spared - sides[i].cost;
            *out = sides[i];
        }
    }
    return best > 0;
}
