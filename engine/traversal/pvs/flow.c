// Quake's compiler follows every chain of portals, which takes exponential time. Here the chains
// that meet at a portal are merged into one pair of rectangles, and a portal is visited again only
// if those have grown.
#include "engine/traversal/pvs/flow.h"

#include "engine/traversal/pvs/beam.h"

enum { NO_PORTAL = UINT32_MAX / 2 };
enum { BEAM_WORK = 10, CLIP_WORK = 8, PLANE_WORK = 1 };

static void enqueue(pt_flow *flow, uint32_t portal) {
    pt_arrival *arrival = &flow->arrivals[portal];
    if (arrival->queued) return;
    arrival->queued = true;
    arrival->next = NO_PORTAL;
    *(flow->head == NO_PORTAL ? &flow->head : &flow->arrivals[flow->tail].next) = portal;
    flow->tail = portal;
}

PT_INLINE bool holds(pt_region outer, pt_aperture inner) {
    const pt_vec2 below = outer.low - inner.region.low, above = inner.region.high - outer.high;
    return greater(greater(below[0], below[1]), greater(above[0], above[1])) <=
           inner.portal->epsilon;
}

// A region that keeps growing is made to grow faster, so that the search ends.
static pt_region grown(pt_region old, pt_aperture added, uint32_t visits) {
    enum { EXACT_VISITS = 2, MOST_VISITS = 12 };
    const pt_region whole = added.portal->bounds;
    pt_region both = pt_region_around(old, added.region);
    if (visits <= EXACT_VISITS) return both;
    if (visits >= MOST_VISITS) return whole;
    const pt_vec2 margin = (both.high - both.low) * (0.02 * (visits - EXACT_VISITS));
    for (int axis = 0; axis < 2; axis++) {
        both.low[axis] = greater(both.low[axis] - margin[axis], whole.low[axis]);
        both.high[axis] = lesser(both.high[axis] + margin[axis], whole.high[axis]);
    }
    return both;
}

PT_INLINE bool is_known(const pt_flow *flow, const pt_arrival *arrival, pt_aperture source,
                        pt_aperture next) {
    return arrival->search == flow->search && holds(arrival->here, next) &&
           holds(arrival->at_source, source);
}

static void arrive(pt_flow *flow, uint32_t portal, pt_aperture source, pt_aperture next) {
    pt_arrival *arrival = &flow->arrivals[portal];
    if (is_known(flow, arrival, source, next)) return;
    if (arrival->search == flow->search) {
        arrival->at_source = grown(arrival->at_source, source, arrival->visits);
        arrival->here = grown(arrival->here, next, arrival->visits);
    } else {
        *arrival = (pt_arrival){source.region, next.region, .search = flow->search};
    }
    enqueue(flow, portal);
}

// Whether a line can pass both portals in their directions, as far as their planes tell.
PT_INLINE bool may_follow(pt_aperture first, pt_aperture second) {
    return pt_reaches_into(first, pt_beyond(second.portal, PT_BACKWARD, first.portal)) &&
           pt_reaches_into(second, pt_beyond(first.portal, PT_FORWARD, second.portal));
}

// Cuts each portal of the cell behind `pass` to the beam, and the source to the beam back from
// that.
static void cross_cell(pt_flow *flow, pt_aperture source, pt_aperture pass) {
    const pt_portal_graph *graph = flow->graph;
    const uint32_t cell = pass.portal->target;
    pt_beam forward;
    forward.count = 0;
    for (uint32_t i = graph->first_portal[cell]; i < graph->first_portal[cell + 1]; i++) {
        pt_aperture next = {&graph->portals[i], graph->portals[i].bounds}, narrowed = source;
        flow->work += PLANE_WORK;
        if (!may_follow(source, next) || !may_follow(pass, next) ||
            is_known(flow, &flow->arrivals[i], source, next))
            continue;
        if (!forward.count) {
            forward.count = 1;
            pt_add_separators(&forward, &source, &pass, PT_FORWARD);
            flow->work += BEAM_WORK;
        }
        forward.sides[0] = pt_beyond(source.portal, PT_FORWARD, next.portal);
        flow->work += CLIP_WORK;
        if (!pt_clip_to_beam(&forward, &next) || is_known(flow, &flow->arrivals[i], source, next))
            continue;
        pt_beam back;
        back.sides[0] = pt_beyond(next.portal, PT_BACKWARD, source.portal);
        back.count = 1;
        if (pass.portal != source.portal) pt_add_separators(&back, &next, &pass, PT_BACKWARD);
        flow->work += BEAM_WORK + CLIP_WORK;
        if (pt_clip_to_beam(&back, &narrowed)) arrive(flow, i, narrowed, next);
    }
}

// The looser test. It takes each portal once, and whole: `visits` marks those that it has taken.
static void flood_cell(pt_flow *flow, pt_aperture source, uint32_t cell) {
    const pt_portal_graph *graph = flow->graph;
    for (uint32_t i = graph->first_portal[cell]; i < graph->first_portal[cell + 1]; i++) {
        pt_arrival *arrival = &flow->arrivals[i];
        const bool is_new = arrival->search != flow->search;
        if (!is_new && arrival->visits == UINT32_MAX) continue;
        flow->work += PLANE_WORK;
        if (is_new) *arrival = (pt_arrival){.search = flow->search};
        arrival->visits = UINT32_MAX;
        if (may_follow(source, (pt_aperture){&graph->portals[i], graph->portals[i].bounds}))
            enqueue(flow, i);
    }
}

bool pt_flow_from(pt_flow *flow, uint32_t source, uint64_t allowance, uint64_t *cells) {
    const pt_graph_portal *portals = flow->graph->portals;
    const pt_aperture whole = {&portals[source], portals[source].bounds};
    const uint64_t start = flow->work;
    flow->search++;
    flow->head = NO_PORTAL;
    arrive(flow, source, whole, whole);
    while (flow->head != NO_PORTAL) {
        if (flow->work - start > allowance) return false;
        const pt_graph_portal *portal = &portals[flow->head];
        pt_arrival *arrival = &flow->arrivals[flow->head];
        flow->head = arrival->next;
        arrival->queued = false;
        pt_set_bit(cells, portal->target);
        if (flow->work - start > allowance / 2) {
            flood_cell(flow, whole, portal->target);
            continue;
        }
        arrival->visits++;
        cross_cell(flow, (pt_aperture){whole.portal, arrival->at_source},
                   (pt_aperture){portal, arrival->here});
    }
    return true;
}
