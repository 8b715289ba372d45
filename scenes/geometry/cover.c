#include "scenes/geometry/cover.h"

#include "scenes/base/failure.h"

#include <string.h>

static void keep_bare(void *context, convex_polygon shape) {
    border_cover *cover = context;
    const bare_part part = {{(uint32_t)cover->points.count, shape.count}, polygon_bounds(shape)};
    if (!array_reserve(&cover->points, shape.count) || !array_push(&cover->bare, part)) {
        cover->out_of_memory = true;
        return;
    }
    memcpy(&cover->points.items[part.points.first], shape.points, shape.count * sizeof(pt_vec3));
    cover->points.count += shape.count;
}

convex_polygon cover_bare_part(const border_cover *cover, size_t index) {
    const pt_range range = cover->bare.items[index].points;
    return (convex_polygon){&cover->points.items[range.first], range.count};
}

static pt_status refuse_points(pt_error *err) {
    return fail_with(err, PT_BAD_ARGUMENT, "a side of a cell has more than %d corners",
                     PT_MAX_POINTS_PER_POLYGON);
}

pt_status cover_start(border_cover *cover, convex_polygon piece, pt_error *err) {
    cover->points.count = cover->bare.count = 0;
    cover->out_of_memory = false;
    if (piece.count > PT_MAX_POINTS_PER_POLYGON) return refuse_points(err);
    keep_bare(cover, piece);
    return cover->out_of_memory ? fail_no_memory(err) : PT_OK;
}

static void drop_covered_parts(border_cover *cover) {
    size_t kept = 0;
    for (size_t i = 0; i < cover->bare.count; i++)
        if (cover->bare.items[i].points.count) cover->bare.items[kept++] = cover->bare.items[i];
    cover->bare.count = kept;
}

pt_status cover_with(border_cover *cover, const polygon_stencil *face, polygon_callback *on_covered,
                     void *context, pt_error *err) {
    const bounding_box bounds = polygon_bounds(face->shape);
    const size_t count = cover->bare.count;
    bool covered_any = false;
    for (size_t i = 0; i < count; i++) {
        if (bounds_gap(&bounds, &cover->bare.items[i].bounds) > COVER_REACH * face->epsilon)
            continue;
        // A trial first: the edges of a face that misses a part must not cut it up.
        polygon_buffer covered;
        polygon_copy(cover_bare_part(cover, i), &covered);
        if (!polygon_trim(&covered, face, NULL, NULL)) return refuse_points(err);
        if (covered.count == 0) continue;
        polygon_copy(cover_bare_part(cover, i), &covered);
        if (!polygon_trim(&covered, face, keep_bare, cover)) return refuse_points(err);
        cover->bare.items[i].points.count = 0;
        covered_any = true;
        on_covered(context, polygon_in(&covered));
    }
    if (covered_any) drop_covered_parts(cover);
    return cover->out_of_memory ? fail_no_memory(err) : PT_OK;
}

void cover_free(border_cover *cover) {
    array_free(&cover->bare);
    array_free(&cover->points);
}
