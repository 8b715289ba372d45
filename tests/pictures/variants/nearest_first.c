#include "engine/traversal/walk.h"

#include "engine/traversal/queries.h"

typedef struct ranked {
    pt_candidate polygon;
    double distance;
} ranked;

static void visit(pt_walk *walk, pt_visit cell, pt_frustum frustum) {
    const uint32_t count = begin_visit(walk, cell);
    ranked *list = scratch_memory(walk, count * sizeof *list);
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++) {
        pt_candidate p = polygon_of(walk, cell, i);
        if (!inside(frustum, &p)) continue;
        const double distance = distance_from_eye(&p);
        uint32_t at = found++;
        for (; at > 0 && list[at - 1].distance > distance; at--) list[at] = list[at - 1];
        list[at] = (ranked){p, distance};
    }
    for (uint32_t i = 0; i < found; i++) {
        pt_candidate *p = &list[i].polygon;
        if (is_portal(p))
            visit(walk, cell_behind(p), clip(frustum, p));
        else if (!is_drawn(p))
            draw(frustum, p);
    }
}

static void traverse(pt_walk *walk, pt_visit start, pt_frustum tile) { visit(walk, start, tile); }
