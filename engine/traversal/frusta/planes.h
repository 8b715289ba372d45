// The classic frustum, as in the thesis and Doom 3: planes through the eye. A portal is clipped
// against them in space, and the edges of what is left make the next planes.
#pragma once

#define PT_LISTING PT_LIST_UNPROJECTED
typedef const struct pt_planes *pt_frustum;

#include "engine/traversal/frusta/loose.h"

// A frustum that would need more keeps the planes of the one before it, which hold it.
enum { MAX_PLANES = 16, MAX_POINTS = 3 * MAX_PLANES };

// Radians. A portal that only touches a plane must not pass, or grids are walked along their seams.
static const double GRAZING = 1e-10;
static const double NEAR_PORTAL = 1e-5; // Of a portal's size.

typedef struct pt_planes {
    double x[MAX_PLANES], y[MAX_PLANES], z[MAX_PLANES]; // Unit normals; zero past `count`.
    uint32_t count;
} pt_planes;

// Relative to the eye.
typedef struct polygon {
    pt_vec3 points[MAX_POINTS];
    uint32_t count;
} polygon;

PT_INLINE void add_plane(pt_planes *planes, pt_vec3 normal) {
    planes->x[planes->count] = normal.x;
    planes->y[planes->count] = normal.y;
    planes->z[planes->count++] = normal.z;
}

// A bit for each plane that the point is outside.
PT_INLINE uint32_t planes_failed(const pt_planes *planes, pt_vec3 point) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < planes->count; i += PT_DOUBLE_LANES) {
        const vd height = load_d(&planes->x[i]) * point.x + load_d(&planes->y[i]) * point.y +
                          load_d(&planes->z[i]) * point.z;
        bits |= less_bits_d(height, splat_d(0)) << i;
    }
    return bits;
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

// Clipping would leave so little of such a portal that its edges could point anywhere.
static bool touches_eye(const polygon *portal, pt_vec3 normal) {
    if (fabs(dot(normal, portal->points[0])) >
        NEAR_PORTAL * largest_part(sub(portal->points[2], portal->points[0])))
        return false;
    const pt_bounds box = including(no_bounds(), portal->points, portal->count);
    const pt_bounds reach = padded(box, NEAR_PORTAL * magnitude_of(box));
    return bounds_meet(&reach, &(pt_bounds){0});
}

// The frustum through a portal; NULL if there is none. Out of line, to keep `visit`'s frame small.
__attribute__((noinline)) static const pt_planes *narrowed(const pt_planes *planes, pt_candidate p,
                                                           pt_pack_slot slot, uint32_t crossed) {
    if (p.entry->polygon.edge_count > MAX_PLANES) return planes;
    PT_COUNT(p.walk, polygon_clips, 1);
    const pt_viewpoint *viewpoint = p.cell.projected->viewpoint;
    polygon buffers[2], *shape = buffers;
    shape->count = p.entry->polygon.edge_count;
    for (uint32_t i = 0; i < shape->count; i++)
        shape->points[i] = sub(pt_slot_corner(slot, i), viewpoint->eye);
    if (touches_eye(shape, pt_slot_normal(slot))) return planes;
    for (; crossed && shape->count >= 3; crossed &= crossed - 1) {
        const int i = __builtin_ctz(crossed);
        polygon *rest = &buffers[shape == buffers];
        cut_by_plane(shape, (pt_vec3){planes->x[i], planes->y[i], planes->z[i]}, rest);
        shape = rest;
    }
    if (shape->count < 3) return NULL;
    if (shape->count > MAX_PLANES) return planes;

    pt_planes *next = pt_tile_memory(&p.walk->scratch, sizeof *next);
    *next = (pt_planes){0};
    for (uint32_t i = 0, before = shape->count - 1; i < shape->count; before = i++) {
        const pt_vec3 point = shape->points[i], normal = cross(point, shape->points[before]);
        const double size = length(normal);
        // The plane of a very short edge could point anywhere.
        if (size > 1e-7 * dot(point, point)) add_plane(next, scaled(normal, 1 / size));
    }
    return next->count >= 3 ? next : planes;
}

PT_INLINE pt_frustum frustum_of_pass(pt_walk *walk) {
    pt_planes *sides = pt_tile_memory(&walk->scratch, sizeof *sides);
    *sides = (pt_planes){0};
    for (int i = 0; i < 4; i++)
        add_plane(sides, side_plane(walk->pass.viewpoint, walk->pass.bounds.rect, i));
    return sides;
}

__attribute__((noinline)) static bool
details_are_inside(const pt_planes *planes, const pt_world *world, uint32_t cell, pt_vec3 eye) {
    const pt_index_list *groups = &world->cells[cell].groups;
    for (uint32_t i = 0; i < groups->count; i++) {
        const pt_bounds *box = &world->groups[groups->items[i]].bounds;
        uint32_t all = UINT32_MAX;
        for (int j = 0; j < 8; j++) all &= planes_failed(planes, sub(corner_of(box, j), eye));
        if (!all) return true;
    }
    return false;
}

// False if the polygon faces away, or one plane has all its corners outside. A portal must also
// leave something when it is clipped.
PT_INLINE bool inside(pt_frustum planes, pt_candidate *p) {
    PT_COUNT(p->walk, frustum_tests, 1);
    const pt_world *world = p->walk->world;
    const pt_vec3 eye = p->cell.projected->viewpoint->eye;
    if (p->entry->role == PT_ROLE_DETAILS)
        return details_are_inside(planes, world, p->entry->item, eye);
    const pt_pack_slot slot = pt_slot_of(world->cells[p->cell.projected->cell].packs, p->index);
    if (pt_height_above_face(slot, eye) <= 0) return false;
    uint32_t all = UINT32_MAX, crossed = 0;
    for (uint32_t i = 0; i < p->entry->polygon.edge_count; i++) {
        const uint32_t failed = planes_failed(planes, sub(pt_slot_corner(slot, i), eye));
        all &= failed;
        crossed |= failed;
    }
    if (all) return false;
    return !is_portal(p) || (p->beyond = narrowed(planes, *p, slot, crossed));
}

PT_INLINE pt_frustum clip(pt_frustum planes, const pt_candidate *p) {
    (void)planes;
    return p->beyond;
}
