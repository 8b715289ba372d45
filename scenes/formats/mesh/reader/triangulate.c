#include "scenes/formats/mesh/reader/triangulate.h"

#include "scenes/vector.h"

#include <stdlib.h>

// A corner of the face, seen along its normal so that the face runs counter-clockwise.
typedef struct corner {
    double x, y;
    uint32_t vertex;
    struct corner *previous, *next;
} corner;

static pt_vec3 position_of(const float *positions, size_t vertex) {
    return (pt_vec3){positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]};
}

static void project(const float *positions, const uint32_t *face, uint32_t count, corner *ring) {
    const pt_vec3 origin = position_of(positions, face[0]);
    pt_vec3 normal = {0};
    for (uint32_t i = 2; i < count; i++)
        normal = vec3_add(normal, vec3_cross(vec3_sub(position_of(positions, face[i - 1]), origin),
                                             vec3_sub(position_of(positions, face[i]), origin)));
    const double along[3] = {normal.x, normal.y, normal.z};
    size_t axis = fabs(along[1]) > fabs(along[0]);
    if (fabs(along[2]) > fabs(along[axis])) axis = 2;
    for (uint32_t i = 0; i < count; i++) {
        const float *point = positions + (size_t)3 * face[i];
        const double x = point[(axis + 1) % 3], y = point[(axis + 2) % 3];
        ring[i] = (corner){along[axis] < 0 ? -x : x, y, face[i], &ring[(i + count - 1) % count],
                           &ring[(i + 1) % count]};
    }
}

// Positive if `c` is left of the line from `a` to `b`.
static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const corner *at) { return turn(at->previous, at, at->next); }

static bool coincide(const corner *a, const corner *b) { return a->x == b->x && a->y == b->y; }

// A face with a hole passes twice through the ends of the bridge to it, so a corner that repeats
// one of the ear's own is not in the way.
static bool is_ear(const corner *tip) {
    const corner *a = tip->previous, *b = tip->next;
    if (turn_at(tip) <= 0) return false;
    for (const corner *other = b->next; other != a; other = other->next)
        if (turn(b, a, other) >= 0 && turn(a, tip, other) >= 0 && turn(tip, b, other) >= 0 &&
            !coincide(other, a) && !coincide(other, b) && !coincide(other, tip))
            return false;
    return true;
}

// A repeated point, or where the outline turns back on itself.
static bool is_spike(const corner *tip) {
    const corner *a = tip->previous, *b = tip->next;
    return turn_at(tip) == 0 &&
           (a->x - tip->x) * (b->x - tip->x) + (a->y - tip->y) * (b->y - tip->y) >= 0;
}

// A face that crosses itself may have no ear, and then loses any corner.
static corner *find_corner_to_clip(corner *start) {
    corner *tip = start;
    do {
        if (is_spike(tip)) return tip;
    } while ((tip = tip->next) != start);
    do {
        if (is_ear(tip)) return tip;
    } while ((tip = tip->next) != start);
    return start;
}

static bool is_convex(const corner *ring, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (turn_at(&ring[i]) <= 0) return false;
    return true;
}

bool triangulate_face(const float *positions, const uint32_t *face, uint32_t count, uint32_t *out) {
    if (count < 3) return true;
    corner few[16];
    corner *ring = count <= sizeof few / sizeof *few ? few : malloc(count * sizeof *ring);
    if (!ring) return false;
    project(positions, face, count, ring);
    const bool is_fan = count == 3 || is_convex(ring, count);
    corner *tip = ring->next;
    for (uint32_t left = count; left >= 3; left--) {
        if (!is_fan && left > 3) tip = find_corner_to_clip(tip);
        *out++ = tip->previous->vertex;
        *out++ = tip->vertex;
        *out++ = tip->next->vertex;
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        tip = tip->next;
    }
    if (ring != few) free(ring);
    return true;
}
