// What a variant may ask about the eye and about an entry of a cell's list. Points are in the
// world's space.
#pragma once

#include "engine/traversal/visit.h"

// In the pass of a mirror or teleport, the camera's image.
PT_INLINE pt_vec3 eye_of(const pt_walk *walk) { return walk->pass.viewpoint->eye; }

// Uninitialised, and valid until `traverse` returns. If memory runs out, the frame fails.
PT_INLINE void *scratch_memory(pt_walk *walk, size_t bytes) {
    return pt_tile_memory(&walk->scratch, bytes);
}

PT_INLINE bool is_details(const pt_candidate *p) { return p->entry->role == PT_ROLE_DETAILS; }

// 0 for the details.
PT_INLINE uint32_t corner_count(const pt_candidate *p) { return p->entry->polygon.edge_count; }

PT_INLINE pt_pack_slot slot_of_face(const pt_candidate *p) {
    assert(!is_details(p));
    return pt_slot_in_cell(p->walk->world, p->cell.projected->cell, p->entry->item);
}

PT_INLINE pt_vec3 corner_at(const pt_candidate *p, uint32_t index) {
    return pt_slot_corner(slot_of_face(p), index);
}

// The points with normal . point = offset.
typedef struct pt_face_plane {
    pt_vec3 normal; // Of unit length, into the cell.
    double offset;
} pt_face_plane;

PT_INLINE pt_face_plane plane_of_face(const pt_candidate *p) {
    const pt_pack_slot slot = slot_of_face(p);
    const pt_vec3 normal = pt_slot_normal(slot);
    return (pt_face_plane){normal, dot(normal, pt_slot_corner(slot, 0))};
}

// From the eye to the nearest point of the box around a face, or around all the details.
__attribute__((unused)) static double distance_from_eye(const pt_candidate *p) {
    const pt_world *world = p->walk->world;
    const pt_index_list *groups = &world->cells[p->cell.projected->cell].groups;
    pt_bounds box = no_bounds();
    for (uint32_t i = 0; is_details(p) && i < groups->count; i++)
        box = joined(box, world->groups[groups->items[i]].bounds);
    for (uint32_t i = 0; i < corner_count(p); i++) {
        const pt_vec3 corner = corner_at(p, i);
        box = including(box, &corner, 1);
    }
    const pt_vec3 eye = eye_of(p->walk);
    return length(sub(eye, (pt_vec3){clamped(eye.x, box.low.x, box.high.x),
                                     clamped(eye.y, box.low.y, box.high.y),
                                     clamped(eye.z, box.low.z, box.high.z)}));
}
