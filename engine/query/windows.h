// What the visibility query knows of the screen: octagons, which hold what shows through a portal
// at any resolution. The screen runs from -1 to 1 both ways.
#pragma once

#include "engine/projection/viewpoint.h"

enum { PT_OCTAGON_AXES = 4 };

// The most that x, y, x + y and x - y reach, and then the most that their negatives do.
typedef struct pt_octagon {
    float most[2 * PT_OCTAGON_AXES];
} pt_octagon;

#define PT_WHOLE_SCREEN ((pt_octagon){{1, 1, 2, 2, 1, 1, 2, 2}})

PT_INLINE pt_octagon pt_octagon_overlap(pt_octagon a, const pt_octagon *b) {
    for (int i = 0; i < 8; i++) a.most[i] = a.most[i] < b->most[i] ? a.most[i] : b->most[i];
    return a;
}

PT_INLINE pt_octagon pt_octagon_around(pt_octagon a, const pt_octagon *b) {
    for (int i = 0; i < 8; i++) a.most[i] = a.most[i] > b->most[i] ? a.most[i] : b->most[i];
    return a;
}

PT_INLINE bool pt_octagon_holds(const pt_octagon *outer, const pt_octagon *inner) {
    int32_t outside = 0;
    for (int i = 0; i < 8; i++) outside |= inner->most[i] > outer->most[i];
    return !outside;
}

PT_INLINE float pt_octagon_width(const pt_octagon *a, int axis) {
    return a->most[axis] + a->most[axis + PT_OCTAGON_AXES];
}

PT_INLINE bool pt_octagon_is_empty(const pt_octagon *a) {
    int32_t empty = 0;
    for (int i = 0; i < PT_OCTAGON_AXES; i++) empty |= pt_octagon_width(a, i) < 0;
    return empty;
}

// An offset from the eye lands at (axes[0] . offset, axes[1] . offset) / (w . offset).
typedef struct pt_screen {
    pt_vec3 eye, axes[PT_OCTAGON_AXES], w;
} pt_screen;

pt_screen pt_screen_of(const pt_viewpoint *viewpoint);

// Room to clip a polygon in. If rounding has dented it, each plane adds at most half its corners.
typedef struct pt_clip_space {
    pt_vec3 points[2][6 * PT_MAX_POINTS_PER_POLYGON];
} pt_clip_space;

// Around a face's part of the screen. False if it has none.
bool pt_octagon_of_face(const pt_screen *screen, pt_pack_slot face, uint32_t corner_count,
                        pt_clip_space *space, pt_octagon *out);

// Of the plane through the eye and a side of an octagon. It points out.
PT_INLINE pt_vec3 pt_side_normal(const pt_screen *screen, const pt_octagon *window, int side) {
    const pt_vec3 axis = screen->axes[side % PT_OCTAGON_AXES];
    return mul_add(side < PT_OCTAGON_AXES ? axis : scaled(axis, -1), screen->w,
                   -window->most[side]);
}
