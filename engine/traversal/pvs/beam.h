// A beam holds all the lines that pass two rectangles, from the second one on. Its sides are the
// separating planes of Teller's antipenumbra: each holds an edge of one rectangle and a corner of
// the other.
#pragma once

#include "engine/traversal/pvs/graph.h"

// A rectangle on a portal.
typedef struct pt_aperture {
    const pt_graph_portal *portal;
    pt_region region;
} pt_aperture;

// The points with normal . point > offset. Normals are at least of unit length.
typedef struct pt_half_space {
    pt_vec3 normal;
    double offset;
} pt_half_space;

typedef struct pt_beam {
    pt_half_space sides[10];
    uint32_t count;
} pt_beam;

typedef enum pt_heading { PT_BACKWARD = -1, PT_FORWARD = 1 } pt_heading;

// The side of a portal's plane on which a line meets `other`. Rounding may swap the planes of a
// very thin cell, so those that face the same way get a margin.
PT_INLINE pt_half_space pt_beyond(const pt_graph_portal *portal, pt_heading heading,
                                  const pt_graph_portal *other) {
    const pt_vec3 normal = scaled(portal->normal, heading);
    const bool parallel = dot(portal->normal, other->normal) > 0.999;
    return (pt_half_space){normal, dot(normal, portal->origin) -
                                       (parallel ? portal->tolerance + other->tolerance : 0)};
}

// A half-space in a portal's plane: the points with slope . point + height > 0.
typedef struct pt_half_plane {
    pt_vec2 slope;
    double height;
} pt_half_plane;

PT_INLINE pt_half_plane pt_in_plane_of(const pt_graph_portal *portal, pt_half_space side) {
    return (pt_half_plane){{dot(side.normal, portal->axes[0]), dot(side.normal, portal->axes[1])},
                           dot(side.normal, portal->origin) - side.offset};
}

typedef struct pt_height_range {
    double least, most;
} pt_height_range;

PT_INLINE pt_height_range pt_heights_over(pt_region region, pt_half_plane side) {
    const pt_vec2 low = side.slope * region.low, high = side.slope * region.high;
    return (pt_height_range){side.height + lesser(low[0], high[0]) + lesser(low[1], high[1]),
                             side.height + greater(low[0], high[0]) + greater(low[1], high[1])};
}

// Whether some of the aperture lies in the half-space.
PT_INLINE bool pt_reaches_into(pt_aperture aperture, pt_half_space side) {
    return pt_heights_over(aperture.region, pt_in_plane_of(aperture.portal, side)).most >
           aperture.portal->epsilon;
}

// Adds the sides for lines that pass `from` and then `through`. PT_BACKWARD follows them against
// the portals' direction.
void pt_add_separators(pt_beam *beam, const pt_aperture *from, const pt_aperture *through,
                       pt_heading heading);

// Shrinks the region to the part of its portal that is in the beam. False if there is none.
bool pt_clip_to_beam(const pt_beam *beam, pt_aperture *aperture);
