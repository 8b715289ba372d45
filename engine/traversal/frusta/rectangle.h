// A screen rectangle per visit, after Luebke and Georges.
#pragma once

#include "engine/projection/window.h"

typedef pt_rect pt_frustum;

#include "engine/traversal/frusta/loose.h"

PT_INLINE pt_frustum frustum_of_pass(pt_walk *walk) { return walk->pass.bounds.rect; }

PT_INLINE bool inside(pt_frustum frustum, pt_candidate *p) { return inside_rect(frustum, p); }

PT_INLINE pt_frustum clip(pt_frustum frustum, const pt_candidate *p) {
    return rect_overlap(frustum, screen_polygon_of(p)->rect);
}
