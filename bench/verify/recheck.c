#include "bench/verify/recheck.h"

#include "scenes/vector.h"

// In pixels.
static const double REACH = 0.25;         // How far from a polygon it may still be drawn.
static const double VERY_EDGE = 1.0 / 32; // How far from an edge rounding may open a seam.

static const double DEPTH_TIE = 2e-6; // Relative.

enum { SIDES = 8, MAX_TURNS = 16 };
static const screen_point OCTAGON[SIDES] = {
    {1, 0},  {M_SQRT1_2, M_SQRT1_2},   {0, 1},  {-M_SQRT1_2, M_SQRT1_2},
    {-1, 0}, {-M_SQRT1_2, -M_SQRT1_2}, {0, -1}, {M_SQRT1_2, -M_SQRT1_2},
};

// What the engine says of a pixel, and one ray near its centre that may bear it out.
typedef struct claim {
    const tracer *with;
    pt_draw draw;
    screen_point pixel, block;
    uint32_t id, color;
    bool repaired;
    screen_point ray;
    double reach; // From the ray.
} claim;

// What the ray has met in the views before the current one.
typedef struct history {
    uint32_t openings;
    bool met_edge;
} history;

// A plane as depth tests see it.
typedef struct depth_plane {
    linear inverse_depth;
    double bias, noise;
} depth_plane;

// The ray in one view. It ends at the blocker, the nearest surface that no rounding could move out
// of its way.
typedef struct stretch {
    const claim *asked;
    ray_search search;
    depth_plane entry, blocker;
    uint32_t turns[MAX_TURNS], turn_count; // Mirrors and teleports that it may take.
    history passed;
} stretch;

static depth_plane plane_of(const projection *seen, double bias) {
    return (depth_plane){seen->inverse_depth, bias, seen->noise};
}

// Whether a plane is at least as near as another, give or take rounding.
static bool ties_or_beats(const stretch *along, depth_plane first, depth_plane second,
                          screen_point at) {
    const double drift = float_drift(&along->search.from->pinhole) *
                         (linear_slope(&first.inverse_depth) + linear_slope(&second.inverse_depth));
    const double share = 1 + DEPTH_TIE + first.noise + second.noise;
    return linear_at(&first.inverse_depth, at) * first.bias * share + drift >=
           linear_at(&second.inverse_depth, at) * second.bias;
}

static bool may_be_past_entry(const stretch *along, const projection *seen, screen_point at) {
    if (!seen->lies_in_entry) return ties_or_beats(along, along->entry, plane_of(seen, 1), at);
    // The entry wins an exact tie, unless floats are off by more than the bias.
    const double inverse_depth =
        linear_at(&seen->inverse_depth, at) * (1 + seen->noise + along->entry.noise);
    return inverse_depth < linear_at(&along->entry.inverse_depth, at) ||
           ties_or_beats(along, along->entry, plane_of(seen, seen->bias + DEPTH_BIAS), at);
}

static bool is_surely_past_entry(const stretch *along, const projection *seen, screen_point at) {
    return !seen->lies_in_entry &&
           !ties_or_beats(along, plane_of(seen, seen->bias + DEPTH_BIAS), along->entry, at);
}

static bool is_unblocked(const stretch *along, const projection *seen, double bias,
                         screen_point at) {
    return ties_or_beats(along, plane_of(seen, bias), along->blocker, at);
}

// NULL unless the ray passes through the surface or along its very edge.
static const projection *met_surface(const stretch *along, uint32_t id) {
    const screen_point ray = along->asked->ray;
    const projection *seen = project(along->asked->with->projections, along->search.from, id);
    const bool met = seen->visible && projection_inset(seen, ray) >= -VERY_EDGE &&
                     linear_at(&seen->inverse_depth, ray) > 0 &&
                     may_be_past_entry(along, seen, ray);
    return met ? seen : NULL;
}

static opacity opacity_of(const stretch *along, const projection *seen) {
    const claim *asked = along->asked;
    const sampler mask = tracer_sampler(asked->with, along->search.from, seen, asked->block);
    return sample_opacity(&mask, asked->pixel);
}

static bool note_solid(void *visitor, uint32_t id) {
    stretch *along = visitor;
    const screen_point ray = along->asked->ray;
    const projection *seen = met_surface(along, id);
    if (!seen) return false;
    const bool bounces = projection_bounces(seen),
               is_solid = opacity_of(along, seen) == OPACITY_SOLID;
    if (bounces && along->turn_count < MAX_TURNS) along->turns[along->turn_count++] = id;
    const depth_plane plane = plane_of(seen, is_solid ? seen->bias : 1);
    const double inverse_depth = linear_at(&plane.inverse_depth, ray) * plane.bias;
    if (!(is_solid || bounces) || inverse_depth <= along->search.inverse_depth[0] ||
        projection_inset(seen, ray) < VERY_EDGE || !is_surely_past_entry(along, seen, ray))
        return false;
    along->blocker = plane;
    along->search.inverse_depth[0] = inverse_depth;
    return true;
}

// Points that were rounded leave T-junctions open, by about as much as they bend a polygon.
static bool is_on_edge(const stretch *along, const projection *seen, screen_point at) {
    const double pixels_per_unit =
        vec3_length(pinhole_ray(&along->search.from->pinhole, at.x, at.y)) *
        along->search.from->pinhole.focal_length * linear_at(&seen->inverse_depth, at);
    const double gap = VERY_EDGE + 2 * along->asked->with->rounding * pixels_per_unit;
    return fabs(projection_inset(seen, at)) <= gap || !is_surely_past_entry(along, seen, at);
}

static bool note_passage(void *visitor, uint32_t id) {
    stretch *along = visitor;
    const screen_point ray = along->asked->ray;
    const projection *seen = met_surface(along, id);
    if (!seen || !is_unblocked(along, seen, 1, ray)) return false;
    along->passed.openings += seen->shape.kind != PT_WALL;
    along->passed.met_edge |= is_on_edge(along, seen, ray);
    return false;
}

typedef struct outline {
    uint32_t count;
    screen_point corners[SIDES + PT_MAX_POINTS_PER_POLYGON];
} outline;

static void keep_inside(outline *shape, const linear *edge) {
    outline kept;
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

// Whether some part of the surface within reach lies between the entry and the blocker.
static bool shows_nearby(const stretch *along, const projection *seen) {
    const claim *asked = along->asked;
    outline nearby;
    nearby.count = SIDES;
    for (int i = 0; i < SIDES; i++)
        nearby.corners[i] = (screen_point){asked->ray.x + OCTAGON[i].x * asked->reach,
                                           asked->ray.y + OCTAGON[i].y * asked->reach};
    for (uint32_t i = 0; i < seen->edge_count; i++) keep_inside(&nearby, &seen->edges[i]);
    bool unblocked = false, entered = false;
    for (uint32_t i = 0; i < nearby.count; i++) {
        const screen_point at = nearby.corners[i];
        unblocked |= is_unblocked(along, seen, seen->bias, at);
        entered |= may_be_past_entry(along, seen, at);
    }
    return unblocked && entered;
}

static pixel_verdict rule_on_cutoff(const stretch *along, bool can_turn) {
    const claim *asked = along->asked;
    const pt_limits *limits = &asked->with->limits;
    // A portal that is drawn whole is black also for rays that reach it by a shorter way.
    const bool any_opening = asked->draw == PT_DRAW_WHOLE && limits->depth < PT_DEFAULT_DEPTH;
    const bool has_cause = along->passed.openings > (any_opening ? 0 : limits->depth) ||
                           (can_turn && along->search.from->bounces >= limits->bounces);
    if (!has_cause || (asked->repaired && !along->passed.met_edge)) return PIXEL_WRONG_POLYGON;
    const bool is_black = asked->with->shading == PT_SHADING_NONE || asked->color == 0xff000000;
    return is_black ? PIXEL_RIGHT : PIXEL_WRONG_COLOR;
}

static pixel_verdict rule_on_surface(const stretch *along) {
    const claim *asked = along->asked;
    const projection *seen = project(asked->with->projections, along->search.from, asked->id);
    if (!seen->visible || !shows_nearby(along, seen) || opacity_of(along, seen) == OPACITY_HOLE)
        return PIXEL_WRONG_POLYGON;
    if (asked->repaired && !along->passed.met_edge && !is_on_edge(along, seen, asked->pixel))
        return PIXEL_WRONG_POLYGON;
    if (asked->with->shading == PT_SHADING_NONE) return PIXEL_RIGHT;
    const sampler source = tracer_sampler(asked->with, along->search.from, seen, asked->block);
    return sample_allows_color(&source, asked->pixel, asked->color) ? PIXEL_RIGHT
                                                                    : PIXEL_WRONG_COLOR;
}

static pixel_verdict better(pixel_verdict a, pixel_verdict b) { return a > b ? a : b; }

static pixel_verdict follow(const claim *asked, const view *from, history before) {
    const tracer *with = asked->with;
    stretch along = {.asked = asked,
                     .entry = {from->entry_inverse_depth, 1, from->entry_noise},
                     .passed = before};
    along.search =
        (ray_search){.from = from, .first = asked->ray, .visit = note_solid, .visitor = &along};
    surface_tree_search_ray(with->boxes, &along.search);
    along.search.visit = note_passage;
    if (asked->repaired || asked->id == PT_ID_CUTOFF)
        surface_tree_search_openings(with->boxes, &along.search);

    pixel_verdict best = asked->id == PT_ID_CUTOFF ? PIXEL_WRONG_POLYGON : rule_on_surface(&along);
    bool can_turn = false;
    for (uint32_t i = 0; i < along.turn_count && best != PIXEL_RIGHT; i++) {
        if (!is_unblocked(&along, project(with->projections, from, along.turns[i]), 1, asked->ray))
            continue;
        can_turn = true;
        if (from->bounces >= with->limits.bounces) break;
        const view beyond = view_through(with->projections, from, along.turns[i]);
        best = better(best, follow(asked, &beyond, along.passed));
    }
    return asked->id == PT_ID_CUTOFF ? better(best, rule_on_cutoff(&along, can_turn)) : best;
}

pixel_verdict recheck_pixel(const tracer *with, pt_draw draw, uint32_t x, uint32_t y, uint32_t id,
                            uint32_t color) {
    const screen_point pixel = {x + 0.5, y + 0.5};
    claim asked = {
        .with = with,
        .draw = draw,
        .pixel = pixel,
        .block = {pixel.x - x % BLOCK_SIDE, pixel.y - y % BLOCK_SIDE},
        .id = id & ~PT_ID_REPAIRED,
        .color = color,
        .repaired = id & PT_ID_REPAIRED,
        .ray = pixel,
        .reach = REACH,
    };
    if (asked.id != PT_ID_CUTOFF && asked.id >= surface_count(with->surfaces))
        return PIXEL_WRONG_POLYGON;
    pixel_verdict best = follow(&asked, &with->camera, (history){0});
    // Rays around the centre look past a silhouette. A repair gets no such allowance.
    asked.reach = VERY_EDGE;
    const double radius = REACH - VERY_EDGE;
    for (int i = 0; i < SIDES && best != PIXEL_RIGHT && !asked.repaired; i++) {
        asked.ray =
            (screen_point){pixel.x + OCTAGON[i].x * radius, pixel.y + OCTAGON[i].y * radius};
        best = better(best, follow(&asked, &with->camera, (history){0}));
    }
    return best;
}
