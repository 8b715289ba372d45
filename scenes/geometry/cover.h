// Covers a convex piece of a cell's border with faces that lie in its plane. The covered parts and
// those left bare are convex, and together they tile the piece.
//
//     border_cover cover = {0};
//     cover_start(&cover, piece, err);
//     for (each face) cover_with(&cover, &face, add_wall, context, err);
//     for (i < cover.bare.count) add_portal(cover_bare_part(&cover, i));
//     cover_free(&cover);
#pragma once

#include "scenes/base/array.h"
#include "scenes/geometry/polygon.h"

// A face is tried only on the parts whose boxes come within this many of its epsilons of its own.
enum { COVER_REACH = 4 };

typedef struct bare_part {
    pt_range points;
    bounding_box bounds;
} bare_part;

// Zeroed, it is empty. It keeps its memory from one piece to the next.
typedef struct border_cover {
    ARRAY(bare_part) bare; // What no face has covered yet.
    ARRAY(pt_vec3) points;
    bool out_of_memory;
} border_cover;

// Starts again, with all of `piece` bare. It may have up to PT_MAX_POINTS_PER_POLYGON points.
pt_status cover_start(border_cover *cover, convex_polygon piece, pt_error *err);

// Hands `on_covered` each bare part that lies under the face, wound as the piece is, and leaves the
// rest bare. Where faces overlap, the first one wins. Time grows with the number of bare parts.
// Fails with PT_BAD_ARGUMENT if a part would have too many points; the cover must then start again.
pt_status cover_with(border_cover *cover, const polygon_stencil *face, polygon_callback *on_covered,
                     void *context, pt_error *err);

// Valid until the cover changes.
convex_polygon cover_bare_part(const border_cover *cover, size_t index);

void cover_free(border_cover *cover);
