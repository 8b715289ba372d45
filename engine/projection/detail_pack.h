// Projects a pack of details. Those that face away or cover no pixel centre are dropped before
// their edges are worked out, which is most of them in a dense mesh.
#pragma once

#include "engine/projection/boxes.h"
#include "engine/projection/lanes.h"
#include "engine/projection/spans.h"

// In pixels, of a polygon's rectangle in the whole frame, so that the tile makes no difference.
enum { PT_SMALL_AREA = 48 * 48, PT_TINY_SIDE = 24 };

typedef struct pt_projected_pack {
    _Alignas(PT_CACHE_LINE) pt_rect rects[PT_PACK_SIZE]; // Cut to the one that was asked for.
    float edges[PT_MAX_DETAIL_CORNERS * PT_EDGE_FLOATS];
    // Inverse depth: its gradient, and its range over the corners.
    float per_x[PT_PACK_SIZE], per_y[PT_PACK_SIZE], origin[PT_PACK_SIZE];
    float nearest[PT_PACK_SIZE], farthest[PT_PACK_SIZE];
} pt_projected_pack;

// A bit for each polygon.
typedef struct pt_pack_lanes {
    uint32_t kept; // Those that may cover a pixel of the rectangle that was asked for.
    uint32_t small, tiny;
} pt_pack_lanes;

typedef struct pt_detail_pack {
    const pt_pack_vec3 *corners;
    uint32_t used, two_sided; // A bit for each lane.
    double depth_scale;
} pt_detail_pack;

PT_INLINE void store_inverse_depths(const pt_viewpoint *viewpoint, vectors normal, vd height,
                                    double depth_scale, vd least_w, vd most_w, int lane,
                                    pt_projected_pack *out) {
    const vd scale = -depth_scale / height, closest = splat_d(2 / PT_NEAREST_DEPTH);
    store_floats(&out->per_x[lane], dot_with(normal, viewpoint->ray_x) * scale);
    store_floats(&out->per_y[lane], dot_with(normal, viewpoint->ray_y) * scale);
    store_floats(&out->origin[lane], dot_with(normal, viewpoint->ray_origin) * scale);
    store_floats(&out->nearest[lane], depth_scale / max_d(least_w, closest));
    store_floats(&out->farthest[lane], depth_scale / max_d(most_w, closest));
}

PT_INLINE void project_detail_lanes(const pt_viewpoint *viewpoint, pt_detail_pack pack, int corners,
                                    int lane, pt_rect within, pt_projected_pack *out,
                                    pt_pack_lanes *found) {
    vectors points[PT_MAX_DETAIL_CORNERS];
    PT_UNROLLED_FOR (int i = 0; i < corners; i++) points[i] = load_vectors(&pack.corners[i], lane);
    const vectors normal =
        cross_of(difference(points[2], points[0]), difference(points[3 % corners], points[1]));
    const vectors anchor = from_eye(viewpoint, points[0]);
    const vd height = eye_height(normal, anchor);
    const vd least = least_eye_height(viewpoint, anchor) * sum_of_sizes(normal);
    uint32_t kept =
        (less_bits_d(least, height) | (less_bits_d(least, -height) & pack.two_sided >> lane)) &
        pack.used >> lane;
    if (!kept) return;

    PT_UNROLLED_FOR (int i = 0; i < corners; i++)
        points[i] = on_screen(viewpoint, from_eye(viewpoint, points[i]));
    vd least_w = points[0].z, most_w = points[0].z;
    PT_UNROLLED_FOR (int i = 1; i < corners; i++)
        least_w = min_d(least_w, points[i].z), most_w = max_d(most_w, points[i].z);
    extents box = no_extents();
    if (__builtin_expect(kept & less_bits_d(least_w, splat_d(LEAST_W)), 0)) {
        PT_UNROLLED_FOR (int i = 0; i < corners; i++) {
            const vectors from = points[i], to = points[(i + 1) % corners];
            include_edge(&box, from, to, cross_of(from, to), kept);
        }
    } else {
        PT_UNROLLED_FOR (int i = 0; i < corners; i++) include_corner(&box, points[i]);
    }
    const vu64 rects = rects_around(viewpoint, &box, splat_u64(UINT64_MAX));
    kept &= ~rects_missed(within, rects);
    if (!kept) return;

    store_u64(&out->rects[lane], (vu64)max_small_u16((vu16)rects, (vu16)splat_u64(within)));
    const vd width = box.right - box.left, tallness = box.bottom - box.top;
    found->small |= less_bits_d((width + 2) * (tallness + 2), splat_d(PT_SMALL_AREA)) << lane;
    found->tiny |= less_bits_d(max_d(width, tallness), splat_d(PT_TINY_SIDE)) << lane;
    const vu64 inward = signs_of(height * viewpoint->winding);
    PT_UNROLLED_FOR (int i = 0; i < corners; i++)
        store_edge(&out->edges[i * PT_EDGE_FLOATS + lane],
                   all_flipped(cross_of(points[i], points[(i + 1) % corners]), inward));
    store_inverse_depths(viewpoint, normal, height, pack.depth_scale, least_w, most_w, lane, out);
    found->kept |= kept << lane;
}

// `corners` is 3 or 4.
PT_INLINE pt_pack_lanes pt_project_detail_pack(const pt_viewpoint *viewpoint, pt_detail_pack pack,
                                               int corners, pt_rect within,
                                               pt_projected_pack *out) {
    pt_pack_lanes found = {0};
    for (int lane = 0; lane < PT_PACK_SIZE && pack.used >> lane; lane += PT_DOUBLE_LANES)
        project_detail_lanes(viewpoint, pack, corners, lane, within, out, &found);
    return found;
}
