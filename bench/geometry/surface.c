#include "bench/geometry/surface.h"

#include "scenes/vector.h"

#include <stdlib.h>
#include <string.h>

typedef struct owner {
    surface_role role;
    uint32_t index; // Of the cell or the object.
} owner;

typedef struct object_pose {
    pt_transform placement, inverse;
} object_pose;

struct surface_set {
    const scene *source;
    owner *owners;  // Of each polygon.
    bool *reversed; // Of each polygon: see find_reversed_faces.
    object_pose *poses;
    bool *open_doors;
};

static void assign(surface_set *set, pt_range polygons, owner to) {
    for (uint32_t i = 0; i < polygons.count; i++) set->owners[polygons.first + i] = to;
}

surface_set *surface_set_create(const scene *source) {
    const pt_world_desc *desc = &source->desc;
    surface_set *set = malloc(sizeof *set);
    if (!set) return NULL;
    *set = (surface_set){
        .source = source,
        .owners = calloc(desc->polygon_count, sizeof *set->owners),
        .reversed = calloc(desc->polygon_count, sizeof *set->reversed),
        .poses = calloc((size_t)desc->object_count + 1, sizeof *set->poses),
        .open_doors = calloc((size_t)desc->door_count + 1, sizeof *set->open_doors),
    };
    if (!set->owners || !set->reversed || !set->poses || !set->open_doors) {
        surface_set_destroy(set);
        return NULL;
    }
    assign(set, (pt_range){0, desc->polygon_count}, (owner){SURFACE_UNUSED, 0});
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        assign(set, desc->cells[i].faces, (owner){SURFACE_FACE, i});
        assign(set, desc->cells[i].details, (owner){SURFACE_DETAIL, i});
        find_reversed_faces(desc, i, set->reversed);
    }
    for (uint32_t i = 0; i < desc->object_count; i++)
        assign(set, desc->objects[i].polygons, (owner){SURFACE_OBJECT, i});
    surface_set_pose(set, &(scene_frame){0});
    return set;
}

void surface_set_destroy(surface_set *set) {
    if (!set) return;
    free(set->owners);
    free(set->reversed);
    free(set->poses);
    free(set->open_doors);
    free(set);
}

static bool same_transform(const pt_transform *a, const pt_transform *b) {
    for (int i = 0; i < 12; i++)
        if (a->rows[i / 4][i % 4] != b->rows[i / 4][i % 4]) return false;
    return true;
}

bool surface_set_pose(surface_set *set, const scene_frame *frame) {
    const pt_world_desc *desc = &set->source->desc;
    for (uint32_t i = 0; i < desc->door_count; i++)
        set->open_doors[i] = scene_door_is_open(set->source, frame, i);
    bool moved = false;
    for (uint32_t i = 0; i < desc->object_count; i++) {
        const pt_transform placement = scene_object_placement(set->source, frame, i);
        if (same_transform(&placement, &set->poses[i].placement)) continue;
        set->poses[i] = (object_pose){placement, transform_inverse(&placement)};
        moved = true;
    }
    return moved;
}

uint32_t surface_count(const surface_set *set) {
    return set->source->desc.polygon_count + set->source->desc.sprite_count;
}

static pt_mapping default_mapping(pt_vec3 normal) {
    const double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    if (x >= y && x >= z) return (pt_mapping){{0, 1, 0, 0}, {0, 0, -1, 0}};
    if (y >= z) return (pt_mapping){{1, 0, 0, 0}, {0, 0, -1, 0}};
    return (pt_mapping){{1, 0, 0, 0}, {0, -1, 0, 0}};
}

static void map_from_world(pt_mapping *mapping, const pt_transform *to_own_space) {
    pt_transform rows = {0};
    memcpy(rows.rows[0], mapping->u, sizeof mapping->u);
    memcpy(rows.rows[1], mapping->v, sizeof mapping->v);
    rows = transform_compose(&rows, to_own_space);
    memcpy(mapping->u, rows.rows[0], sizeof mapping->u);
    memcpy(mapping->v, rows.rows[1], sizeof mapping->v);
}

static void turn_over(surface *shape, pt_vec3 *points) {
    shape->normal = vec3_scale(shape->normal, -1);
    for (uint32_t low = 1, high = shape->point_count - 1; low < high; low++, high--) {
        const pt_vec3 point = points[low];
        points[low] = points[high];
        points[high] = point;
    }
}

static void place(surface *shape, const object_pose *pose, pt_vec3 *points) {
    for (uint32_t i = 0; i < shape->point_count; i++)
        points[i] = transform_point(&pose->placement, points[i]);
    shape->normal = polygon_normal(points, shape->point_count);
    // The front is the one in the object's own space, also if the placement mirrors it.
    if (transform_determinant(&pose->placement) < 0) turn_over(shape, points);
    map_from_world(&shape->mapping, &pose->inverse);
    if (shape->has_light_map) map_from_world(&shape->light_map.mapping, &pose->inverse);
}

static surface polygon_surface(const surface_set *set, uint32_t id, pt_vec3 *points) {
    const pt_world_desc *desc = &set->source->desc;
    const pt_polygon *polygon = &desc->polygons[id];
    const owner from = set->owners[id];
    surface shape = {.role = from.role, .kind = polygon->kind, .light = polygon->light};
    if (from.role == SURFACE_UNUSED) return shape;

    if (shape.kind == PT_DOOR) shape.kind = set->open_doors[polygon->door] ? PT_PORTAL : PT_WALL;
    if (shape.kind == PT_PORTAL || shape.kind == PT_GRATE) shape.teleport = polygon->teleport;
    if (shape.kind == PT_WALL || shape.kind == PT_GRATE) {
        shape.material = &desc->materials[polygon->material];
        shape.has_holes = shape.material->kind == PT_MATERIAL_MASKED &&
                          (shape.kind == PT_GRATE || from.role != SURFACE_FACE);
    }
    shape.two_sided = from.role != SURFACE_FACE && !polygon->one_sided;
    shape.is_biased =
        (from.role != SURFACE_FACE || shape.kind == PT_GRATE) && !desc->no_detail_bias;
    shape.point_count = polygon->point_count;
    memcpy(points, polygon->points, shape.point_count * sizeof *points);
    shape.normal = polygon_normal(points, shape.point_count);
    shape.mapping = polygon->mapping ? *polygon->mapping : default_mapping(shape.normal);
    shape.has_light_map = polygon->light_map != NULL;
    if (polygon->light_map) shape.light_map = *polygon->light_map;

    if (from.role == SURFACE_OBJECT) place(&shape, &set->poses[from.index], points);
    if (set->reversed[id]) turn_over(&shape, points);
    shape.offset = vec3_dot(shape.normal, points[0]);
    return shape;
}

static surface sprite_surface(const pt_world_desc *desc, const pt_sprite *sprite, pt_vec3 heading,
                              pt_vec3 *points) {
    const pt_vec3 across = {heading.y, -heading.x, 0}, up = {0, 0, 1};
    const pt_vec3 right = vec3_length(across) > 1e-9 ? vec3_normalize(across) : (pt_vec3){1, 0, 0};
    points[0] = vec3_add_scaled(sprite->position, right, -sprite->width / 2);
    points[1] = vec3_add_scaled(sprite->position, right, sprite->width / 2);
    points[2] = vec3_add_scaled(points[1], up, sprite->height);
    points[3] = vec3_add_scaled(points[0], up, sprite->height);
    const pt_vec3 u = vec3_scale(right, 1 / sprite->width), normal = vec3_cross(right, up);
    const pt_material *material = &desc->materials[sprite->material];
    return (surface){
        .role = SURFACE_DETAIL,
        .kind = PT_WALL,
        .point_count = 4,
        .normal = normal,
        .offset = vec3_dot(normal, sprite->position),
        .two_sided = true,
        .is_biased = !desc->no_detail_bias,
        .has_holes = material->kind == PT_MATERIAL_MASKED,
        .material = material,
        .mapping = {{u.x, u.y, 0, -vec3_dot(u, points[0])},
                    {0, 0, -1 / sprite->height, points[3].z / sprite->height}},
        .light = sprite->light,
    };
}

surface surface_at(const surface_set *set, uint32_t id, pt_vec3 heading, pt_vec3 *points) {
    const pt_world_desc *desc = &set->source->desc;
    if (id < desc->polygon_count) return polygon_surface(set, id, points);
    return sprite_surface(desc, &desc->sprites[id - desc->polygon_count], heading, points);
}

pt_transform surface_motion(const surface *opening) {
    if (opening->teleport) return *opening->teleport;
    const pt_vec3 normal = opening->normal;
    const double plane[4] = {normal.x, normal.y, normal.z, -opening->offset};
    pt_transform reflection = transform_identity();
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            reflection.rows[row][column] -= 2 * plane[row] * plane[column];
    return reflection;
}
