#include "engine/tile/clusters.h"

#include "engine/projection/clip.h"
#include "engine/projection/project.h"
#include "engine/world/bake.h"

// Many details do not fit the caches, and each is read once.
PT_INLINE void fetch(const void *start, size_t bytes) {
    for (size_t i = 0; i < bytes; i += PT_CACHE_LINE) __builtin_prefetch((const char *)start + i);
}

PT_INLINE void fetch_packs(const pt_cluster *cluster) {
    const uint32_t count = (cluster->faces.count + PT_PACK_SIZE - 1) / PT_PACK_SIZE;
    if (cluster->packs) fetch(cluster->packs, count * pt_pack_bytes(PT_MIN_CORNERS));
}

PT_INLINE void paint_detail(pt_worker *worker, const pt_draw_item *cluster, uint32_t face,
                            const pt_screen_polygon *detail, const pt_surface *surface) {
    pt_tile_spans room;
    const pt_window window = pt_clip(cluster->window, detail, room.rows).window;
    if (!window.spans) return;
    const pt_stroke polygon = {
        cluster->viewpoint, surface, face, {PT_DETAIL, PT_IDS_AND_COLORS, 0}};
    pt_paint_polygon(worker, &polygon, window);
}

static void paint_pack(pt_worker *worker, const pt_draw_item *cluster, const pt_pack *pack,
                       pt_range faces) {
    const pt_world *world = worker->view.world;
    float *edges = worker->canvas.detail_edges;
    pt_rect rects[PT_PACK_SIZE];
    fetch(&world->surfaces[faces.first], faces.count * sizeof(pt_surface));
    fetch(&world->faces[faces.first], faces.count * sizeof(pt_face));
    pt_project_pack(cluster->viewpoint, pack, rects, edges);
    for (uint32_t i = 0; i < faces.count; i++) {
        if (!rects_meet(cluster->window.rect, rects[i])) continue;
        const uint32_t face = faces.first + i;
        const pt_screen_polygon detail = {rects[i], edges + i, world->faces[face].corner_count};
        paint_detail(worker, cluster, face, &detail, &world->surfaces[face]);
    }
}

static void turn_sprite(const pt_world *world, const pt_viewpoint *viewpoint, uint32_t face,
                        pt_turned_sprite *out) {
    union {
        pt_pack pack;
        char room[sizeof(pt_pack) + PT_MIN_CORNERS * sizeof(pt_pack_vec3)];
    } turned = {.room = {0}};
    turned.pack.corner_count = PT_MIN_CORNERS;
    out->viewpoint_serial = viewpoint->serial;
    out->face = face;
    out->surface = world->surfaces[face];
    pt_bake_sprite(&world->sprites[world->faces[face].id - world->first_sprite_id],
                   pt_sprite_right(viewpoint), &turned.pack, 0, &out->surface);
    pt_rect rects[PT_PACK_SIZE];
    pt_project_pack(viewpoint, &turned.pack, rects, out->edges);
    out->rect = rects[0];
}

static void paint_sprite(pt_worker *worker, const pt_draw_item *cluster, uint32_t face) {
    pt_turned_sprite *sprite = &worker->sprites[face % PT_TURNED_SPRITES];
    if (sprite->viewpoint_serial != cluster->viewpoint->serial || sprite->face != face)
        turn_sprite(worker->view.world, cluster->viewpoint, face, sprite);
    if (rects_meet(cluster->window.rect, sprite->rect))
        paint_detail(worker, cluster, face,
                     &(pt_screen_polygon){sprite->rect, sprite->edges, PT_MIN_CORNERS},
                     &sprite->surface);
}

static void paint_cluster(pt_worker *worker, const pt_draw_item *cluster) {
    const pt_range faces = worker->view.world->clusters[cluster->item].faces;
    const pt_pack *pack = worker->view.world->clusters[cluster->item].packs;
    worker->walk.counters.polygon_clips += faces.count;
    if (!pack) {
        paint_sprite(worker, cluster, faces.first);
        return;
    }
    for (uint32_t i = 0; i < faces.count; i += PT_PACK_SIZE, pack = pt_next_pack(pack)) {
        const uint32_t count = (uint32_t)lesser_int((int32_t)(faces.count - i), PT_PACK_SIZE);
        paint_pack(worker, cluster, pack, (pt_range){faces.first + i, count});
    }
}

PT_INLINE bool window_holds(pt_window outer, pt_window inner) {
    if (top_of(inner.rect) < top_of(outer.rect) || bottom_of(inner.rect) > bottom_of(outer.rect))
        return false;
    vi beyond = {0};
    for (int32_t y = top_of(inner.rect) & -PT_LANES; y < bottom_of(inner.rect); y += PT_LANES) {
        const vi a = (vi)load_u(spans_at(outer, y)), b = (vi)load_u(spans_at(inner, y));
        beyond |= ((b & 0xffff) - (a & 0xffff)) | ((a >> 16) - (b >> 16));
    }
    return !less_bits_i(beyond, splat_i(0));
}

// A cell's clusters are recorded after all that lies behind it, so this is near to far. One that
// reaches through a portal is recorded on both sides, and the nearer window holds the other.
void pt_paint_clusters(pt_worker *worker, uint32_t bounces) {
    enum { SLOTS = 64 };
    const pt_draw_item *painted[SLOTS] = {0};
    // Which repeats are found depends on the tile, and a picture must not.
    const bool may_skip = worker->view.overlay != PT_OVERLAY_OVERDRAW;
    const pt_draw_list *clusters = &worker->walk.clusters;
    for (uint32_t i = clusters->count; i-- > 0;) {
        const pt_draw_item *cluster = &clusters->items[i], **last = &painted[cluster->item % SLOTS];
        if (cluster->viewpoint->bounces != bounces) continue;
        if (may_skip && *last && (*last)->item == cluster->item &&
            (*last)->viewpoint == cluster->viewpoint &&
            window_holds((*last)->window, cluster->window))
            continue;
        *last = cluster;
        if (i > 0) fetch_packs(&worker->view.world->clusters[cluster[-1].item]);
        paint_cluster(worker, cluster);
    }
}
