#include "bench/verify/recheck.h"

#include "bench/verify/cracks.h"
#include "scenes/vector.h"

// In pixels.
static const double EDGE_REACH = 0.25; // How far outside a polygon it may still be drawn.
static const double SEAM = 1.0 / 32;   // How far from an edge floats may open a gap.

static const double DEPTH_TIE = 2e-6; // Relative.

enum { SIDES = 8, MAX_BRANCHES = 16 };
static const screen_point OCTAGON[SIDES] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2},
};

// What the engine wrote at a pixel, and one ray near its centre that may confirm it.
typedef struct pixel_query {
    const tracer *with;
    pt_draw draw;
    screen_point pixel, block;
    uint32_t id, color;
    const float *depth;
    bool repaired;
    screen_point ray;
    double reach; // From the ray.
    bool allows_cracks;
    bool allows_detours; // Routes through the cells other than the ray's own.
} pixel_query;

// What the ray has passed so far, in this view and those before it.
typedef struct ray_history {
    uint32_t openings;
    route_start start; // Of this view, if detours are allowed.
    bool met_detour;   // An opening that some route reaches at the limit on depth.
    bool met_edge;
    bool leaked;  // Out of the cells, after which nothing occludes it.
    double crack; // The widest, in pixels.
} ray_history;

// A plane as depth tests see it.
typedef struct depth_plane {
    linear inverse_depth;
    double bias, error;
} depth_plane;

// The ray in one view. It starts at the entry, and ends at the occluder: the nearest surface that
// no rounding could move out of its way.
typedef struct ray_segment {
    const pixel_query *query;
    ray_search search;
    depth_plane entry, occluder;
    uint32_t occluder_id;
    uint32_t branches[MAX_BRANCHES], branch_count; // Mirrors and teleports that it may take.
    ray_history passed;
    bool at_crack_of_polygon; // Of the one that the engine drew.
    bool skips_details;
} ray_segment;

static depth_plane plane_of(const projection *seen, double bias) {
    return (depth_plane){seen->inverse_depth, bias, seen->depth_error};
}

// Whether a plane is at least as near as another, give or take rounding.
static bool ties_or_beats(const ray_segment *along, depth_plane first, depth_plane second,
                          screen_point at) {
    const double drift = (float_drift(&along->search.from->pinhole) + along->passed.crack) *
                         (linear_slope(&first.inverse_depth) + linear_slope(&second.inverse_depth));
    const double share = 1 + DEPTH_TIE + first.error + second.error;
    return linear_at(&first.inverse_depth, at) * first.bias * share + drift >=
           linear_at(&second.inverse_depth, at) * second.bias;
}

static bool may_be_past_entry(const ray_segment *along, const projection *seen, screen_point at) {
    if (!seen->lies_in_entry) return ties_or_beats(along, along->entry, plane_of(seen, 1), at);
    // The entry wins an exact tie, unless floats are off by more than the bias.
    const double inverse_depth =
        linear_at(&seen->inverse_depth, at) * (1 + seen->depth_error + along->entry.error);
    return inverse_depth < linear_at(&along->entry.inverse_depth, at) ||
           ties_or_beats(along, along->entry, plane_of(seen, seen->bias + DEPTH_BIAS), at);
}

static bool is_surely_past_entry(const ray_segment *along, const projection *seen,
                                 screen_point at) {
    return !seen->lies_in_entry &&
           !ties_or_beats(along, plane_of(seen, seen->bias + DEPTH_BIAS), along->entry, at);
}

// A detail that reaches further behind a face than rounding explains does not lie on it. Where it
// is behind, its bias need not bring it forward. Out of line, to keep the recursion's frames small.
__attribute__((noinline)) static bool
occluder_is_behind_face(const ray_segment *along, const projection *face, screen_point at) {
    if (face->shape.role != SURFACE_FACE || face->shape.is_biased || along->occluder.bias <= 1 ||
        linear_at(&face->inverse_depth, at) <= linear_at(&along->occluder.inverse_depth, at))
        return false;
    const tracer *with = along->query->with;
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    const surface detail =
        surface_at(with->surfaces, along->occluder_id, along->search.from->pinhole.heading, points);
    double deepest = 0;
    for (uint32_t i = 0; i < detail.point_count; i++)
        deepest = fmax(deepest, vec3_dot(face->shape.normal, vec3_sub(face->corner, points[i])));
    return deepest > cell_table_crack_limit(with->cells, face->id) / 2;
}

static bool is_unoccluded(const ray_segment *along, const projection *seen, double bias,
                          screen_point at) {
    return ties_or_beats(along, plane_of(seen, bias), along->occluder, at) ||
           occluder_is_behind_face(along, seen, at);
}

// How far to either side of an edge it is open whether the ray hits the polygon, in pixels.
static double edge_margin(const ray_segment *along) { return SEAM + along->passed.crack; }

// NULL unless the ray passes through the surface or along its edge.
static const projection *met_surface(const ray_segment *along, uint32_t id) {
    const screen_point ray = along->query->ray;
    const projection *seen = project(along->query->with->projections, along->search.from, id);
    const bool met =
        seen->visible && projection_inset(seen, ray) >= -edge_margin(along) &&
        linear_at(&seen->inverse_depth, ray) > -SEAM * linear_slope(&seen->inverse_depth) &&
        may_be_past_entry(along, seen, ray);
    return met ? seen : NULL;
}

static opacity opacity_of(const ray_segment *along, const projection *seen) {
    const pixel_query *query = along->query;
    const sampler mask = tracer_sampler(query->with, along->search.from, seen, query->block);
    return sample_opacity(&mask, query->pixel);
}

static void add_branch(ray_segment *along, uint32_t id) {
    for (uint32_t i = 0; i < along->branch_count; i++)
        if (along->branches[i] == id) return;
    if (along->branch_count < MAX_BRANCHES) along->branches[along->branch_count++] = id;
}

static bool is_layer(const projection *seen) {
    return seen->shape.role != SURFACE_FACE || seen->shape.kind == PT_GRATE;
}

static bool visit_solid(void *visitor, uint32_t id) {
    ray_segment *along = visitor;
    const screen_point ray = along->query->ray;
    const projection *seen = met_surface(along, id);
    if (!seen || (along->skips_details && is_layer(seen))) return false;
    const bool bounces = projection_bounces(seen),
               is_solid = opacity_of(along, seen) == OPACITY_SOLID;
    if (bounces) add_branch(along, id);
    const depth_plane plane = plane_of(seen, is_solid ? seen->bias : 1);
    const double inverse_depth = linear_at(&plane.inverse_depth, ray) * plane.bias;
    if (!(is_solid || bounces) || seen->edge_on || along->passed.leaked ||
        inverse_depth <= along->search.inverse_depth[0] ||
        projection_inset(seen, ray) < edge_margin(along) || !is_surely_past_entry(along, seen, ray))
        return false;
    along->occluder = plane;
    along->occluder_id = id;
    along->search.inverse_depth[0] = inverse_depth;
    return true;
}

static void find_occluder(ray_segment *along, const view *from) {
    along->occluder = (depth_plane){0};
    along->occluder_id = ID_NOTHING;
    along->branch_count = 0;
    along->search = (ray_search){
        .from = from, .first = along->query->ray, .visit = visit_solid, .visitor = along};
    surface_tree_search_ray(along->query->with->boxes, &along->search);
}

static bool is_on_edge(const ray_segment *along, const projection *seen, screen_point at) {
    return fabs(projection_inset(seen, at)) <= SEAM || !is_surely_past_entry(along, seen, at);
}

static route_start route_through(const ray_segment *along, uint32_t opening) {
    const tracer *with = along->query->with;
    return longest_route_through(with->routes, along->search.from, along->passed.start,
                                 with->limits.depth, opening);
}

static bool visit_opening(void *visitor, uint32_t id) {
    ray_segment *along = visitor;
    const screen_point ray = along->query->ray;
    const projection *seen = met_surface(along, id);
    if (!seen || !is_unoccluded(along, seen, 1, ray)) return false;
    along->passed.met_edge |= is_on_edge(along, seen, ray);
    if (seen->shape.kind == PT_WALL) return false;
    along->passed.openings++;
    if (along->query->allows_detours)
        along->passed.met_detour |=
            route_through(along, id).depth > along->query->with->limits.depth;
    return false;
}

typedef struct screen_polygon {
    uint32_t count;
    screen_point corners[SIDES + PT_MAX_POINTS_PER_POLYGON];
} screen_polygon;

static void clip_to_edge(screen_polygon *shape, const linear *edge) {
    screen_polygon kept;
    kept.count = 0;
    const uint32_t room = sizeof kept.corners / sizeof *kept.corners - 1;
    for (uint32_t i = 0; i < shape->count && kept.count < room; i++) {
        const screen_point from = shape->corners[i], to = shape->corners[(i + 1) % shape->count];
        const double before = linear_at(edge, from), after = linear_at(edge, to);
        if (before >= 0) kept.corners[kept.count++] = from;
        if ((before >= 0) == (after >= 0)) continue;
        const double share = before / (before - after);
        kept.corners[kept.count++] =
            (screen_point){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
    }
    shape->count = kept.count;
    for (uint32_t i = 0; i < kept.count; i++) shape->corners[i] = kept.corners[i];
}

static void find_part_near(const projection *seen, screen_point at, double reach,
                           screen_polygon *out) {
    out->count = SIDES;
    for (int i = 0; i < SIDES; i++)
        out->corners[i] = (screen_point){at.x + OCTAGON[i].x * reach, at.y + OCTAGON[i].y * reach};
    for (uint32_t i = 0; i < seen->edge_count; i++) clip_to_edge(out, &seen->edges[i]);
}

// Whether some part of the surface within reach lies between the entry and the occluder.
static bool shows_nearby(const ray_segment *along, const projection *seen) {
    screen_polygon nearby;
    find_part_near(seen, along->query->ray, along->query->reach + along->passed.crack, &nearby);
    bool unoccluded = false, entered = false;
    for (uint32_t i = 0; i < nearby.count; i++) {
        const screen_point at = nearby.corners[i];
        unoccluded |= is_unoccluded(along, seen, seen->bias, at);
        entered |= may_be_past_entry(along, seen, at);
    }
    return unoccluded && entered;
}

static pixel_verdict check_cutoff(const ray_segment *along, bool can_branch) {
    const pixel_query *query = along->query;
    const pt_limits *limits = &query->with->limits;
    const bool has_cause = along->passed.openings > limits->depth || along->passed.met_detour ||
                           (can_branch && along->search.from->bounces >= limits->bounces);
    if (!has_cause || (query->repaired && !along->passed.met_edge)) return PIXEL_WRONG_POLYGON;
    if (query->depth && *query->depth != INFINITY) return PIXEL_WRONG_POLYGON;
    const bool is_black = query->with->shading == PT_SHADING_NONE || query->color == 0xff000000;
    return is_black ? PIXEL_RIGHT : PIXEL_WRONG_COLOR;
}

// The walls behind a detail are walked too, so a crack among them also causes a repair.
static bool hides_a_crack(const ray_segment *along, const projection *seen) {
    if (!is_layer(seen)) return false;
    const uint32_t id = seen->id;
    ray_segment onward = *along;
    onward.skips_details = true;
    find_occluder(&onward, along->search.from);
    return cracks_on_ray(along->query->with, &onward.search, onward.occluder_id, id).in_cell;
}

// The depth of the surface's plane, give or take how far floats can shift it on the screen.
static bool allows_depth(const ray_segment *along, const projection *seen, float depth) {
    if (seen->shape.material->kind == PT_MATERIAL_SKY) return depth == INFINITY;
    const double expected = linear_at(&seen->inverse_depth, along->query->pixel);
    const double shift = float_drift(&along->search.from->pinhole) + along->passed.crack;
    return depth > 0 && depth < INFINITY &&
           fabs(1 / (double)depth - expected) <=
               fabs(expected) * (DEPTH_ERROR + seen->depth_error) +
                   shift * linear_slope(&seen->inverse_depth);
}

static pixel_verdict check_surface(const ray_segment *along) {
    const pixel_query *query = along->query;
    const projection *seen = project(query->with->projections, along->search.from, query->id);
    // Rounding can turn a sliver either way, and then nothing says how its texture lies.
    if (along->at_crack_of_polygon && seen->shape.material &&
        (!seen->visible || seen->depth_error >= 1))
        return PIXEL_RIGHT;
    if (!seen->visible || !(along->at_crack_of_polygon || shows_nearby(along, seen)) ||
        opacity_of(along, seen) == OPACITY_HOLE)
        return PIXEL_WRONG_POLYGON;
    if (query->repaired && !along->passed.met_edge && !is_on_edge(along, seen, query->pixel) &&
        !hides_a_crack(along, seen))
        return PIXEL_WRONG_POLYGON;
    // That search may have reused the projection's memory.
    seen = project(query->with->projections, along->search.from, query->id);
    if (query->depth && !allows_depth(along, seen, *query->depth)) return PIXEL_WRONG_POLYGON;
    if (query->with->shading == PT_SHADING_NONE) return PIXEL_RIGHT;
    const sampler source = tracer_sampler(query->with, along->search.from, seen, query->block);
    return sample_allows_color(&source, query->pixel, query->color) ? PIXEL_RIGHT
                                                                    : PIXEL_WRONG_COLOR;
}

static pixel_verdict better(pixel_verdict a, pixel_verdict b) { return a > b ? a : b; }

// A ray in a crack may get past the occluder, and into a wider crack behind it.
static void pass_through_cracks(ray_segment *along) {
    const pixel_query *query = along->query;
    for (;;) {
        const ray_cracks cracks =
            cracks_on_ray(query->with, &along->search, along->occluder_id, query->id);
        along->at_crack_of_polygon |= cracks.at_candidate;
        along->passed.met_edge |= cracks.width > 0;
        // Nothing repairs a crack through which a polygon that is drawn whole shows. The walk has
        // rightly skipped whatever lies between.
        const bool leaks = cracks.in_cell && query->draw == PT_DRAW_WHOLE && !query->repaired;
        const bool widens = cracks.width > along->passed.crack;
        if (!widens && !leaks) return;
        along->passed.crack = fmax(along->passed.crack, cracks.width);
        along->passed.leaked |= leaks;
        find_occluder(along, along->search.from);
        if (along->passed.leaked) return;
    }
}

static bool visit_grazed_opening(void *visitor, uint32_t id) {
    const projection *seen = met_surface(visitor, id);
    if (seen && projection_bounces(seen)) add_branch(visitor, id);
    return false;
}

// The ray can miss the box of a mirror or teleport although it passes within the seam of its edge.
static void find_grazed_branches(ray_segment *along) {
    const screen_point ray = along->query->ray;
    ray_search beside = along->search;
    beside.visit = visit_grazed_opening;
    for (int i = 0; i < SIDES; i++) {
        beside.first = (screen_point){ray.x + OCTAGON[i].x * SEAM, ray.y + OCTAGON[i].y * SEAM};
        surface_tree_search_openings(along->query->with->boxes, &beside);
    }
}

// An opening that is seen edge-on can own a pixel that lies beyond its horizon. What shows through
// it is then found with a ray that does pass through it.
static pixel_query query_through(const ray_segment *along, const projection *opening) {
    pixel_query through = *along->query;
    if (projection_inset(opening, through.ray) >= 0) return through;
    screen_polygon nearby;
    find_part_near(opening, through.ray, float_drift(&along->search.from->pinhole), &nearby);
    if (!nearby.count) find_part_near(opening, through.ray, edge_margin(along), &nearby);
    if (nearby.count) through.ray = (screen_point){0, 0};
    for (uint32_t i = 0; i < nearby.count; i++) {
        through.ray.x += nearby.corners[i].x / nearby.count;
        through.ray.y += nearby.corners[i].y / nearby.count;
    }
    return through;
}

static pixel_verdict follow_ray(const pixel_query *query, const view *from, ray_history before) {
    const tracer *with = query->with;
    ray_segment along = {.query = query,
                         .entry = {from->entry_inverse_depth, 1, from->entry_depth_error},
                         .passed = before};
    find_occluder(&along, from);
    if (query->allows_cracks) pass_through_cracks(&along);
    if (query->allows_cracks && query->repaired) find_grazed_branches(&along);
    along.search.visit = visit_opening;
    if (query->repaired || query->id == PT_ID_CUTOFF)
        surface_tree_search_openings(with->boxes, &along.search);

    pixel_verdict best = query->id == PT_ID_CUTOFF ? PIXEL_WRONG_POLYGON : check_surface(&along);
    bool can_branch = false;
    for (uint32_t i = 0; i < along.branch_count && best != PIXEL_RIGHT; i++) {
        const uint32_t id = along.branches[i];
        const projection *opening = project(with->projections, from, id);
        const pixel_query through = query_through(&along, opening);
        if (!is_unoccluded(&along, opening, 1, through.ray)) continue;
        can_branch = true;
        if (from->bounces >= with->limits.bounces) break;
        const view beyond = view_through(with->projections, from, id);
        ray_history onward = along.passed;
        if (query->allows_detours) onward.start = route_through(&along, id);
        best = better(best, follow_ray(&through, &beyond, onward));
    }
    return query->id == PT_ID_CUTOFF ? better(best, check_cutoff(&along, can_branch)) : best;
}

static pixel_verdict check_with_rays(const pixel_query *centre) {
    const view *camera = &centre->with->camera;
    const ray_history at_eye = {.start.cell = centre->with->eye_cell};
    pixel_verdict best = follow_ray(centre, camera, at_eye);
    // Rays around the centre look past a silhouette. A repair gets no such allowance.
    pixel_query beside = *centre;
    beside.reach = SEAM;
    const double radius = EDGE_REACH - SEAM;
    for (int i = 0; i < SIDES && best != PIXEL_RIGHT && !centre->repaired; i++) {
        beside.ray = (screen_point){centre->pixel.x + OCTAGON[i].x * radius,
                                    centre->pixel.y + OCTAGON[i].y * radius};
        best = better(best, follow_ray(&beside, camera, at_eye));
    }
    if (best == PIXEL_RIGHT) return best;
    pixel_query in_crack = *centre;
    in_crack.allows_cracks = true;
    return better(best, follow_ray(&in_crack, camera, at_eye));
}

pixel_verdict recheck_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y,
                            drawn_pixel drawn) {
    const screen_point pixel = {x + 0.5, y + 0.5};
    pixel_query centre = {
        .with = with,
        .draw = draw,
        .pixel = pixel,
        .block = {pixel.x - x % BLOCK_SIDE, pixel.y - y % BLOCK_SIDE},
        .id = drawn.id & ~PT_ID_REPAIRED,
        .color = drawn.color,
        .depth = drawn.depth,
        .repaired = drawn.id & PT_ID_REPAIRED,
        .ray = pixel,
        .reach = EDGE_REACH,
    };
    if (centre.id != PT_ID_CUTOFF && centre.id >= surface_count(with->surfaces))
        return PIXEL_WRONG_POLYGON;
    const pixel_verdict verdict = check_with_rays(&centre);
    // An opening that is drawn whole is black also for rays that reach it by a shorter way.
    centre.allows_detours = centre.id == PT_ID_CUTOFF && draw == PT_DRAW_WHOLE;
    return verdict == PIXEL_WRONG_POLYGON && centre.allows_detours ? check_with_rays(&centre)
                                                                   : verdict;
}
