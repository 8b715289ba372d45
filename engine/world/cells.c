// Compiles the cells and their faces.
#include "engine/world/bake.h"
#include "engine/world/build.h"
#include "engine/world/cell_shape.h"
#include "engine/world/shared_surfaces.h"

#include <stdlib.h>

static pt_role role_when_open(const pt_polygon *polygon) {
    if (polygon->kind == PT_WALL) return PT_ROLE_WALL;
    if (polygon->kind == PT_MIRROR) return PT_ROLE_MIRROR;
    return polygon->teleport ? PT_ROLE_TELEPORT : PT_ROLE_PORTAL;
}

// Gives a face what its kind needs. False if out of memory.
static bool bake_face_kind(pt_build *build, const pt_polygon *polygon, uint32_t cell,
                           uint32_t index) {
    pt_world *world = build->world;
    pt_face *face = &world->faces[index];
    if (face->role == PT_ROLE_TELEPORT) {
        pt_transform *motion = pt_arena_take(&world->memory, sizeof *motion);
        if (!motion) return false;
        *motion = *polygon->teleport;
        world->teleports[index] = motion;
    }
    world->has_one_sided_portals |= face->role == PT_ROLE_PORTAL && polygon->one_sided;
    if (polygon->kind == PT_DOOR) {
        pt_door_face *leaf = pt_arena_take(&world->memory, sizeof *leaf);
        if (!leaf) return false;
        *leaf = (pt_door_face){world->doors[polygon->door], cell, index, face->role};
        world->doors[polygon->door] = leaf;
        if (!build->desc->doors[polygon->door].open) face->role = PT_ROLE_WALL;
    }
    return true;
}

static void bake_surface(const pt_build *build, pt_surface_table *shared, uint32_t index,
                         const pt_polygon_shape *shape) {
    pt_world *world = build->world;
    pt_face *face = &world->faces[index];
    const pt_polygon *polygon = &build->desc->polygons[face->id];
    const bool is_drawn = polygon->kind == PT_WALL || polygon->kind == PT_DOOR;
    if (polygon->kind == PT_WALL)
        face->surface = pt_find_shared_surface(build, shared, index, shape);
    if (face->surface || (!is_drawn && face->role == PT_ROLE_PORTAL)) return;
    pt_surface *surface = pt_add_surface(world, index);
    if (is_drawn) pt_bake_material(world, build->desc, polygon, surface);
    if (surface->kind == PT_MATERIAL_MASKED) surface->kind = PT_MATERIAL_TEXTURE;
    pt_bake_placement(world, polygon, shape, surface);
}

static bool bake_cell(pt_build *build, pt_surface_table *shared, uint32_t index,
                      const pt_cell_shape *shape) {
    pt_world *world = build->world;
    const pt_pack *pack = pt_bake_packs(&world->memory, shape->faces, shape->face_count);
    if (!pack) return false;
    pt_world_cell *cell = &world->cells[index];
    *cell = (pt_world_cell){.packs = pack, .faces = {world->face_count, shape->face_count}};
    world->volumes[index] = shape->volume;
    for (uint32_t i = 0; i < shape->face_count; i++) {
        const uint32_t id = build->desc->cells[index].faces.first + i, lane = i % PT_PACK_SIZE;
        const uint32_t face = world->face_count++;
        const pt_polygon *polygon = &build->desc->polygons[id];
        if (i > 0 && lane == 0) pack = pt_next_pack(pack);
        if (lane == 0) cell->pack_corners += pack->corner_count;
        world->faces[face] = (pt_face){
            .id = id,
            .target =
                polygon->kind == PT_WALL || polygon->kind == PT_MIRROR ? index : polygon->target,
            .overhang = (float)shape->faces[i].overhang,
            .corner_count = (uint16_t)shape->faces[i].count,
            .role = role_when_open(polygon),
            .is_grate = polygon->kind == PT_GRATE,
        };
        if (!bake_face_kind(build, polygon, index, face)) return false;
        bake_surface(build, shared, face, &shape->faces[i]);
    }
    pt_rank_faces(world, index);
    return true;
}

pt_status pt_build_cells(pt_build *build) {
    const uint32_t count = build->desc->cell_count;
    pt_bounds *bounds = calloc(count, sizeof *bounds);
    pt_surface_table *shared = calloc(1, sizeof *shared);
    pt_status status = bounds && shared ? PT_OK : PT_OUT_OF_MEMORY(build->err);
    for (uint32_t i = 0; i < count && !status; i++) {
        pt_cell_shape shape;
        pt_arena_reset(&build->scratch);
        status = pt_shape_cell(build->desc, i, &build->scratch, &shape, build->err);
        if (status) break;
        bounds[i] = padded(shape.bounds, shape.volume.tolerance);
        if (!bake_cell(build, shared, i, &shape)) status = PT_OUT_OF_MEMORY(build->err);
    }
    if (!status) {
        build->world->cell_tree = pt_bvh_build(bounds, count);
        if (!build->world->cell_tree) status = PT_OUT_OF_MEMORY(build->err);
    }
    for (uint32_t i = 0; !status && i < 2 * count - 1; i++) {
        const pt_bvh_node *node = &build->world->cell_tree[i];
        if (!node->second_child) build->world->volumes[node->item].leaf = i;
    }
    free(shared);
    free(bounds);
    return status;
}

pt_pack_slot pt_find_slot(const pt_world *world, uint32_t face) {
    uint32_t low = 0;
    for (uint32_t high = world->cell_count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        *(world->cells[middle].faces.first <= face ? &low : &high) = middle;
    }
    return pt_slot_in_cell(world, low, face);
}

void pt_rank_faces(pt_world *world, uint32_t cell) {
    pt_world_cell *ranked = &world->cells[cell];
    pt_face *faces = &world->faces[ranked->faces.first];
    uint16_t rank = 0;
    for (uint32_t i = 0; i < ranked->faces.count; i++)
        if (faces[i].role == PT_ROLE_WALL) faces[i].rank = rank++;
    ranked->wall_count = rank;
    for (uint32_t i = 0; i < ranked->faces.count; i++)
        if (faces[i].role != PT_ROLE_WALL) faces[i].rank = rank++;
}

pt_status pt_world_set_door(pt_world *world, uint32_t door, bool open, pt_error *err) {
    if (door >= world->door_count)
        return PT_REFUSE(err, "there is no door %u; the world has %u", door, world->door_count);
    for (const pt_door_face *leaf = world->doors[door]; leaf; leaf = leaf->next) {
        world->faces[leaf->face].role = open ? leaf->open_role : PT_ROLE_WALL;
        pt_rank_faces(world, leaf->cell);
    }
    return PT_OK;
}
