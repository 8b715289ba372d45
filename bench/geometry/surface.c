#include "bench/geometry/surface.h"

#include "scenes/vector.h"

#include <stdlib.h>
#include <string.h>

typedef struct owner {
    surface_role role;
    uint32_t index;   // Of the cell or the object.
    bool is_reversed; // A face whose points run clockwise as seen from its cell.
} owner;

typedef struct object_pose {
    pt_transform placement, inverse;
} object_pose;

struct surface_set {
    const scene *source;
    owner *owners; // Of each polygon.
    object_pose *poses;
    bool *open_doors;
};

static void assign(surface_set *set, pt_range polygons, owner to) {
    for (uint32_t i = 0; i < polygons.count; i++) set->owners[polygons.first + i] = to;
}

bounding_box cell_bounds(const pt_world_desc *desc, uint32_t cell) {
    const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
    bounding_box all = {faces->points[0], faces->points[0]};
    for (uint32_t i = 0; i < desc->cells[cell].faces.count; i++) {
        const bounding_box box =
            polygon_bounds((convex_polygon){faces[i].points, faces[i].point_count});
        all = (bounding_box){vec3_min(all.low, box.low), vec3_max(all.high, box.high)};
    }
    return all;
}

double largest_coordinate(const bounding_box *box) {
    const pt_vec3 far = vec3_max(vec3_scale(box->low, -1), box->high);
    return fmax(far.x, fmax(far.y, far.z));
}

double rounding_limit(const bounding_box *cell) {
    const double magnitude = largest_coordinate(cell), size = vec3_distance(cell->low, cell->high);
    return fmax(fmin(2e-5 * magnitude, 3e-3 * size), 1e-10 * magnitude);
}

pt_vec3 cell_middle(const pt_world_desc *desc, uint32_t cell) {
    const pt_polygon *faces = &desc->polygons[desc->cells[cell].faces.first];
    pt_vec3 sum = {0, 0, 0};
    double points = 0;
    for (const pt_polygon *face = faces; face < faces + desc->cells[cell].faces.count; face++) {
        for (uint32_t i = 0; i < face->point_count; i++)
            sum = vec3_add(sum, vec3_sub(face->points[i], faces->points[0]));
        points += face->point_count;
    }
    return vec3_add_scaled(faces->points[0], sum, 1 / points);
}

static double perimeter_of(const pt_vec3 *points, uint32_t count) {
    double perimeter = vec3_distance(points[count - 1], points[0]);
    for (uint32_t i = 1; i < count; i++) perimeter += vec3_distance(points[i - 1], points[i]);
    return perimeter;
}

// A face's front is toward the middle of its cell. But rounding can put the middle of a very thin
// cell behind some faces. Their winding then decides, if it closes the cell better.
static void find_fronts(surface_set *set, const pt_world_desc *desc, uint32_t cell) {
    const pt_range faces = desc->cells[cell].faces;
    const bounding_box bounds = cell_bounds(desc, cell);
    const pt_vec3 middle = cell_middle(desc, cell);
    const double limit = rounding_limit(&bounds);
    pt_vec3 as_wound = {0, 0, 0}, toward_middle = {0, 0, 0};
    double volume = 0, total_area = 0;
    bool is_sure[2] = {false, false}; // That some face is wound this way or that.
    for (uint32_t id = faces.first; id < faces.first + faces.count; id++) {
        const pt_polygon *face = &desc->polygons[id];
        const pt_vec3 normal = polygon_normal(face->points, face->point_count);
        const pt_vec3 offset =
            vec3_sub(middle, polygon_mean_point(face->points, face->point_count));
        const double area = vec3_dot(normal, polygon_area_vector(face->points, face->point_count));
        const double height = vec3_dot(normal, offset);
        const double lever =
            vec3_length(offset) * perimeter_of(face->points, face->point_count) / 4;
        set->owners[id].is_reversed = height < 0;
        is_sure[height < 0] |= fabs(height) * area > limit * (area + lever);
        as_wound = vec3_add_scaled(as_wound, normal, area);
        toward_middle = vec3_add_scaled(toward_middle, normal, copysign(area, height));
        volume += height * area;
        total_area += area;
    }
    if ((is_sure[0] && is_sure[1]) ||
        vec3_length(toward_middle) <= 2 * vec3_length(as_wound) + 1e-9 * total_area)
        return;
    for (uint32_t i = 0; i < faces.count; i++)
        set->owners[faces.first + i].is_reversed = volume < 0;
}

surface_set *surface_set_create(const scene *source) {
    const pt_world_desc *desc = &source->desc;
    surface_set *set = malloc(sizeof *set);
    if (!set) return NULL;
    *set = (surface_set){
        .source = source,
        .owners = calloc(desc->polygon_count, sizeof *set->owners),
        .poses = calloc((size_t)desc->object_count + 1, sizeof *set->poses),
        .open_doors = calloc((size_t)desc->door_count + 1, sizeof *set->open_doors),
    };
    if (!set->owners || !set->poses || !set->open_doors) {
        surface_set_destroy(set);
        return NULL;
    }
    assign(set, (pt_range){0, desc->polygon_count}, (owner){SURFACE_UNUSED, 0, false});
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        assign(set, desc->cells[i].faces, (owner){SURFACE_FACE, i, false});
        assign(set, desc->cells[i].details, (owner){SURFACE_DETAIL, i, false});
        find_fronts(set, desc, i);
    }
    for (uint32_t i = 0; i < desc->object_count; i++)
        assign(set, desc->objects[i].polygons, (owner){SURFACE_OBJECT, i, false});
    surface_set_pose(set, &(scene_frame){0});
    return set;
}

void surface_set_destroy(surface_set *set) {
    if (!set) return;
    free(set->owners);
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
    if (from.is_reversed) turn_over(&shape, points);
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

double polygon_bend(const pt_vec3 *points, uint32_t count) {
    const pt_vec3 normal = polygon_normal(points, count);
    double bend = 0;
    for (uint32_t i = 1; i < count; i++)
        bend = fmax(bend, fabs(vec3_dot(normal, vec3_sub(points[i], points[0]))));
    return bend;
}

pt_vec3 polygon_normal(const pt_vec3 *points, uint32_t count) {
    pt_vec3 area = polygon_area_vector(points, count), chord = {0, 0, 0};
    const double perimeter = perimeter_of(points, count);
    for (uint32_t i = 0; i < count; i++) {
        const pt_vec3 offset = vec3_sub(points[i], points[0]);
        if (vec3_dot(offset, offset) > vec3_dot(chord, chord)) chord = offset;
    }
    // A sliver's length is known far better than its area.
    if (2 * vec3_length(area) < 1e-4 * perimeter * perimeter)
        area = vec3_add_scaled(area, chord, -vec3_dot(area, chord) / vec3_dot(chord, chord));
    const double magnitude = fmax(fabs(points->x), fmax(fabs(points->y), fabs(points->z)));
    const bool has_width = vec3_length(area) > 1e-14 * (magnitude + perimeter) * perimeter;
    return has_width ? vec3_normalize(area) : (pt_vec3){0, 0, 0};
}
