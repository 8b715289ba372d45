#include "engine/traversal/preparation.h"

#include <string.h>

static void *take_zeroed(pt_arena *arena, size_t bytes) {
    void *memory = pt_arena_take(arena, bytes);
    return memory ? memset(memory, 0, bytes) : NULL;
}

void *pt_kept_memory(pt_preparation *job, size_t count, size_t size) {
    return take_zeroed(&job->kept, count * size);
}

void *pt_temporary_memory(pt_preparation *job, size_t count, size_t size) {
    return take_zeroed(&job->scratch, count * size);
}

const pt_role *pt_open_roles(pt_preparation *job) {
    const pt_world *world = job->world;
    pt_role *roles = pt_temporary_memory(job, world->face_count, sizeof *roles);
    if (!roles) return NULL;
    for (uint32_t i = 0; i < world->face_count; i++) roles[i] = world->faces[i].role;
    for (uint32_t i = 0; i < world->door_count; i++)
        for (const pt_door_face *leaf = world->doors[i]; leaf; leaf = leaf->next)
            roles[leaf->face] = leaf->open_role;
    return roles;
}
