#include "scenes/partition/splits.h"

#include "scenes/base/random.h"
#include "scenes/partition/costs.h"
#include "scenes/partition/fences.h"

enum { SHORTLIST = 12, MAX_RATED_SEGMENTS = 4096 };
enum { MAX_DEPTH = 96, MAX_FRAGMENT_POINTS = 128, MAX_WALLS_PER_SPLIT = 1024 };

static const double MIN_THICKNESS = 64; // Of a cell, in roundings.

// How far short of the best saving the default stops, in microseconds. The best itself lies on a
// plateau, where chance would decide the number of cells.
static const double NEGLIGIBLE = 15;

static const double VISIT_RISK = 20;

#define NEW_FENCE UINT32_MAX

// A leaf of the tree so far.
typedef struct region {
    // Tagged with their planes. They keep MIN_THICKNESS from the region's sides, and so does a
    // plane through one of them.
    polygon_list fragments;
    ARRAY(segment) segments; // By line.
    uint32_t parent, depth;
    bsp_side side;
    uint32_t plane; // The best to split it by, or NEW_FENCE.
    bsp_plane fence;
    double saving; // Of that split in a frame: its gain less its cost.
    // Gain over the root of cost. By saving, a costly first split of a hall would wait behind all
    // that are harmless; by gain over cost, behind all that are small.
    double priority;
    double share_seeing;  // Of the eyes.
    double face_cost;     // What the faces around it have been charged.
    double new_face_cost; // The same for those of its split.
} region;

// What a plane has in the region that is being rated.
typedef struct plane_tally {
    double hidden, area;
    uint32_t walls;
} plane_tally;

typedef struct chooser {
    occluder_set *set;
    const sight_lines *sample;
    float *stops; // For each line: where a wall ends it, or more than 1.
    visit_model visits;
    plane_tally *tallies;
    segment *rated; // Of the region that is being rated. It has room for every line.
    size_t rated_count;
    ARRAY(region) heap; // The highest priority is on top.
    double rarely;      // The share of eyes that the sample may have missed.
    double area_worth;  // So small that it only ranks the planes that no line has met.
} chooser;

static void region_free(region *part) {
    polygon_list_free(&part->fragments);
    array_free(&part->segments);
}

static double cost_left(const chooser *choice, uint32_t line) {
    return choice->stops[line] > 1 ? choice->sample->lines.items[line].cost : 0;
}

static double saved_by_wall(const chooser *choice, uint32_t line, float at) {
    return cost_left(choice, line) + visits_cost_behind(&choice->visits, line, at);
}

// ---- Rating ----

// Whether the line runs into a wall in that plane.
static bool is_blocked(const chooser *choice, uint32_t line, uint32_t plane) {
    const pt_range run = choice->sample->lines.items[line].crossings;
    for (uint32_t i = 0; i < run.count; i++)
        if (choice->sample->crossings.items[run.first + i].plane == plane) return true;
    return false;
}

static segment_cut meet(const chooser *choice, segment part, uint32_t plane) {
    return segment_cut_by(choice->sample, part, &choice->set->planes.items[plane]);
}

// Drops what walls elsewhere have cut off since the region was made.
static void trim_segments(const chooser *choice, region *part) {
    size_t kept = 0;
    for (size_t i = 0; i < part->segments.count; i++) {
        segment one = part->segments.items[i];
        if (one.to > choice->stops[one.line]) one.to = choice->stops[one.line];
        if (one.from < one.to) part->segments.items[kept++] = one;
    }
    part->segments.count = kept;
}

// A large region is rated by the lines of every second eye, or fourth, and so on.
static uint32_t eye_stride(const region *part) {
    uint32_t stride = 1;
    while (part->segments.count / stride > MAX_RATED_SEGMENTS) stride *= 2;
    return stride;
}

static void list_rated_segments(chooser *choice, const region *part) {
    const uint32_t stride = eye_stride(part);
    size_t count = 0;
    for (size_t i = 0; i < part->segments.count; i++) {
        choice->rated[count] = part->segments.items[i];
        count += !(part->segments.items[i].eye & (stride - 1));
    }
    choice->rated_count = count;
}

static double share_of_eyes(const chooser *choice, uint32_t eyes) {
    return eyes ? eyes / (double)choice->sample->eyes.count : 0;
}

// Returns the share of the eyes that see into the region.
static double tally_planes(chooser *choice, const region *part) {
    for (size_t i = 0; i < part->fragments.polygons.count; i++) {
        const convex_polygon shape = polygon_list_at(&part->fragments, i);
        plane_tally *tally = &choice->tallies[part->fragments.polygons.items[i].tag];
        tally->area += vec3_length(polygon_area_vector(shape.points, shape.count));
        tally->walls++;
    }
    const uint32_t stride = eye_stride(part);
    uint32_t eyes = 0, last_eye = UINT32_MAX;
    for (size_t i = 0; i < choice->rated_count; i++) {
        const segment one = choice->rated[i];
        const sight_line *line = &choice->sample->lines.items[one.line];
        eyes += one.eye != last_eye;
        last_eye = one.eye;
        for (uint32_t j = 0; j < line->crossings.count; j++) {
            const crossing met = choice->sample->crossings.items[line->crossings.first + j];
            if (met.at > one.from && met.at < one.to && choice->tallies[met.plane].walls)
                choice->tallies[met.plane].hidden +=
                    stride * saved_by_wall(choice, one.line, met.at);
        }
    }
    return share_of_eyes(choice, stride * eyes);
}

typedef struct contender {
    uint32_t plane;
    double gain, cost, face_cost; // In a frame. The last is part of `cost`.
} contender;

// Keeps the planes that hide most. Clears the tallies.
static size_t draw_up_shortlist(chooser *choice, const region *part,
                                contender best[SHORTLIST + 1]) {
    size_t count = 0;
    for (size_t i = 0; i < part->fragments.polygons.count; i++) {
        const uint32_t plane = part->fragments.polygons.items[i].tag;
        const plane_tally tally = choice->tallies[plane];
        choice->tallies[plane] = (plane_tally){0};
        if (!tally.walls || tally.walls > MAX_WALLS_PER_SPLIT) continue;
        // Equal walls in a row must not be taken from one end, or the tree would be a list.
        const double jitter = 1 + (double)(random_mix(plane) >> 56) / 1024;
        const double gain = tally.hidden + choice->area_worth * tally.area * jitter;
        size_t place = count;
        for (; place > 0 && best[place - 1].gain < gain; place--) best[place] = best[place - 1];
        const double faces = (part->share_seeing + choice->rarely) * FACE_COST * (1 + tally.walls);
        best[place] = (contender){plane, gain, faces, faces};
        count += count < SHORTLIST;
    }
    return count;
}

// Adds the cost of one more cell, and of the visits along the lines that pass the plane. Returns
// the share of what crosses it that the plane stops.
static double charge_for_openings(const chooser *choice, const region *part, contender *one) {
    const uint32_t stride = eye_stride(part);
    uint32_t eyes = 0, last_eye = UINT32_MAX;
    double passing = 0;
    for (size_t i = 0; i < choice->rated_count; i++) {
        const segment piece = choice->rated[i];
        const segment_cut met = meet(choice, piece, one->plane);
        if (!met.crosses || is_blocked(choice, piece.line, one->plane)) continue;
        eyes += piece.eye != last_eye;
        last_eye = piece.eye;
        passing += stride * saved_by_wall(choice, piece.line, met.at);
        one->cost += stride * visits_cost_of_portal(&choice->visits, piece.line);
    }
    one->cost += CELL_COST * (share_of_eyes(choice, stride * eyes) + choice->rarely);
    return passing > 0 ? one->gain / (one->gain + passing) : 1;
}

// False if nothing can split the region.
static bool rate(chooser *choice, region *part) {
    trim_segments(choice, part);
    list_rated_segments(choice, part);
    contender best[SHORTLIST + 1];
    part->share_seeing = tally_planes(choice, part);
    const size_t count = draw_up_shortlist(choice, part, best);
    uint32_t planes[SHORTLIST];
    double top_score = -1;
    for (size_t i = 0; i < count; i++) {
        planes[i] = best[i].plane;
        // A plane that is mostly open cuts through rooms that a later one would have kept whole.
        const double solidity = charge_for_openings(choice, part, &best[i]);
        const double priority = best[i].gain / sqrt(best[i].cost);
        const double score = priority * solidity * solidity;
        if (score <= top_score) continue;
        top_score = score;
        part->plane = best[i].plane;
        part->saving = best[i].gain - best[i].cost;
        part->new_face_cost = best[i].face_cost;
        part->priority = priority;
    }
    // A fence saves nothing itself, so it takes the turn of the split that it goes before.
    const fence_request request = {choice->set,          &choice->visits, part->segments.items,
                                   part->segments.count, choice->rated,   choice->rated_count,
                                   eye_stride(part),     planes,          count};
    fence found;
    if (fence_find(&request, &found)) {
        part->plane = NEW_FENCE;
        part->fence = found.plane;
        part->saving = -found.cost;
        part->new_face_cost = 0;
    }
    return count > 0 && part->depth < MAX_DEPTH;
}

// ---- The heap of regions ----

// Takes the region, also if that fails for lack of memory.
static bool enqueue(chooser *choice, region part) {
    if (!array_reserve(&choice->heap, 1)) {
        region_free(&part);
        return false;
    }
    region *heap = choice->heap.items;
    size_t place = choice->heap.count++;
    for (; place > 0 && heap[(place - 1) / 2].priority < part.priority; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = part;
    return true;
}

static region dequeue(chooser *choice) {
    region *heap = choice->heap.items;
    const region top = heap[0], last = heap[--choice->heap.count];
    size_t place = 0;
    for (size_t child = 1; child < choice->heap.count; place = child, child = 2 * place + 1) {
        child += child + 1 < choice->heap.count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= last.priority) break;
        heap[place] = heap[child];
    }
    heap[place] = last;
    return top;
}

static bool enqueue_or_drop(chooser *choice, region part, bool can_split) {
    if (can_split) return enqueue(choice, part);
    region_free(&part);
    return true;
}

// ---- Splitting ----

static bool divide_fragments(const chooser *choice, const region *whole, region *half) {
    const bsp_plane *plane = &choice->set->planes.items[whole->plane];
    const double sign = half->side == BSP_FRONT ? 1 : -1;
    for (size_t i = 0; i < whole->fragments.polygons.count; i++) {
        const convex_polygon shape = polygon_list_at(&whole->fragments, i);
        double heights[MAX_FRAGMENT_POINTS];
        for (uint32_t j = 0; j < shape.count; j++)
            heights[j] =
                sign * height_above(plane, shape.points[j]) - MIN_THICKNESS * choice->set->rounding;
        pt_vec3 points[MAX_FRAGMENT_POINTS];
        const uint32_t count =
            polygon_clip(shape, heights, CLIP_KEEP_ABOVE, points, MAX_FRAGMENT_POINTS);
        if (count >= 3 && count <= MAX_FRAGMENT_POINTS &&
            !polygon_list_add(&half->fragments, (convex_polygon){points, count}, false,
                              whole->fragments.polygons.items[i].tag))
            return false;
    }
    return true;
}

static bool divide_segments(chooser *choice, const region *whole, region halves[2]) {
    for (size_t i = 0; i < whole->segments.count; i++) {
        const segment one = whole->segments.items[i];
        const segment_cut met = meet(choice, one, whole->plane);
        const segment first = {one.line, one.eye, one.from, met.crosses ? met.at : one.to};
        if (!array_push(&halves[met.start].segments, first)) return false;
        if (met.crosses && is_blocked(choice, one.line, whole->plane)) {
            choice->stops[one.line] = met.at;
            visits_add_wall(&choice->visits, one.line, met.at);
        } else if (met.crosses) {
            const segment second = {one.line, one.eye, met.at, one.to};
            if (!array_push(&halves[!met.start].segments, second) ||
                !visits_add_portal(&choice->visits, one.line, met.at))
                return false;
        }
    }
    return true;
}

// Each half keeps some of the faces around the whole, and fewer eyes see it. Returns what that
// saves.
static double share_out_faces(const chooser *choice, const region *whole, region halves[2]) {
    const size_t fragments =
        halves[0].fragments.polygons.count + halves[1].fragments.polygons.count;
    double saved = whole->face_cost;
    for (region *half = halves; half < halves + 2; half++) {
        const double faces = (double)(half->fragments.polygons.count + 1) / (double)(fragments + 2);
        const double eyes =
            (half->share_seeing + choice->rarely) / (whole->share_seeing + choice->rarely);
        const double kept = whole->face_cost * faces * fmin(eyes, 1);
        half->face_cost = kept + whole->new_face_cost / 2;
        saved -= kept;
    }
    return saved;
}

// Takes the region.
static bool divide(chooser *choice, region whole, split_list *splits) {
    const uint32_t index = (uint32_t)splits->count;
    region halves[2] = {{.parent = index, .depth = whole.depth + 1, .side = BSP_FRONT},
                        {.parent = index, .depth = whole.depth + 1, .side = BSP_BACK}};
    if (whole.parent != NO_SPLIT) splits->items[whole.parent].children[whole.side] = index;
    const double saved = whole.saving + (index ? splits->items[index - 1].saved : 0);
    bool fits = true;
    if (whole.plane == NEW_FENCE) {
        whole.plane = (uint32_t)choice->set->planes.count;
        fits = array_push(&choice->set->planes, whole.fence);
    }
    fits = fits && array_push(splits, (split){whole.plane, {NO_SPLIT, NO_SPLIT}, saved}) &&
           divide_fragments(choice, &whole, &halves[0]) &&
           divide_fragments(choice, &whole, &halves[1]) && divide_segments(choice, &whole, halves);
    region_free(&whole);
    const bool can_split[2] = {rate(choice, &halves[0]), rate(choice, &halves[1])};
    if (fits) splits->items[index].saved += share_out_faces(choice, &whole, halves);
    for (int i = 0; i < 2; i++) fits &= enqueue_or_drop(choice, halves[i], can_split[i]);
    return fits;
}

static bool start_with_everything(chooser *choice) {
    const occluder_set *set = choice->set;
    region all = {.parent = NO_SPLIT};
    bool fits = array_reserve(&all.segments, choice->sample->lines.count);
    for (uint32_t i = 0; fits && i < choice->sample->lines.count; i++) {
        choice->stops[i] = 2;
        all.segments.items[all.segments.count++] =
            (segment){i, choice->sample->lines.items[i].eye, 0, 1};
    }
    double area = 0;
    for (size_t i = 0; fits && i < set->occluders.count; i++) {
        const occluder *one = &set->occluders.items[i];
        if (one->area < choice->sample->min_wall_area) continue;
        area += one->area;
        fits = polygon_list_add(&all.fragments, occluder_shape(set, one), false, one->plane);
    }
    choice->area_worth = area > 0 ? FACE_COST / area : 0;
    const bool can_split = rate(choice, &all);
    return enqueue_or_drop(choice, all, can_split) && fits;
}

static size_t count_saving(const split_list *splits, double wanted) {
    size_t count = 1;
    while (count < splits->count && splits->items[count - 1].saved < wanted) count++;
    return count;
}

// A long model goes into debt with its first splits, and takes hundreds more to pay it back.
static bool is_rising(const split_list *splits) {
    return splits->items[splits->count - 1].saved > splits->items[splits->count / 2].saved;
}

static bool grow(chooser *choice, uint32_t max_cells, split_list *splits) {
    const size_t limit = (max_cells ? max_cells : PARTITION_MAX_CELLS) - 1;
    double most_saved = 0, visit_cost = 0;
    size_t best_count = 0;
    // A split that does not pay may open the way to one that does, so this looks a little further.
    const size_t lookahead = choice->sample->is_all_walls ? 512 : 128;
    while (choice->heap.count && splits->count < limit &&
           (max_cells || splits->count < best_count + best_count / 2 + lookahead ||
            is_rising(splits))) {
        region next = dequeue(choice);
        const double promised = next.priority;
        (void)rate(choice, &next);
        if (next.priority < promised && choice->heap.count &&
            next.priority < choice->heap.items[0].priority) {
            if (!enqueue(choice, next)) return false;
            continue;
        }
        if (!divide(choice, next, splits)) return false;
        if (splits->items[splits->count - 1].saved > most_saved) {
            most_saved = splits->items[splits->count - 1].saved;
            best_count = splits->count;
            visit_cost = choice->visits.cost;
        }
    }
    // Once every plane is used, such a soup has no details left.
    const bool is_bare = choice->sample->is_all_walls && !choice->heap.count && splits->count;
    const double bare_saving =
        is_bare ? splits->items[splits->count - 1].saved + DETAIL_PASS_COST : 0;
    // Visits fall mostly on the few eyes with long views, such as those in a street, and a camera
    // may stay there. So a cut must still pay if they cost many times their mean.
    const bool pays = most_saved - VISIT_RISK * visit_cost >= MIN_SAVING;
    if (!max_cells && bare_saving <= fmax(most_saved, MIN_SAVING))
        splits->count = pays ? count_saving(splits, most_saved - NEGLIGIBLE) : 0;
    return true;
}

bool splits_choose(occluder_set *set, const sight_lines *sample, uint32_t max_cells,
                   split_list *out) {
    *out = (split_list){0};
    chooser choice = {.set = set,
                      .sample = sample,
                      .rarely = 1 / (1.0 + (double)sample->eyes.count),
                      .stops = calloc(sample->lines.count + 1, sizeof *choice.stops),
                      .rated = calloc(sample->lines.count + 1, sizeof *choice.rated),
                      .tallies = calloc(set->planes.count + 1, sizeof *choice.tallies)};
    const bool fits = choice.stops && choice.rated && choice.tallies &&
                      visits_start(sample, &choice.visits) && start_with_everything(&choice) &&
                      grow(&choice, max_cells, out);
    for (size_t i = 0; i < choice.heap.count; i++) region_free(&choice.heap.items[i]);
    array_free(&choice.heap);
    visits_free(&choice.visits);
    free(choice.stops);
    free(choice.rated);
    free(choice.tallies);
    return fits;
}
