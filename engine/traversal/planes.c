// The classic frustum, as in the thesis and Doom 3: planes through the eye. A portal is clipped
// against them in space, and the edges of what is left make the next planes.
#include "engine/traversal/conservative.h"

// A frustum that would need more keeps the planes of the one before it, which hold it.
enum { MAX_PLANES = 16, MAX_POINTS = 3 * MAX_PLANES };

// Radians. A portal that only touches a plane must not pass, or grids are walked along their seams.
static const double GRAZING = 1e-10;

typedef struct frustum {
    double x[MAX_PLANES], y[MAX_PLANES], z[MAX_PLANES]; // Unit normals; zero past `count`.
    uint32_t count;
    pt_rect rect; // Of the tile: the polygons' rectangles are there, and reject most of them.
} frustum;

// Relative to the eye.
typedef struct polygon {
    pt_vec3 points[MAX_POINTS];
    uint32_t count;
} polygon;

PT_INLINE void add_plane(frustum *planes, pt_vec3 normal) {
    planes->x[planes->count] = normal.x;
    planes->y[planes->count] = normal.y;
    planes->z[planes->count++] = normal.z;
}

// A bit for each plane that the point is outside.
PT_INLINE uint32_t planes_failed(const frustum *planes, pt_vec3 point) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < planes->count; i += PT_DOUBLE_LANES) {
        const vd height = load_d(&planes->x[i]) * point.x + load_d(&planes->y[i]) * point.y +
                          load_d(&planes->z[i]) * point.z;
        bits |= less_bits_d(height, splat_d(0)) << i;
    }
    return bits;
}

// False if one plane has all the corners outside it. Sets the planes that have some outside.
PT_INLINE bool inside_planes(const frustum *planes, const pt_candidate *p, pt_pack_slot slot,
                             uint32_t *crossed) {
    if (!inside_rect(planes->rect, p)) return false;
    const pt_vec3 eye = p->cell.projected->viewpoint->eye;
    uint32_t all = UINT32_MAX;
    if (p->entry->role == PT_ROLE_CLUSTER) {
        const pt_bounds *box = &p->walk->world->clusters[p->entry->item].bounds;
        for (int i = 0; i < 8; i++) all &= planes_failed(planes, sub(corner_of(box, i), eye));
        return !all;
    }
    for (uint32_t i = 0; i < p->entry->polygon.edge_count; i++) {
        const uint32_t failed = planes_failed(planes, sub(pt_slot_corner(slot, i), eye));
        all &= failed;
        *crossed |= failed;
    }
    return !all;
}

static void cut_by_plane(const polygon *whole, pt_vec3 normal, polygon *rest) {
    pt_vec3 from = whole->points[whole->count - 1];
    double from_height = dot(normal, from);
    bool from_inside = from_height > GRAZING * largest_part(from);
    rest->count = 0;
    for (uint32_t i = 0; i < whole->count && rest->count + 2 <= MAX_POINTS; i++) {
        const pt_vec3 to = whole->points[i];
        const double height = dot(normal, to);
        const bool is_inside = height > GRAZING * largest_part(to);
        // The cut is on the plane itself: one moved by the margin could dent the polygon.
        if (from_inside != is_inside)
            rest->points[rest->count++] =
                from_height * height < 0
                    ? mul_add(from, sub(to, from), from_height / (from_height - height))
                : is_inside ? from
                            : to;
        if (is_inside) rest->points[rest->count++] = to;
        from_inside = is_inside;
        from = to;
        from_height = height;
    }
}

// The frustum through a portal; NULL if there is none. Out of line, to keep `visit`'s frame small.
__attribute__((noinline)) static const frustum *narrowed(const frustum *planes, pt_candidate p,
                                                         pt_pack_slot slot, uint32_t crossed) {
    if (p.entry->polygon.edge_count > MAX_PLANES) return planes;
    PT_COUNT(p.walk, polygon_clips, 1);
    const pt_viewpoint *viewpoint = p.cell.projected->viewpoint;
    polygon buffers[2], *shape = buffers;
    shape->count = p.entry->polygon.edge_count;
    for (uint32_t i = 0; i < shape->count; i++)
        shape->points[i] = sub(pt_slot_corner(slot, i), viewpoint->eye);
    for (; crossed && shape->count >= 3; crossed &= crossed - 1) {
        const int i = __builtin_ctz(crossed);
        polygon *rest = &buffers[shape == buffers];
        cut_by_plane(shape, (pt_vec3){planes->x[i], planes->y[i], planes->z[i]}, rest);
        shape = rest;
    }
    if (shape->count < 3) return NULL;
    if (shape->count > MAX_PLANES) return planes;

    frustum *next = pt_tile_memory(p.walk, sizeof *next);
    *next = (frustum){.rect = planes->rect};
    for (uint32_t i = 0, before = shape->count - 1; i < shape->count; before = i++) {
        const pt_vec3 point = shape->points[i], normal = cross(point, shape->points[before]);
        const double size = length(normal);
        // The plane of a very short edge could point anywhere.
        if (size > 1e-7 * dot(point, point)) add_plane(next, scaled(normal, 1 / size));
    }
    return next->count >= 3 ? next : planes;
}

static void visit(pt_walk *walk, pt_budget *budget, pt_visit cell, const frustum *planes) {
    if (!enter_path(walk, budget, cell)) return;
    pt_pack_slot slot = {walk->world->cells[cell.projected->cell].packs, 0};
    for (uint32_t i = 0, count = begin_visit(walk, cell); i < count; i++) {
        if (i > 0 && i < cell.projected->face_count) slot = pt_next_slot(slot);
        pt_candidate p = polygon_of(walk, cell, i);
        uint32_t crossed = 0;
        if (is_drawn(&p) || !inside_planes(planes, &p, slot, &crossed)) continue;
        if (!is_portal(&p)) {
            draw_once(&p);
            continue;
        }
        const frustum *next = narrowed(planes, p, slot, crossed);
        if (next) visit(walk, budget, cell_behind(&p), next);
    }
    leave_path(cell);
}

static void traverse(pt_walk *walk, pt_visit start, pt_window tile) {
    frustum sides = {.rect = tile.rect};
    for (int i = 0; i < 4; i++)
        add_plane(&sides, side_plane(start.projected->viewpoint, tile.rect, i));
    pt_budget budget = full_budget();
    visit(walk, &budget, start, &sides);
    widen_if_spent(walk, &budget, start);
}
