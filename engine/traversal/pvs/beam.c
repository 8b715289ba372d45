#include "engine/traversal/pvs/beam.h"

#include <string.h>

// A steeper side would add only rounding errors.
static const double STEEPEST = 1e6;

// A rectangle's corners in the frame of another portal.
typedef struct corners {
    double along[2][4], height[4];
} corners;

PT_INLINE void measure_corners(const pt_aperture *of, pt_vec3 origin, pt_vec3 direction,
                               double out[4]) {
    const pt_half_plane side =
        pt_in_plane_of(of->portal, (pt_half_space){direction, dot(direction, origin)});
    const pt_vec2 low = side.slope * of->region.low, high = side.slope * of->region.high;
    out[0] = side.height + low[0] + low[1];
    out[1] = side.height + high[0] + low[1];
    out[2] = side.height + low[0] + high[1];
    out[3] = side.height + high[0] + high[1];
}

// The least slope with inward <= slope * height at all four corners, where `inward` is measured
// from an edge toward its own rectangle. Infinite if there is none.
PT_INLINE double separating_slope(const double along[4], double edge, double sign,
                                  const corners *other, const double inverse[4], double epsilon) {
    double slope = -INFINITY;
    for (int i = 0; i < 4; i++)
        if (inverse[i] > 0) slope = greater(slope, sign * (along[i] - edge) * inverse[i]);
    for (int i = 0; i < 4; i++)
        if (inverse[i] == 0 && sign * (along[i] - edge) > slope * other->height[i] + epsilon)
            return INFINITY;
    return slope;
}

// The planes through the edges of `own` that have it on one side and `other` on the other. `other`
// lies along `up` from it. The beam is on the side of `own` if `sense` is 1, and else it is -1.
PT_INLINE void add_edge_planes(pt_beam *beam, const pt_aperture *own, const pt_aperture *other,
                               pt_vec3 up, double sense) {
    const pt_graph_portal *portal = own->portal;
    const double epsilon = portal->epsilon + other->portal->epsilon;
    corners seen;
    measure_corners(other, portal->origin, up, seen.height);
    double inverse[4], highest = 0;
    for (int i = 0; i < 4; i++) {
        inverse[i] = seen.height[i] > epsilon ? 1 / seen.height[i] : 0;
        highest = greater(highest, seen.height[i]);
    }
    // So near each other, rounding decides which of the two a line meets first.
    if (highest <= 2 * (portal->tolerance + other->portal->tolerance) + epsilon) return;
    for (int axis = 0; axis < 2; axis++) {
        measure_corners(other, portal->origin, portal->axes[axis], seen.along[axis]);
        for (int end = 0; end < 2; end++) {
            const double sign = end ? -1 : 1;
            const double edge = end ? own->region.high[axis] : own->region.low[axis];
            const double slope =
                separating_slope(seen.along[axis], edge, sign, &seen, inverse, epsilon);
            if (!(fabs(slope) < STEEPEST)) continue;
            const pt_vec3 normal =
                mul_add(scaled(portal->axes[axis], sense * sign), up, -sense * slope);
            beam->sides[beam->count++] =
                (pt_half_space){normal, dot(normal, portal->origin) + sense * sign * edge};
        }
    }
}

void pt_add_separators(pt_beam *beam, const pt_aperture *from, const pt_aperture *through,
                       pt_heading heading) {
    add_edge_planes(beam, through, from, scaled(through->portal->normal, -heading), 1);
    add_edge_planes(beam, from, through, scaled(from->portal->normal, heading), -1);
}

// Each cut of a convex polygon adds at most one corner. The rest is room for rounding.
enum { MAX_CORNERS = 4 * PT_GRAPH_CORNERS };

typedef struct polygon {
    pt_vec2 corners[MAX_CORNERS];
    uint32_t count;
} polygon;

// False if no more than `epsilon` is left.
static bool cut(const polygon *whole, pt_half_plane side, double epsilon, polygon *rest) {
    pt_vec2 from = whole->corners[whole->count - 1];
    double from_height = side.slope[0] * from[0] + side.slope[1] * from[1] + side.height;
    double highest = from_height;
    uint32_t count = 0;
    for (uint32_t i = 0; i < whole->count && count + 2 <= MAX_CORNERS; i++) {
        const pt_vec2 to = whole->corners[i];
        const double height = side.slope[0] * to[0] + side.slope[1] * to[1] + side.height;
        if ((from_height > 0) != (height > 0))
            rest->corners[count++] = from + (to - from) * (from_height / (from_height - height));
        rest->corners[count] = to;
        count += height > 0;
        highest = greater(highest, height);
        from = to;
        from_height = height;
    }
    rest->count = count;
    return highest > epsilon;
}

PT_INLINE void start_polygon(const pt_aperture *aperture, polygon *out) {
    const pt_graph_portal *portal = aperture->portal;
    const pt_vec2 low = aperture->region.low, high = aperture->region.high;
    const pt_vec2 lost = (low - portal->bounds.low) + (portal->bounds.high - high);
    if (portal->corner_count && lost[0] + lost[1] == 0) {
        out->count = portal->corner_count;
        memcpy(out->corners, portal->corners, out->count * sizeof *out->corners);
        return;
    }
    out->count = 4;
    out->corners[0] = low;
    out->corners[1] = (pt_vec2){high[0], low[1]};
    out->corners[2] = high;
    out->corners[3] = (pt_vec2){low[0], high[1]};
}

bool pt_clip_to_beam(const pt_beam *beam, pt_aperture *aperture) {
    const double epsilon = aperture->portal->epsilon;
    pt_half_plane crossing[sizeof beam->sides / sizeof *beam->sides];
    uint32_t count = 0;
    for (uint32_t i = 0; i < beam->count; i++) {
        crossing[count] = pt_in_plane_of(aperture->portal, beam->sides[i]);
        const pt_height_range heights = pt_heights_over(aperture->region, crossing[count]);
        if (heights.most <= epsilon) return false;
        count += heights.least < -epsilon;
    }
    if (!count) return true;
    polygon buffers[2];
    start_polygon(aperture, &buffers[0]);
    for (uint32_t i = 0; i < count; i++)
        if (!cut(&buffers[i % 2], crossing[i], epsilon, &buffers[(i + 1) % 2])) return false;
    const polygon *rest = &buffers[count % 2];
    pt_region region = {rest->corners[0], rest->corners[0]};
    for (uint32_t i = 1; i < rest->count; i++)
        region = pt_region_around(region, (pt_region){rest->corners[i], rest->corners[i]});
    aperture->region = region;
    return true;
}
