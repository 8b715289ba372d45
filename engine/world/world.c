// Creates and destroys worlds.
#include "engine/world/bake.h"
#include "engine/world/clusters.h"

#include <stdlib.h>

// A cell's face is one face of the world, and a detail one for each of its parts. A grate is both.
static void count_faces(const pt_world_desc *desc, size_t *faces, size_t *light_maps) {
    *faces = desc->sprite_count;
    *light_maps = 0;
    for (uint32_t i = 0; i < desc->polygon_count; i++) {
        const pt_polygon *polygon = &desc->polygons[i];
        const size_t parts = pt_detail_parts(polygon->point_count);
        *faces += parts + (polygon->kind == PT_GRATE);
        if (polygon->light_map) *light_maps += parts;
    }
}

// One spare item each keeps calloc from answering a count of 0 with NULL.
static bool allocate_tables(pt_build *build) {
    const pt_world_desc *desc = build->desc;
    pt_world *world = build->world;
    size_t faces, light_maps;
    count_faces(desc, &faces, &light_maps);
    build->face_capacity = faces;
    const size_t groups = faces + 1;
    world->cells = calloc((size_t)desc->cell_count + 1, sizeof *world->cells);
    world->volumes = calloc((size_t)desc->cell_count + 1, sizeof *world->volumes);
    world->faces = calloc(faces + 1, sizeof *world->faces);
    world->surfaces = pt_arena_take(&world->memory, (faces + 1) * sizeof *world->surfaces);
    world->teleports = calloc(faces + 1, sizeof(const pt_transform *));
    world->lightings = calloc(light_maps + 1, sizeof *world->lightings);
    world->groups = calloc(groups, sizeof *world->groups);
    world->textures = pt_arena_take(&world->memory, desc->texture_count * sizeof *world->textures);
    world->doors = calloc((size_t)desc->door_count + 1, sizeof(pt_door_face *));
    world->objects = calloc((size_t)desc->object_count + 1, sizeof *world->objects);
    world->sprites = calloc((size_t)desc->sprite_count + 1, sizeof *world->sprites);
    world->sprite_links = calloc((size_t)desc->sprite_count + 1, sizeof *world->sprite_links);
    world->first_uses = calloc((size_t)desc->texture_count + 1, sizeof *world->first_uses);
    world->texture_uses = calloc(faces + 1, sizeof *world->texture_uses);
    world->sky_cube = pt_bake_sky_cube(&world->memory);
    return world->cells && world->volumes && world->faces && world->surfaces && world->teleports &&
           world->lightings && world->groups && world->textures && world->doors && world->objects &&
           world->sprites && world->sprite_links && world->first_uses && world->texture_uses &&
           world->sky_cube;
}

static pt_status compile(pt_build *build) {
    const pt_world_desc *desc = build->desc;
    pt_world *world = build->world;
    if (!allocate_tables(build)) return PT_OUT_OF_MEMORY(build->err);
    world->surfaces[world->surface_count++] = (pt_surface){0};
    world->cell_count = desc->cell_count;
    world->door_count = desc->door_count;
    world->object_count = desc->object_count;
    world->sprite_count = desc->sprite_count;
    world->texture_count = desc->texture_count;
    world->first_sprite_id = desc->polygon_count;
    world->detail_depth_scale = desc->no_detail_bias ? 1 : 1 + PT_DEPTH_BIAS;
    for (uint32_t i = 0; i < desc->texture_count; i++)
        if (!pt_mipmap_build(&desc->textures[i], &world->memory, &world->textures[i]))
            return PT_OUT_OF_MEMORY(build->err);
    pt_status status = pt_build_cells(build);
    if (!status) status = pt_check_openings(build);
    return status ? status : pt_build_details(build);
}

pt_status pt_world_create(const pt_world_desc *desc, pt_world **out, pt_error *err) {
    *out = NULL;
    pt_status status = pt_check_description(desc, err);
    if (status) return status;
    pt_build build = {.desc = desc, .world = calloc(1, sizeof *build.world), .err = err};
    if (!build.world) return PT_OUT_OF_MEMORY(err);
    build.world->preparing = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    status = compile(&build);
    pt_arena_free(&build.scratch);
    if (status)
        pt_world_destroy(build.world);
    else
        *out = build.world;
    return status;
}

void pt_world_destroy(pt_world *world) {
    if (!world) return;
    for (const pt_prepared *next = world->prepared; next;) {
        pt_prepared freed = *next;
        pt_arena_free(&freed.memory);
        next = freed.next;
    }
    pthread_mutex_destroy(&world->preparing);
    for (uint32_t i = 0; i < world->cell_count; i++) free(world->cells[i].groups.items);
    for (uint32_t i = 0; i < world->object_count; i++) free(world->objects[i].links.cells.items);
    for (uint32_t i = 0; i < world->sprite_count; i++) free(world->sprite_links[i].cells.items);
    free(world->touched_cells.items);
    free(world->moved_sprites.items);
    free(world->cells);
    free(world->volumes);
    free(world->cell_tree);
    free(world->faces);
    free(world->teleports);
    free(world->lightings);
    free(world->groups);
    free(world->doors);
    free(world->objects);
    free(world->sprites);
    free(world->sprite_links);
    free(world->first_uses);
    free(world->texture_uses);
    pt_arena_free(&world->memory);
    free(world);
}
