// Groups details, grates, objects' polygons and sprites into clusters.
#include "engine/world/bake.h"
#include "engine/world/build.h"
#include "engine/world/cell_shape.h"

// Orders items so that each run of `size` is close together.
static void gather_neighbours(pt_bvh_item *items, uint32_t count, uint32_t size) {
    if (count <= size) return;
    const uint32_t half = (count + size - 1) / size / 2 * size;
    pt_split_items(items, count, half);
    gather_neighbours(items, half, size);
    gather_neighbours(items + half, count - half, size);
}

static uint32_t run_length(uint32_t remaining, uint32_t size) {
    return remaining < size ? remaining : size;
}

static pt_cluster *start_cluster(pt_world *world, uint32_t count) {
    pt_cluster *cluster = &world->clusters[world->cluster_count++];
    *cluster = (pt_cluster){.bounds = no_bounds(), .faces = {world->face_count, count}};
    world->face_count += count;
    return cluster;
}

// Loose polygons on their way into clusters.
typedef struct batch {
    pt_owner owner;
    pt_polygon_shape *outlines; // One per member of the owner; only those in `items` are set.
    pt_bvh_item *items;
    uint32_t count;
} batch;

static pt_status collect(pt_build *build, pt_owner owner, pt_polygon_kind kind, batch *out) {
    const uint32_t count = owner.polygons.count;
    const pt_polygon *polygons = &build->desc->polygons[owner.polygons.first];
    pt_arena_reset(&build->scratch);
    *out = (batch){.owner = owner};
    out->outlines = pt_arena_take(&build->scratch, count * sizeof *out->outlines);
    out->items = pt_arena_take(&build->scratch, count * sizeof *out->items);
    if (!out->outlines || !out->items) return PT_OUT_OF_MEMORY(build->err);
    pt_bounds bounds = no_bounds();
    for (uint32_t i = 0; i < count; i++)
        bounds = including(bounds, polygons[i].points, polygons[i].point_count);
    for (uint32_t i = 0; i < count; i++) {
        if (polygons[i].kind != kind) continue;
        pt_polygon_shape *outline = &out->outlines[i];
        *outline = pt_copy_polygon(&polygons[i], &build->scratch);
        if (!outline->points) return PT_OUT_OF_MEMORY(build->err);
        const pt_polygon_fault fault = pt_shape_polygon(
            outline, greater(pt_tolerance_for(bounds),
                             owner.is_cell ? build->world->volumes[owner.index].tolerance : 0));
        if (fault)
            return PT_REFUSE(build->err, "%s %s", pt_member_name(&owner, i).text,
                             pt_polygon_fault_text(fault));
        const pt_vec3 inside =
            kind == PT_GRATE ? build->world->volumes[owner.index].middle : outline->centroid;
        if (dot(outline->normal, sub(inside, outline->centroid)) < 0) pt_flip_polygon(outline);
        out->items[out->count++] = (pt_bvh_item){outline->centroid, i};
    }
    gather_neighbours(out->items, out->count, PT_CLUSTER_SIZE);
    return PT_OK;
}

// Bakes the cluster that starts at an item of the batch. False if out of memory.
static bool bake_cluster(pt_build *build, const batch *loose, uint32_t first) {
    pt_world *world = build->world;
    const uint32_t count = run_length(loose->count - first, PT_CLUSTER_SIZE);
    pt_polygon_shape outlines[PT_CLUSTER_SIZE];
    for (uint32_t i = 0; i < count; i++)
        outlines[i] = loose->outlines[loose->items[first + i].index];
    pt_cluster *cluster = start_cluster(world, count);
    pt_pack *pack = cluster->packs = pt_allocate_packs(&world->memory, outlines, count);
    if (!pack) return false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = loose->owner.polygons.first + loose->items[first + i].index;
        const uint32_t face = cluster->faces.first + i, lane = i % PT_PACK_SIZE;
        const pt_polygon *polygon = &build->desc->polygons[id];
        if (i > 0 && lane == 0) pack = pt_next_pack(pack);
        world->faces[face] = (pt_face){.id = id, .corner_count = (uint16_t)outlines[i].count};
        pack->back_shows[lane] = polygon->kind == PT_WALL && !polygon->one_sided;
        pt_bake_lane(pack, lane, &outlines[i]);
        pt_bake_material(world, build->desc, polygon, &world->surfaces[face]);
        pt_bake_placement(world, polygon, &outlines[i], &world->surfaces[face]);
        cluster->bounds = including(cluster->bounds, outlines[i].points, outlines[i].count);
    }
    return true;
}

static pt_status build_fixed(pt_build *build, pt_owner owner, pt_polygon_kind kind) {
    bool any = false;
    for (uint32_t i = 0; i < owner.polygons.count && !any; i++)
        any = build->desc->polygons[owner.polygons.first + i].kind == kind;
    if (!any) return PT_OK;
    batch loose;
    const pt_status status = collect(build, owner, kind, &loose);
    for (uint32_t i = 0; !status && i < loose.count; i += PT_CLUSTER_SIZE)
        if (!bake_cluster(build, &loose, i) ||
            !pt_link_cluster(build->world, build->world->cluster_count - 1, NULL))
            return PT_OUT_OF_MEMORY(build->err);
    return status;
}

// An object is baked again at each move, so it keeps its polygons. False if out of memory.
static bool keep_polygon(pt_world *world, const pt_polygon *source, const pt_polygon_shape *outline,
                         pt_object_polygon *kept) {
    const pt_polygon cleaned = {.points = outline->points, .point_count = outline->count};
    *kept = (pt_object_polygon){
        .points = pt_copy_polygon(&cleaned, &world->memory).points,
        .point_count = outline->count,
        .normal = outline->normal,
        .mapping = source->mapping ? *source->mapping : pt_default_mapping(outline->normal),
    };
    if (source->light_map) kept->light_mapping = source->light_map->mapping;
    return kept->points;
}

static pt_status build_object(pt_build *build, uint32_t index) {
    pt_world *world = build->world;
    batch loose;
    const pt_status status = collect(build, pt_polygons_of(build->desc, index), PT_WALL, &loose);
    if (status) return status;
    pt_world_object *object = &world->objects[index];
    object->clusters.first = world->cluster_count;
    object->bounds = (pt_bounds){0};
    object->polygons = pt_arena_take(&world->memory, loose.count * sizeof *object->polygons);
    if (!object->polygons) return PT_OUT_OF_MEMORY(build->err);
    for (uint32_t i = 0; i < loose.count; i++) {
        const uint32_t member = loose.items[i].index;
        const pt_polygon_shape *outline = &loose.outlines[member];
        if ((i % PT_CLUSTER_SIZE == 0 && !bake_cluster(build, &loose, i)) ||
            !keep_polygon(world, &build->desc->polygons[loose.owner.polygons.first + member],
                          outline, &object->polygons[i]))
            return PT_OUT_OF_MEMORY(build->err);
        object->bounds = including(object->bounds, outline->points, outline->count);
    }
    object->clusters.count = world->cluster_count - object->clusters.first;
    return pt_world_place_object(world, index, &build->desc->objects[index].placement, build->err);
}

pt_status pt_build_details(pt_build *build) {
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < build->desc->cell_count && !status; i++) {
        status = build_fixed(build, pt_faces_of(build->desc, i), PT_GRATE);
        if (!status) status = build_fixed(build, pt_details_of(build->desc, i), PT_WALL);
    }
    for (uint32_t i = 0; i < build->desc->object_count && !status; i++)
        status = build_object(build, i);
    return status;
}

// Sprites are sparse and each is worth culling, so each is a cluster of its own.
pt_status pt_build_sprites(pt_build *build) {
    pt_world *world = build->world;
    for (uint32_t i = 0; i < build->desc->sprite_count; i++) {
        const pt_sprite *sprite = &build->desc->sprites[i];
        const double radius = sprite->width / 2;
        world->sprites[i] = *sprite;
        pt_cluster *cluster = start_cluster(world, 1);
        cluster->bounds =
            (pt_bounds){sub(sprite->position, (pt_vec3){radius, radius, 0}),
                        add(sprite->position, (pt_vec3){radius, radius, sprite->height})};
        world->faces[cluster->faces.first] =
            (pt_face){.id = world->first_sprite_id + i, .corner_count = 4};
        pt_bake_material(world, build->desc,
                         &(pt_polygon){.material = sprite->material, .light = sprite->light},
                         &world->surfaces[cluster->faces.first]);
        if (!pt_link_cluster(world, world->cluster_count - 1, NULL))
            return PT_OUT_OF_MEMORY(build->err);
    }
    return PT_OK;
}
