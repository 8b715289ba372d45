#include "scenes/partition/placement.h"

enum { MAX_POINTS = 160 }; // Of an occluder that a path through the tree has clipped.

static const double OVERLAP = 32; // Of a remainder with its neighbours, in roundings.

typedef struct placer {
    const split_tree *tree;
    placed_occluders *out;
    uint32_t occluder;
    bool is_lost, out_of_memory;
} placer;

// Pushes a part of the occluder down the tree. Returns whether any of it lies on a node's plane,
// and only then adds remainders: what is all within cells is kept in one piece by the caller.
static bool push_down(placer *job, convex_polygon shape, uint32_t node) {
    const occluder_set *set = job->tree->set;
    const occluder *one = &set->occluders.items[job->occluder];
    if (node >= job->tree->split_count) return false;
    const split *here = &job->tree->splits[node];
    if (here->plane == one->plane) {
        const placement placed = {node, job->occluder, one->area, polygon_bounds(shape)};
        job->out_of_memory |= !array_push(&job->out->placements, placed);
        return true;
    }
    // Distances are taken along the occluder's plane, since the two may be all but parallel.
    const bsp_plane *own = &set->planes.items[one->plane],
                    *divider = &set->planes.items[here->plane];
    const double rounding = set->rounding * vec3_length(vec3_cross(divider->normal, own->normal));
    const double slant = vec3_dot(divider->normal, own->normal);
    pt_vec3 points[2][MAX_POINTS];
    convex_polygon parts[2] = {{points[0], 0}, {points[1], 0}};
    bool has_walls[2] = {false, false};
    for (int side = 0; side < 2; side++) {
        double heights[MAX_POINTS];
        bool reaches = false;
        for (uint32_t i = 0; i < shape.count; i++) {
            const double height =
                height_above(divider, shape.points[i]) - slant * height_above(own, shape.points[i]);
            heights[i] = side == BSP_FRONT ? height : -height;
            reaches |= heights[i] > rounding;
            heights[i] += OVERLAP * rounding;
        }
        if (!reaches) continue;
        parts[side].count = polygon_clip(shape, heights, CLIP_KEEP_ABOVE, points[side], MAX_POINTS);
        job->is_lost |= parts[side].count < 3 || parts[side].count > MAX_POINTS;
        if (job->is_lost) return false;
        has_walls[side] = push_down(job, parts[side], here->children[side]);
    }
    if (!has_walls[BSP_FRONT] && !has_walls[BSP_BACK]) return false;
    for (int side = 0; side < 2; side++)
        if (parts[side].count && !has_walls[side])
            job->out_of_memory |= !polygon_list_add(&job->out->remainders, parts[side],
                                                    !one->shows[BSP_FRONT], job->occluder);
    return true;
}

static int compare_placements(const void *first, const void *second) {
    const placement *a = first, *b = second;
    if (a->node != b->node) return a->node < b->node ? -1 : 1;
    if (a->area != b->area) return a->area > b->area ? -1 : 1;
    return (a->occluder > b->occluder) - (a->occluder < b->occluder);
}

bool occluders_place(const split_tree *tree, placed_occluders *out) {
    const occluder_set *set = tree->set;
    *out =
        (placed_occluders){.is_placed = calloc(set->occluders.count + 1, sizeof *out->is_placed)};
    if (!out->is_placed) return false;
    for (uint32_t i = 0; i < set->occluders.count; i++) {
        const occluder *one = &set->occluders.items[i];
        placer job = {.tree = tree, .out = out, .occluder = i};
        out->is_placed[i] = one->area >= tree->min_wall_area &&
                            push_down(&job, occluder_shape(set, one), 0) && !job.is_lost;
        if (job.out_of_memory) return false;
    }
    if (out->placements.count)
        qsort(out->placements.items, out->placements.count, sizeof(placement), compare_placements);
    return true;
}

pt_range placements_on_node(const placed_occluders *placed, uint32_t node) {
    pt_range run = {0, 0};
    for (uint32_t high = (uint32_t)placed->placements.count; run.first < high;) {
        const uint32_t middle = (run.first + high) / 2;
        if (placed->placements.items[middle].node < node)
            run.first = middle + 1;
        else
            high = middle;
    }
    while (run.first + run.count < placed->placements.count &&
           placed->placements.items[run.first + run.count].node == node)
        run.count++;
    return run;
}

void placed_occluders_free(placed_occluders *placed) {
    array_free(&placed->placements);
    polygon_list_free(&placed->remainders);
    free(placed->is_placed);
    placed->is_placed = NULL;
}
