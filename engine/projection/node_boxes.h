// Projects the boxes of a node's children together, in floats. See boxes.h.
#pragma once

#include "engine/projection/boxes.h"
#include "engine/simd/simd.h"

typedef struct pt_node_boxes {
    // A pt_rect's two halves, cut to the rectangle that was asked for.
    uint32_t left_top[PT_NODE_WIDTH], right_bottom[PT_NODE_WIDTH];
    float nearest[PT_NODE_WIDTH];
} pt_node_boxes;

PT_INLINE pt_screen_box pt_node_box(const pt_node_boxes *boxes, uint32_t child) {
    return (pt_screen_box){boxes->left_top[child] | (uint64_t)boxes->right_bottom[child] << 32,
                           boxes->nearest[child]};
}

// One homogeneous coordinate over boxes: its value in the middle, and its change to each side.
typedef struct pt_box_coordinate {
    vf middle, steps[3];
} pt_box_coordinate;

PT_INLINE pt_box_coordinate coordinate_along(pt_vec3 axis, pt_vec3 to_origin, const vf middle[3],
                                             const vf half[3]) {
    const float x = (float)axis.x, y = (float)axis.y, z = (float)axis.z;
    return (pt_box_coordinate){(float)dot(axis, to_origin) +
                                   (x * middle[0] + y * middle[1] + z * middle[2]),
                               {x * half[0], y * half[1], z * half[2]}};
}

PT_INLINE vf reach_over_box(const pt_box_coordinate *c) {
    return abs_f(c->steps[0]) + abs_f(c->steps[1]) + abs_f(c->steps[2]);
}

PT_INLINE vf at_corner(const pt_box_coordinate *c, int corner) {
    const vf first = corner & 1 ? c->middle + c->steps[0] : c->middle - c->steps[0];
    const vf second = corner & 2 ? first + c->steps[1] : first - c->steps[1];
    return corner & 4 ? second + c->steps[2] : second - c->steps[2];
}

// The boxes that lie wholly before pixel `first` or from pixel `end` on. It needs no division, and
// so holds for those that reach behind the eye.
PT_INLINE uint32_t beyond_sides(const pt_box_coordinate *c, const pt_box_coordinate *w,
                                int32_t first, int32_t end) {
    uint32_t beyond = 0;
    PT_UNROLLED_FOR (int side = 0; side < 2; side++) {
        const float at = (float)(side ? end : first) - 0.5F;
        const pt_box_coordinate from_side = {c->middle - at * w->middle,
                                             {c->steps[0] - at * w->steps[0],
                                              c->steps[1] - at * w->steps[1],
                                              c->steps[2] - at * w->steps[2]}};
        beyond |=
            less_bits_f(reach_over_box(&from_side), side ? from_side.middle : -from_side.middle);
    }
    return beyond;
}

typedef struct pt_pixel_range {
    vi first, end;
} pt_pixel_range;

PT_INLINE pt_pixel_range pixels_between(vf low, vf high, vi in_front, int32_t first, int32_t end) {
    const float margin = 0x1p-4F;
    const vf least = splat_f((float)first), most = splat_f((float)end);
    low = select_f(in_front, min_f(max_f(low + (1 - margin), least), most), least);
    high = select_f(in_front, min_f(max_f(high + (1 + margin), least), most), most);
    return (pt_pixel_range){truncate_i(low), truncate_i(high)};
}

// The clusters whose polygons all face away: every line from the eye into the box is nearer to the
// cone's axis than a right angle less the cone's half angle.
PT_INLINE uint32_t facing_away(const pt_detail_node *node, uint32_t lane, pt_vec3 to_origin,
                               const vf middle[3], const vf half[3]) {
    vf least_along = {0}, farthest_squared = {0};
    PT_UNROLLED_FOR (int i = 0; i < 3; i++) {
        const vf axis = load_f(&node->cone_axis[i][lane]),
                 offset = middle[i] + (float)part(to_origin, i);
        const vf farthest = abs_f(offset) + half[i];
        least_along += axis * offset - abs_f(axis) * half[i];
        farthest_squared += farthest * farthest;
    }
    const vf sine = load_f(&node->cone_sine[lane]);
    return less_bits_f(sine * sine * farthest_squared, least_along * abs_f(least_along));
}

PT_INLINE uint32_t project_node_lanes(const pt_viewpoint *viewpoint, const pt_detail_node *node,
                                      uint32_t lane, pt_rect within, pt_node_boxes *out) {
    const pt_vec3 to_origin = sub(node->origin, viewpoint->eye);
    const float padding = (float)(0x1p-19 * (largest_part(to_origin) + node->reach));
    vf middle[3], half[3];
    PT_UNROLLED_FOR (int axis = 0; axis < 3; axis++) {
        middle[axis] = load_f(&node->middle[axis][lane]);
        half[axis] = load_f(&node->half[axis][lane]) + padding;
    }
    const pt_box_coordinate x = coordinate_along(viewpoint->to_x, to_origin, middle, half);
    const pt_box_coordinate y = coordinate_along(viewpoint->to_y, to_origin, middle, half);
    const pt_box_coordinate w = coordinate_along(viewpoint->to_w, to_origin, middle, half);
    const vf least_w = w.middle - reach_over_box(&w);
    uint32_t missed = less_bits_f(w.middle, -reach_over_box(&w)) |
                      facing_away(node, lane, to_origin, middle, half);
    if (less_bits_f(least_w, splat_f(padding)))
        missed |= beyond_sides(&x, &w, left_of(within), right_of(within)) |
                  beyond_sides(&y, &w, top_of(within), bottom_of(within));

    vf left = splat_f(INFINITY), top = left, right = -left, bottom = -left;
    PT_UNROLLED_FOR (int corner = 0; corner < 8; corner++) {
        const vf scale = 1 / at_corner(&w, corner);
        const vf across = at_corner(&x, corner) * scale, down = at_corner(&y, corner) * scale;
        left = min_f(left, across), right = max_f(right, across);
        top = min_f(top, down), bottom = max_f(bottom, down);
    }
    const vi in_front = least_w >= padding;
    const pt_pixel_range columns =
        pixels_between(left, right, in_front, left_of(within), right_of(within));
    const pt_pixel_range rows =
        pixels_between(top, bottom, in_front, top_of(within), bottom_of(within));
    store_u(&out->left_top[lane], (vu)(columns.first | rows.first << 16));
    store_u(&out->right_bottom[lane],
            (vu)((PT_RECT_LIMIT - columns.end) | (PT_RECT_LIMIT - rows.end) << 16));
    store_f(&out->nearest[lane],
            (float)(1 + 2 * PT_DEPTH_BIAS) / max_f(least_w, splat_f(1 / PT_NEAREST_DEPTH)));
    return less_bits_i(columns.first, columns.end) & less_bits_i(rows.first, rows.end) & ~missed;
}

// Returns a bit for each child that a pixel of `within` may see.
PT_INLINE uint32_t pt_project_node(const pt_viewpoint *viewpoint, const pt_detail_node *node,
                                   pt_rect within, pt_node_boxes *out) {
    uint32_t seen = 0;
    for (uint32_t lane = 0; lane < node->count; lane += PT_LANES)
        seen |= project_node_lanes(viewpoint, node, lane, within, out) << lane;
    return seen & ((1U << node->count) - 1);
}
