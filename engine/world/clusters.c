#include "engine/world/clusters.h"

#include "engine/world/bake.h"
#include "engine/world/box_split.h"
#include <string.h>

typedef struct clustering {
    pt_build *build;
    pt_owner owner;
    double tolerance;
    pt_object_polygon *next_source;
    pt_cluster_list *out;
    // The latest polygon that was shaped. Millions of shapes would not be worth keeping.
    pt_polygon_shape shape;
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
} clustering;

static const pt_polygon *member_of(const clustering *job, uint32_t member) {
    return &job->build->desc->polygons[job->owner.polygons.first + member];
}

static bool is_masked(const clustering *job, uint32_t member) {
    return job->build->desc->materials[member_of(job, member)->material].kind == PT_MATERIAL_MASKED;
}

// A grate is turned to face its cell.
static pt_polygon_fault shape_member(clustering *job, uint32_t member) {
    const pt_polygon *polygon = member_of(job, member);
    pt_polygon_shape *shape = &job->shape;
    *shape = (pt_polygon_shape){.points = job->points, .count = polygon->point_count};
    memcpy(job->points, polygon->points, polygon->point_count * sizeof *job->points);
    const pt_polygon_fault fault = pt_shape_polygon(shape, job->tolerance);
    if (polygon->kind == PT_GRATE &&
        dot(shape->normal,
            sub(job->build->world->volumes[job->owner.index].middle, shape->centroid)) < 0)
        pt_flip_polygon(shape);
    return fault;
}

// The parts fan out from the first corner.
static pt_detail_part part_of(const pt_polygon_shape *shape, uint32_t index) {
    const uint32_t second = 2 * index + 1;
    pt_detail_part result = {{shape->points[0]}, shape->count - second > 2 ? 4 : 3};
    memcpy(&result.points[1], &shape->points[second], (result.count - 1) * sizeof(pt_vec3));
    return result;
}

static void keep_source(clustering *job, const pt_polygon *polygon, const pt_detail_part *piece) {
    *job->next_source++ = (pt_object_polygon){
        .part = *piece,
        .normal = job->shape.normal,
        .mapping = polygon->mapping ? *polygon->mapping : pt_default_mapping(job->shape.normal),
        .light_mapping = polygon->light_map ? polygon->light_map->mapping : (pt_mapping){{0}, {0}},
    };
}

// False if out of memory.
static bool bake_cluster(void *context, const pt_boxed_item *items, uint32_t count) {
    clustering *job = context;
    pt_world *world = job->build->world;
    pt_cluster head = {.faces = {world->face_count, count},
                       .first_surface = world->surface_count,
                       .corner_count = 3,
                       .masked = is_masked(job, items->index)};
    pt_detail_part parts[PT_CLUSTER_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        const pt_polygon *polygon = member_of(job, items[i].index);
        const uint32_t face = world->face_count++;
        (void)shape_member(job, items[i].index);
        parts[i] = part_of(&job->shape, items[i].part);
        if (parts[i].count > head.corner_count) head.corner_count = parts[i].count;
        head.two_sided |= (uint32_t)(polygon->kind == PT_WALL && !polygon->one_sided) << i;
        world->faces[face] = (pt_face){.id = job->owner.polygons.first + items[i].index};
        pt_surface *surface = pt_add_surface(world, face);
        pt_bake_material(world, job->build->desc, polygon, surface);
        pt_bake_placement(world, polygon, &job->shape, surface);
        if (job->next_source) keep_source(job, polygon, &parts[i]);
    }
    pt_cluster *cluster = pt_arena_take(&world->memory, pt_cluster_bytes(count, head.corner_count));
    if (!cluster) return false;
    *cluster = head;
    for (uint32_t i = 0; i < count; i++)
        pt_set_cluster_polygon(cluster, i, parts[i].points, parts[i].count);
    job->out->items[job->out->count++] = cluster;
    return true;
}

pt_status pt_build_clusters(pt_build *build, pt_owner owner, pt_polygon_kind kind,
                            pt_object_polygon *sources, pt_cluster_list *out) {
    clustering job;
    job.build = build, job.owner = owner, job.next_source = sources, job.out = out;
    *out = (pt_cluster_list){0};
    uint32_t room = 0;
    for (uint32_t i = 0; i < owner.polygons.count; i++)
        if (member_of(&job, i)->kind == kind)
            room += pt_detail_parts(member_of(&job, i)->point_count);
    if (!room) return PT_OK;
    pt_bounds bounds = no_bounds();
    for (uint32_t i = 0; i < owner.polygons.count; i++)
        bounds = including(bounds, member_of(&job, i)->points, member_of(&job, i)->point_count);
    job.tolerance = greater(pt_tolerance_for(bounds),
                            owner.is_cell ? build->world->volumes[owner.index].tolerance : 0);
    pt_arena_reset(&build->scratch);
    pt_boxed_item *items = pt_arena_take(&build->scratch, room * sizeof *items);
    out->items = pt_arena_take(&build->scratch, room * sizeof(pt_cluster *));
    if (!items || !out->items) return PT_OUT_OF_MEMORY(build->err);

    uint32_t opaque_end = 0, first_masked = room;
    for (uint32_t i = 0; i < owner.polygons.count; i++) {
        if (member_of(&job, i)->kind != kind) continue;
        const pt_polygon_fault fault = shape_member(&job, i);
        if (fault)
            return PT_REFUSE(build->err, "%s %s", pt_member_name(&owner, i).text,
                             pt_polygon_fault_text(fault));
        for (uint32_t j = 0; job.shape.area > 0 && j < pt_detail_parts(job.shape.count); j++) {
            const pt_detail_part piece = part_of(&job.shape, j);
            const pt_bounds box = including(no_bounds(), piece.points, piece.count);
            items[is_masked(&job, i) ? --first_masked : opaque_end++] =
                (pt_boxed_item){pt_float_box_of(box, middle_of(bounds)), i, j};
        }
    }
    const pt_leaf_maker maker = {PT_CLUSTER_SIZE, bake_cluster, &job};
    return pt_make_leaves(items, opaque_end, &maker) &&
                   pt_make_leaves(items + first_masked, room - first_masked, &maker)
               ? PT_OK
               : PT_OUT_OF_MEMORY(build->err);
}
