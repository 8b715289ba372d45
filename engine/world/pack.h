// Polygons stored side by side, so that vector lanes project them together.
#pragma once

#include "engine/base/arena.h"
#include "engine/base/geometry.h"

enum { PT_PACK_SIZE = 8, PT_MIN_CORNERS = 4 };

typedef struct pt_pack_vec3 {
    double x[PT_PACK_SIZE], y[PT_PACK_SIZE], z[PT_PACK_SIZE];
} pt_pack_vec3;

static inline pt_vec3 pt_pack_lane(const pt_pack_vec3 *vectors, uint32_t lane) {
    return (pt_vec3){vectors->x[lane], vectors->y[lane], vectors->z[lane]};
}

// Lane 0 also fills the lanes after it, so that unused ones lie in front of the eye when it does.
static inline void pt_set_pack_lane(pt_pack_vec3 *vectors, uint32_t lane, pt_vec3 value) {
    for (uint32_t i = lane; i < (lane ? lane + 1 : PT_PACK_SIZE); i++) {
        vectors->x[i] = value.x;
        vectors->y[i] = value.y;
        vectors->z[i] = value.z;
    }
}

// Up to eight faces of a cell. One with fewer corners than the pack repeats its first. The packs of
// a cell follow each other in memory, and only the last may have fewer than eight.
typedef struct pt_pack {
    uint32_t face_count, corner_count;
    // Rows of `face_count`: x, y and z of the normals, and then of each corner. PT_PACK_SIZE can be
    // read from the start of any row.
    double rows[];
} pt_pack;

static inline size_t pt_pack_bytes(uint32_t face_count, uint32_t corner_count) {
    const size_t slack = PT_PACK_SIZE - face_count;
    return sizeof(pt_pack) + (3 * (1 + (size_t)corner_count) * face_count + slack) * sizeof(double);
}
static inline pt_pack *pt_next_pack(const pt_pack *pack) {
    return (pt_pack *)((char *)pack + pt_pack_bytes(PT_PACK_SIZE, pack->corner_count));
}

// Where in `rows` those of a corner start.
static inline size_t pt_corner_rows(const pt_pack *pack, uint32_t corner) {
    return 3 * (1 + (size_t)corner) * pack->face_count;
}

// A face in a cell's packs.
typedef struct pt_pack_slot {
    const pt_pack *pack;
    uint32_t lane;
} pt_pack_slot;

static inline pt_pack_slot pt_slot_of(const pt_pack *packs, uint32_t index) {
    for (; index >= PT_PACK_SIZE; index -= PT_PACK_SIZE) packs = pt_next_pack(packs);
    return (pt_pack_slot){packs, index};
}
static inline pt_pack_slot pt_next_slot(pt_pack_slot slot) {
    return pt_slot_of(slot.pack, slot.lane + 1);
}

static inline pt_vec3 pt_slot_vector(pt_pack_slot slot, size_t first_row) {
    const double *x = &slot.pack->rows[first_row + slot.lane];
    const size_t row = slot.pack->face_count;
    return (pt_vec3){x[0], x[row], x[2 * row]};
}
// Into the cell. Zero if the face has no area.
static inline pt_vec3 pt_slot_normal(pt_pack_slot slot) { return pt_slot_vector(slot, 0); }
static inline pt_vec3 pt_slot_corner(pt_pack_slot slot, uint32_t corner) {
    return pt_slot_vector(slot, pt_corner_rows(slot.pack, corner));
}

// How far a point is in front of a face's plane.
static inline double pt_height_above_face(pt_pack_slot slot, pt_vec3 point) {
    return dot(pt_slot_normal(slot), sub(point, pt_slot_corner(slot, 0)));
}
