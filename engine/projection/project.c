// Everything is worked out in doubles and rounded once, so edges that lie on one line get the same
// floats whatever their end points: exact T-junctions do not crack.
#include "engine/projection/project.h"

static const double OUT_OF_REACH = 1e30;  // Pixels; small enough that sums stay finite as floats.
static const double RECT_MARGIN = 0x1p-5; // Pixels; more than edges can be off in floats.
static const double FLATTEST_EDGE = 0x1p-30;

typedef struct vectors {
    vd x, y, z;
} vectors;

PT_INLINE vectors load_vectors(const pt_pack_vec3 *from, int lane) {
    return (vectors){load_d(&from->x[lane]), load_d(&from->y[lane]), load_d(&from->z[lane])};
}
PT_INLINE vectors from_eye(const pt_viewpoint *viewpoint, vectors points) {
    return (vectors){points.x - viewpoint->eye.x, points.y - viewpoint->eye.y,
                     points.z - viewpoint->eye.z};
}
PT_INLINE vd dot_with(vectors a, pt_vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

// Homogeneous pixel coordinates, with w in z.
PT_INLINE vectors on_screen(const pt_viewpoint *viewpoint, vectors offsets) {
    return (vectors){dot_with(offsets, viewpoint->to_x), dot_with(offsets, viewpoint->to_y),
                     dot_with(offsets, viewpoint->to_w)};
}

PT_INLINE vd flipped(vd value, vu64 signs) { return (vd)((vu64)value ^ signs); }
PT_INLINE vu64 signs_of(vd value) { return (vu64)value >> 63 << 63; }

typedef struct extents {
    vd left, top, right, bottom;
} extents;

PT_INLINE extents no_extents(void) {
    const vd far = splat_d(OUT_OF_REACH);
    return (extents){far, far, -far, -far};
}

PT_INLINE void include_point(extents *box, vu64 where, vd x, vd y) {
    box->left = select_d(where, min_d(box->left, x), box->left);
    box->right = select_d(where, max_d(box->right, x), box->right);
    box->top = select_d(where, min_d(box->top, y), box->top);
    box->bottom = select_d(where, max_d(box->bottom, y), box->bottom);
}

// Takes in the start of an edge, and where the edge runs off the screen if it passes the eye's
// plane.
PT_INLINE void include_edge(extents *box, vectors from, vectors to, vectors line) {
    const vd scale = 1 / max_d(from.z, splat_d(1e-200));
    const vd x = from.x * scale, y = from.y * scale;
    if (less_bits_d(splat_d(0), min_d(from.z, to.z)) == (1U << PT_DOUBLE_LANES) - 1) {
        include_point(box, splat_u64(UINT64_MAX), x, y);
        return;
    }
    const vu64 in_front = (vu64)(from.z > 0), coming = signs_of(from.z - to.z);
    const vd far = splat_d(OUT_OF_REACH);
    include_point(box, in_front, x, y);
    include_point(box, in_front ^ (vu64)(to.z > 0), flipped(far, signs_of(line.y) ^ coming),
                  flipped(-far, signs_of(line.x) ^ coming));
}

// The nearest whole number, as an integer, of something clamped to the frame.
PT_INLINE vu64 pixel_at(vd position, uint32_t limit) {
    return (vu64)(clamp_d(position, 0, limit) + 0x1p52) & 0xffff;
}

PT_INLINE vu64 rects_around(const pt_viewpoint *viewpoint, const extents *box, vu64 wanted) {
    const vu64 left = pixel_at(box->left + (0.5 - RECT_MARGIN), viewpoint->size.width);
    const vu64 top = pixel_at(box->top + (0.5 - RECT_MARGIN), viewpoint->size.height);
    const vu64 right = pixel_at(box->right + (0.5 + RECT_MARGIN), viewpoint->size.width);
    const vu64 bottom = pixel_at(box->bottom + (0.5 + RECT_MARGIN), viewpoint->size.height);
    wanted &= -(((left - right) & (top - bottom)) >> 63);
    const vu64 rects =
        left | top << 16 | (PT_RECT_LIMIT - right) << 32 | (PT_RECT_LIMIT - bottom) << 48;
    return (rects & wanted) | (PT_NO_RECT & ~wanted);
}

PT_INLINE void store_floats(float *to, vd values) {
    const vf_half floats = __builtin_convertvector(values, vf_half);
    memcpy(to, &floats, sizeof floats);
}

// Stores the half-plane line . (x, y, 1) >= 0 as a bound on x. A level edge gets a huge slope whose
// sign follows the side, and an edge of no length comes out as x >= 0.
PT_INLINE void store_edge(float *edge, vectors line) {
    const vd flattest = line.y * FLATTEST_EDGE;
    vd across = select_d((vu64)(abs_d(line.x) < abs_d(flattest)), flattest, line.x);
    across = select_d((vu64)(abs_d(across) < 1e-200), splat_d(1e-200), across);
    const vd scale = -1 / across;
    const vd offset = clamp_d(line.z * scale, -OUT_OF_REACH, OUT_OF_REACH);
    const vu64 is_left = (vu64)(across > 0);
    store_floats(edge + PT_EDGE_SLOPE, line.y * scale);
    store_floats(edge + PT_EDGE_LEFT, select_d(is_left, offset, splat_d(-OUT_OF_REACH)));
    store_floats(edge + PT_EDGE_RIGHT, select_d(is_left, splat_d(OUT_OF_REACH), offset));
}

PT_INLINE void project_lanes(const pt_viewpoint *viewpoint, const pt_pack *pack, int lane,
                             pt_rect *rects, float *edges) {
    const vectors normal = load_vectors(&pack->normal, lane);
    const vectors anchor = from_eye(viewpoint, load_vectors(&pack->corners[0], lane));
    const vd height = -(normal.x * anchor.x + normal.y * anchor.y + normal.z * anchor.z);
    // An eye in the polygon's plane sees none of it, on whichever side rounding has left it.
    const vd noise = (abs_d(anchor.x) + abs_d(anchor.y) + abs_d(anchor.z)) * 1e-13 +
                     largest_part(viewpoint->eye) * 4e-15;
    const vd back_shows = load_d(&pack->back_shows[lane]);
    const vu64 faces_eye = (vu64)(max_d(height, -height * back_shows) > noise);
    const vu64 inward = signs_of(height * viewpoint->winding);

    extents box = no_extents();
    const vectors first = on_screen(viewpoint, anchor);
    vectors from = first;
    for (uint32_t i = 1; i <= pack->corner_count; i++, edges += PT_EDGE_FLOATS) {
        const vectors to =
            i == pack->corner_count
                ? first
                : on_screen(viewpoint, from_eye(viewpoint, load_vectors(&pack->corners[i], lane)));
        const vectors line = {from.y * to.z - from.z * to.y, from.z * to.x - from.x * to.z,
                              from.x * to.y - from.y * to.x};
        include_edge(&box, from, to, line);
        store_edge(edges, (vectors){flipped(line.x, inward), flipped(line.y, inward),
                                    flipped(line.z, inward)});
        from = to;
    }
    store_u64(rects, rects_around(viewpoint, &box, faces_eye));
}

void pt_project_pack(const pt_viewpoint *viewpoint, const pt_pack *pack,
                     pt_rect rects[PT_PACK_SIZE], float *edges) {
    for (int lane = 0; lane < PT_PACK_SIZE; lane += PT_DOUBLE_LANES)
        project_lanes(viewpoint, pack, lane, rects + lane, edges + lane);
}

// The range of direction . (point - eye) over a box.
typedef struct interval {
    double low, high;
} interval;

PT_INLINE interval interval_along(pt_vec3 direction, pt_vec3 middle, pt_vec3 half) {
    const double centre = dot(direction, middle);
    const double radius =
        dot((pt_vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)}, half);
    return (interval){centre - radius, centre + radius};
}

// The pixels from `low` up to `high` along one axis of the screen.
PT_INLINE interval pixels_covered(pt_vec3 axis, const pt_viewpoint *viewpoint, pt_vec3 middle,
                                  pt_vec3 half, interval w, double size) {
    // Measuring from the pixel that the box's middle lands on keeps the interval tight.
    const double pivot = w.low > 0 ? dot(axis, middle) / dot(viewpoint->to_w, middle) : 0;
    const interval from_pivot =
        interval_along(mul_add(axis, viewpoint->to_w, -pivot), middle, half);
    if (w.low > 0)
        return (interval){pivot + from_pivot.low / w.low, pivot + from_pivot.high / w.low};
    const interval from_end = interval_along(mul_add(axis, viewpoint->to_w, -size), middle, half);
    return (interval){from_pivot.low > 0 ? from_pivot.low / w.high : 0,
                      from_end.high < 0 ? size + from_end.high / w.high : size};
}

pt_rect pt_project_bounds(const pt_viewpoint *viewpoint, const pt_bounds *bounds) {
    const pt_vec3 middle = sub(middle_of(*bounds), viewpoint->eye);
    const pt_vec3 half = scaled(extent_of(*bounds), 0.5);
    const interval w = interval_along(viewpoint->to_w, middle, half);
    if (w.high <= 0) return PT_NO_RECT;
    const double width = viewpoint->size.width, height = viewpoint->size.height;
    const interval x = pixels_covered(viewpoint->to_x, viewpoint, middle, half, w, width);
    const interval y = pixels_covered(viewpoint->to_y, viewpoint, middle, half, w, height);
    const double margin = 2 * RECT_MARGIN;
    const int32_t left = (int32_t)clamped(x.low + 1 - margin, 0, width);
    const int32_t top = (int32_t)clamped(y.low + 1 - margin, 0, height);
    const int32_t right = (int32_t)clamped(x.high + 1 + margin, 0, width);
    const int32_t bottom = (int32_t)clamped(y.high + 1 + margin, 0, height);
    return left < right && top < bottom ? pt_rect_of(left, top, right, bottom) : PT_NO_RECT;
}

PT_INLINE float *edges_of_cell(const pt_world_cell *cell, pt_projected_cell *projected) {
    return (float *)((char *)projected + pt_whole_lines(pt_list_bytes(cell)));
}

PT_INLINE pt_entry entry_of_face(const pt_world *world, uint32_t face, pt_rect rect,
                                 const float *edges) {
    const pt_face *source = &world->faces[face];
    return (pt_entry){{rect, edges, source->corner_count}, face, source->target, source->role};
}

// Projects and lists the pack that starts with the cell's face number `first`.
PT_INLINE void list_pack(const pt_world *world, pt_projected_cell *projected, const pt_pack *pack,
                         uint32_t first, bool walls_first, float *edges) {
    const pt_range faces = world->cells[projected->cell].faces;
    pt_rect rects[PT_PACK_SIZE];
    pt_project_pack(projected->viewpoint, pack, rects, edges);
    for (uint32_t lane = 0, i = first; lane < PT_PACK_SIZE && i < faces.count; lane++, i++)
        projected->entries[walls_first ? world->faces[faces.first + i].rank : i] =
            entry_of_face(world, faces.first + i, rects[lane], edges + lane);
}

void pt_project_face(const pt_world *world, pt_projected_cell *cell, uint32_t index) {
    const pt_pack *pack = world->cells[cell->cell].packs;
    float *edges = edges_of_cell(&world->cells[cell->cell], cell);
    for (uint32_t i = PT_PACK_SIZE; i <= index; i += PT_PACK_SIZE, pack = pt_next_pack(pack))
        edges += pack->corner_count * PT_EDGE_FLOATS;
    list_pack(world, cell, pack, index & -(uint32_t)PT_PACK_SIZE, false, edges);
}

static void list_clusters(const pt_world *world, pt_projected_cell *projected) {
    // A box clips by its rectangle alone, so all four of its edges say x >= 0.
#define OPEN_EDGE(i) [(i)*PT_EDGE_FLOATS + PT_EDGE_RIGHT] = PT_RECT_LIMIT
    static const float open_edges[PT_MIN_CORNERS * PT_EDGE_FLOATS] = {OPEN_EDGE(0), OPEN_EDGE(1),
                                                                      OPEN_EDGE(2), OPEN_EDGE(3)};
    const pt_index_list *clusters = &world->cells[projected->cell].clusters;
    for (uint32_t i = 0; i < clusters->count; i++) {
        const uint32_t cluster = clusters->items[i];
        projected->entries[projected->face_count + i] = (pt_entry){
            .polygon = {pt_project_bounds(projected->viewpoint, &world->clusters[cluster].bounds),
                        open_edges, 0},
            .item = cluster,
            .role = PT_ROLE_CLUSTER,
        };
    }
}

void pt_project_cell(const pt_world *world, const pt_viewpoint *viewpoint, uint32_t cell,
                     pt_listing listing, pt_projected_cell *out) {
    const pt_world_cell *source = &world->cells[cell];
    *out = (pt_projected_cell){viewpoint, cell, pt_entry_count(source), source->wall_count,
                               source->faces.count};
    list_clusters(world, out);
    if (listing == PT_LIST_UNPROJECTED) {
        for (uint32_t i = 0; i < source->faces.count; i++)
            out->entries[i] = entry_of_face(world, source->faces.first + i, PT_NO_RECT, NULL);
        return;
    }
    const pt_pack *pack = source->packs;
    float *edges = edges_of_cell(source, out);
    for (uint32_t i = 0; i < source->faces.count; i += PT_PACK_SIZE, pack = pt_next_pack(pack)) {
        list_pack(world, out, pack, i, listing == PT_LIST_WALLS_FIRST, edges);
        edges += pack->corner_count * PT_EDGE_FLOATS;
    }
}
