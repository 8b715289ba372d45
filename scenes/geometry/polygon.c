#include "scenes/geometry/polygon.h"

#include "scenes/vector.h"

#include <string.h>

void polygon_copy(convex_polygon shape, polygon_buffer *out) {
    memcpy(out->points, shape.points, shape.count * sizeof *shape.points);
    out->count = shape.count;
}

bounding_box polygon_bounds(convex_polygon shape) {
    bounding_box box = {shape.points[0], shape.points[0]};
    for (uint32_t i = 1; i < shape.count; i++)
        box =
            (bounding_box){vec3_min(box.low, shape.points[i]), vec3_max(box.high, shape.points[i])};
    return box;
}

double bounds_gap(const bounding_box *a, const bounding_box *b) {
    const pt_vec3 gap = vec3_max(vec3_sub(a->low, b->high), vec3_sub(b->low, a->high));
    const double level = gap.x > gap.y ? gap.x : gap.y;
    return level > gap.z ? level : gap.z;
}

static bool is_corner(pt_vec3 before, pt_vec3 point, pt_vec3 after, double epsilon) {
    const pt_vec3 chord = vec3_sub(after, before);
    return vec3_length(vec3_cross(chord, vec3_sub(point, before))) > epsilon * vec3_length(chord);
}

uint32_t polygon_simplify(convex_polygon ring, pt_vec3 normal, double epsilon, pt_vec3 *out) {
    if (ring.count < 3) return 0;
    const bool reversed = vec3_dot(polygon_area_vector(ring.points, ring.count), normal) < 0;
    uint32_t count = ring.count;
    for (uint32_t i = 0; i < count; i++) out[i] = ring.points[reversed ? count - 1 - i : i];
    for (uint32_t i = 0; i < count && count >= 3;) {
        if (is_corner(out[(i + count - 1) % count], out[i], out[(i + 1) % count], epsilon))
            i++;
        else
            memmove(&out[i], &out[i + 1], (--count - i) * sizeof *out);
    }
    return count >= 3 ? count : 0;
}

uint32_t polygon_clip(convex_polygon whole, const double *heights, clip_side kept, pt_vec3 *out,
                      uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole.count; i++) {
        clip_vertex added[2];
        const uint32_t added_count = polygon_clip_edge(heights, whole.count, i, kept, added);
        for (uint32_t k = 0; k < added_count; k++, count++) {
            if (count >= capacity) continue;
            const uint32_t to = added[k].to;
            out[count] = to == i ? whole.points[i]
                                 : vec3_lerp(whole.points[i], whole.points[to],
                                             heights[i] / (heights[i] - heights[to]));
        }
    }
    return count;
}

static bool clip_into(const polygon_buffer *whole, const double *heights, clip_side kept,
                      polygon_buffer *part) {
    part->count =
        polygon_clip(polygon_in(whole), heights, kept, part->points, PT_MAX_POINTS_PER_POLYGON);
    return part->count <= PT_MAX_POINTS_PER_POLYGON;
}

bool polygon_trim(polygon_buffer *shape, const polygon_stencil *stencil,
                  polygon_callback *on_offcut, void *context) {
    const convex_polygon edges = stencil->shape;
    for (uint32_t edge = 0; edge < edges.count && shape->count; edge++) {
        const pt_vec3 from = edges.points[edge], to = edges.points[(edge + 1) % edges.count];
        const pt_vec3 inward = vec3_normalize(vec3_cross(stencil->normal, vec3_sub(to, from)));
        double heights[PT_MAX_POINTS_PER_POLYGON];
        bool inside = false, outside = false;
        for (uint32_t i = 0; i < shape->count; i++) {
            const double height = vec3_dot(inward, vec3_sub(shape->points[i], from));
            // Only a point that is all but on the edge may stand in for a crossing, or the two
            // parts would be bent.
            heights[i] = fabs(height) > stencil->epsilon / 16 ? height : 0;
            inside |= height > stencil->epsilon;
            outside |= height < -stencil->epsilon;
        }
        if (!outside) continue;

        polygon_buffer part;
        if (!inside) {
            if (on_offcut) on_offcut(context, polygon_in(shape));
            shape->count = 0;
            break;
        }
        if (on_offcut) {
            if (!clip_into(shape, heights, CLIP_KEEP_BELOW, &part)) return false;
            on_offcut(context, polygon_in(&part));
        }
        if (!clip_into(shape, heights, CLIP_KEEP_ABOVE, &part)) return false;
        polygon_copy(polygon_in(&part), shape);
    }
    return true;
}
