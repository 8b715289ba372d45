#include "engine/visibility/clusters.h"

#include "engine/projection/clip.h"
#include "engine/projection/detail_pack.h"
#include "engine/visibility/footprints.h"
#include "engine/visibility/holes.h"
#include "engine/visibility/rasterizer.h"
#include "engine/world/bake.h"

// The polygons of a pack that may show.
typedef struct pack_to_draw {
    pt_projected_pack projected;
    pt_pack_lanes lanes;
    uint32_t first_face;
    const pt_surface *surfaces; // By lane.
} pack_to_draw;

PT_INLINE bool is_small(const pack_to_draw *pack, uint32_t lane) {
    return pack->lanes.small >> lane & 1;
}

PT_INLINE pt_depth_plane depth_plane_of(const pack_to_draw *pack, uint32_t lane) {
    const pt_projected_pack *p = &pack->projected;
    return (pt_depth_plane){
        {p->per_x[lane], p->per_y[lane], p->origin[lane]}, p->nearest[lane], p->farthest[lane]};
}

// Field by field: a copy of the whole would have to wait for the stores that made it.
PT_INLINE void set_primitive(pt_primitive *out, const pack_to_draw *pack, uint32_t lane) {
    const pt_projected_pack *p = &pack->projected;
    out->surface = &pack->surfaces[lane];
    out->depth.gradient.x = p->per_x[lane];
    out->depth.gradient.y = p->per_y[lane];
    out->depth.gradient.origin = p->origin[lane];
    out->depth.nearest = p->nearest[lane];
    out->depth.farthest = p->farthest[lane];
    out->face = pack->first_face + lane;
    out->id_flags = 0;
    out->kind = is_small(pack, lane) ? PT_SMALL_POLYGON : PT_LARGE_POLYGON;
}

PT_INLINE void cover_polygon(const pt_visibility *state, pt_rasterizer *r,
                             const pt_screen_polygon *polygon, pt_window window) {
    const pt_rect rect = polygon->rect;
    const pt_row_limits limits = row_limits_of(rect);
    pt_edge edges[PT_MAX_DETAIL_CORNERS];
    PT_UNROLLED_FOR (uint32_t i = 0; i < polygon->edge_count; i++) edges[i] = edge_of(polygon, i);
    int32_t y = top_of(rect) & -PT_LANES;
    vf rows = to_float(lane_numbers() + y);
    do {
        pt_row_bounds bounds = bounds_by(edges[0], rows);
        PT_UNROLLED_FOR (uint32_t i = 1; i < polygon->edge_count; i++)
            bounds = tighter(bounds, bounds_by(edges[i], rows));
        const pt_row_pixels cut =
            pixels_in_rows(bounds, &limits, rows, load_u(spans_at(window, y)));
        const vu spans = spans_between(cut.first, cut.end);
        pt_cover_rows(state, r, spans, y, rect);
        rows += PT_LANES;
    } while ((y += PT_LANES) < bottom_of(rect));
}

// Returns whether any pixel was in an earlier fragment.
PT_INLINE bool cover_pack(pt_visibility *state, const pack_to_draw *pack, uint32_t lanes,
                          uint32_t corners, pt_window window, pt_raster_options options) {
    pt_rasterizer r = pt_start_rasterizer(state, options);
    pt_primitive *const primitives = state->primitives.items;
    uint32_t count = state->primitives.count;
    for (; lanes; lanes &= lanes - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(lanes), before = r.list.strips.count;
        const pt_screen_polygon polygon = {pack->projected.rects[lane],
                                           &pack->projected.edges[lane], corners};
        set_primitive(&primitives[count], pack, lane);
        pt_start_polygon(&r, depth_plane_of(pack, lane), count);
        cover_polygon(state, &r, &polygon, window);
        count += r.list.strips.count != before;
    }
    state->primitives.count = count;
    return pt_finish_rasterizer(state, &r);
}

// Takes in the fragments from `first` on, and returns where the next will start.
static uint32_t add_waiting(pt_visibility *state, uint32_t first, pt_block_queue *holes) {
    if (first < state->fragments.strips.count && !state->only_lists) {
        pt_finish_holes(state, first, holes);
        pt_add_fragments(state, first);
    }
    return state->fragments.strips.count;
}

// For polygons that lose pixels in other ways than by depth, or are counted.
__attribute__((noinline)) static void draw_pack_in_steps(pt_visibility *state,
                                                         const pt_cluster *cluster,
                                                         pack_to_draw *pack, pt_window window) {
    // The fourth edge of a triangle says x >= 0.
    if (cluster->corner_count == 3)
        for (uint32_t lane = 0; lane < PT_PACK_SIZE; lane++) {
            float *edge = &pack->projected.edges[3 * PT_EDGE_FLOATS + lane];
            edge[PT_EDGE_SLOPE] = edge[PT_EDGE_LEFT] = 0;
            edge[PT_EDGE_RIGHT] = PT_RECT_LIMIT;
        }
    for (uint32_t lanes = pack->lanes.kept; lanes; lanes &= lanes - 1)
        pt_fetch_surface(&pack->surfaces[__builtin_ctz(lanes)]);
    pt_block_queue small;
    pt_start_holes(state, &small);
    uint32_t first_waiting = state->fragments.strips.count;
    const uint32_t tiny = pack->lanes.kept & pack->lanes.tiny;
    for (uint32_t order = (pack->lanes.kept ^ tiny) | tiny << PT_PACK_SIZE; order;
         order &= order - 1) {
        const uint32_t lane = (uint32_t)__builtin_ctz(order) % PT_PACK_SIZE;
        // Only small polygons wait for each other: a large one must know what it overlaps.
        const bool is_large = !is_small(pack, lane);
        if (is_large) first_waiting = add_waiting(state, first_waiting, &small);
        const uint32_t first = state->fragments.strips.count;
        const bool overlaps = cover_pack(state, pack, 1U << lane, 4, window,
                                         (pt_raster_options){PT_LIST_ONLY, .checks_extras = true});
        if (state->fragments.strips.count == first) continue;
        pt_primitive *own = &state->primitives.items[state->primitives.count - 1];
        if (state->viewpoint->bounces) {
            pt_cut_at_entrance(state, first, &own->depth);
            pt_drop_empty_fragments(&state->fragments, first);
        }
        if (cluster->masked && !state->only_lists)
            pt_cut_holes(state, own, first, !overlaps, &small);
    }
    (void)add_waiting(state, first_waiting, &small);
}

// The tiny polygons come last, on either path: the order settles ties in depth.
PT_INLINE void draw_pack(pt_visibility *state, const pt_cluster *cluster, pack_to_draw *pack,
                         uint32_t corners, pt_window window) {
    pt_reserve_polygons(state, PT_PACK_SIZE);
    if (cluster->masked || state->viewpoint->bounces || state->counters || state->only_lists) {
        draw_pack_in_steps(state, cluster, pack, window);
        return;
    }
    const uint32_t tiny = pack->lanes.kept & pack->lanes.tiny;
    if (tiny != pack->lanes.kept)
        state->has_overlap |= cover_pack(state, pack, pack->lanes.kept ^ tiny, corners, window,
                                         (pt_raster_options){.use = PT_ADD_OCCLUDER});
    state->has_overlap |= cover_pack(state, pack, tiny, corners, window,
                                     (pt_raster_options){PT_ADD_OCCLUDER, .is_tiny = true});
}

static void add_footprint(pt_footprints *footprints, const pack_to_draw *pack) {
    pt_rect rect = PT_NO_RECT;
    float farthest = INFINITY;
    for (uint32_t lanes = pack->lanes.kept; lanes; lanes &= lanes - 1) {
        const int lane = __builtin_ctz(lanes);
        rect = rect_around(rect, pack->projected.rects[lane]);
        farthest = (float)lesser(farthest, pack->projected.farthest[lane]);
    }
    pt_add_footprint(footprints, rect, farthest);
}

PT_INLINE void draw_packs(pt_visibility *state, const pt_cluster *cluster,
                          const pt_pack_vec3 *points, const pt_surface *surfaces, uint32_t corners,
                          pt_window window, pt_rect within) {
    const uint32_t all = (uint32_t)((UINT64_C(1) << cluster->faces.count) - 1);
    for (uint32_t i = 0; i < cluster->faces.count; i += PT_PACK_SIZE, points += corners) {
        const pt_detail_pack source = {points, all >> i & 0xff, cluster->two_sided >> i,
                                       state->world->detail_depth_scale};
        pack_to_draw pack;
        pack.lanes =
            pt_project_detail_pack(state->viewpoint, source, (int)corners, within, &pack.projected);
        pack.first_face = cluster->faces.first + i;
        pack.surfaces = surfaces + i;
        if (!pack.lanes.kept) continue;
        const uint32_t before = state->primitives.count;
        draw_pack(state, cluster, &pack, corners, window);
        if (!pt_has_room_for_footprint(&state->footprints))
            pt_add_footprint(&state->footprints, within, 0);
        else if (state->primitives.count > before)
            add_footprint(&state->footprints, &pack);
    }
}

// Returns its surface.
static const pt_surface *turn_sprite(pt_visibility *state, uint32_t face, pt_pack_vec3 corners[4]) {
    const pt_world *world = state->world;
    pt_surface *surface = pt_tile_memory(state->scratch, sizeof *surface);
    *surface = *pt_surface_of(world, face);
    const pt_detail_part shape =
        pt_bake_sprite(&world->sprites[world->faces[face].id - world->first_sprite_id],
                       pt_sprite_right(state->viewpoint), surface);
    for (int i = 0; i < 4; i++) pt_set_pack_lane(&corners[i], 0, shape.points[i]);
    return surface;
}

void pt_draw_cluster(pt_visibility *state, const pt_cluster *cluster, pt_window window,
                     pt_rect rect) {
    if (state->counters) {
        state->counters->polygons_drawn += cluster->faces.count;
        state->counters->polygon_clips += cluster->faces.count;
    }
    const pt_surface *surfaces = &state->world->surfaces[cluster->first_surface];
    if (cluster->corner_count == 3) {
        draw_packs(state, cluster, cluster->corners, surfaces, 3, window, rect);
        return;
    }
    _Alignas(PT_CACHE_LINE) pt_pack_vec3 sprite[4];
    if (!cluster->corner_count) surfaces = turn_sprite(state, cluster->faces.first, sprite);
    draw_packs(state, cluster, cluster->corner_count ? cluster->corners : sprite, surfaces, 4,
               window, rect);
}
