#include "scenes/formats/doom/walls.h"

#include "scenes/vector.h"

// The game makes walls along one axis lighter and along the other darker, to show the corners.
enum { CONTRAST = 16 };

typedef struct wall_builder {
    material_store *materials;
    const map_sector *own, *other; // `other` is NULL if there is no sector behind.
    const map_line *line;          // These two are NULL in a gap between lines.
    const map_side *side;
    map_point start, direction; // Of the sidedef, from left to right; of unit length.
    wall_stack stack;
} wall_builder;

// Offsets are kept within one repeat, so that aligned sidedefs get equal mappings.
static double within_repeat(double texels, double size) {
    return (texels - size * floor(texels / size)) / size;
}

static doom_surface sky_surface(material_store *materials) {
    return (doom_surface){.material = materials_sky(materials), .light = 1};
}

doom_surface surface_of_flat(const map_sector *sector, const map_flat *flat,
                             material_store *materials) {
    if (map_is_sky(flat)) return sky_surface(materials);
    const map_texture *texture = &flat->texture;
    const doom_material material = materials_solid(materials, RESOURCE_FLAT, texture->name);
    const map_point shift = {within_repeat(texture->offset.x * texture->scale.x, material.width),
                             within_repeat(texture->offset.y * texture->scale.y, material.height)};
    return (doom_surface){
        .material = material.index,
        .light = materials_light(map_light_over(sector->light, flat->light)),
        .is_mapped = true,
        .mapping = {{texture->scale.x / material.width, 0, 0, shift.x},
                    {0, -texture->scale.y / material.height, 0, shift.y}},
    };
}

bool surfaces_equal(const doom_surface *a, const doom_surface *b) {
    for (size_t i = 0; i < 4; i++)
        if (a->mapping.u[i] != b->mapping.u[i] || a->mapping.v[i] != b->mapping.v[i]) return false;
    return a->kind == b->kind && a->material == b->material && a->target == b->target &&
           a->light == b->light;
}

static double reached(const wall_builder *wall) {
    const wall_stack *stack = &wall->stack;
    return stack->count ? stack->strips[stack->count - 1].top : wall->own->floor.height;
}

static void build_up(wall_builder *wall, double top, doom_surface surface) {
    wall_stack *stack = &wall->stack;
    const double bottom = reached(wall);
    if (top <= bottom) return;
    if (stack->count && surfaces_equal(&stack->strips[stack->count - 1].surface, &surface))
        stack->strips[stack->count - 1].top = top;
    else
        stack->strips[stack->count++] = (wall_strip){bottom, top, surface};
}

static double contrast_of(const wall_builder *wall) {
    const map_point way = wall->direction;
    if (wall->side && wall->side->lacks_contrast) return 0;
    if (wall->side && wall->side->has_smooth_contrast)
        return round(CONTRAST * (atan2_degrees(fabs(way.y), fabs(way.x)) / 45 - 1));
    return way.x == 0 ? CONTRAST : way.y == 0 ? -CONTRAST : 0;
}

static float wall_light(const wall_builder *wall, map_part part) {
    double level = wall->own->light;
    if (wall->side)
        level =
            map_light_over(map_light_over(level, wall->side->light), wall->side->part_lights[part]);
    return materials_light(level + contrast_of(wall));
}

// In the units of material->width. A wall gives it in texels, or for some images in the map's
// units.
static map_point offset_of(const doom_material *material, const map_texture *texture) {
    const map_point offset = texture->offset;
    if (material->pans_in_world_units)
        return (map_point){offset.x * fabs(texture->scale.x), offset.y * fabs(texture->scale.y)};
    return (map_point){offset.x / material->scale.x, offset.y / material->scale.y};
}

// `anchor` is the height of the image's top edge, before the offset.
static doom_surface wall_surface(const wall_builder *wall, const doom_material *material,
                                 const map_texture *texture, map_part part, double anchor) {
    const map_point way = wall->direction, scale = texture->scale;
    const map_point offset = offset_of(material, texture);
    const double left = offset.x - point_dot(way, wall->start) * scale.x;
    return (doom_surface){
        .material = material->index,
        .light = wall_light(wall, part),
        .is_mapped = true,
        .mapping = {{way.x * scale.x / material->width + 0.0,
                     way.y * scale.x / material->width + 0.0, 0,
                     within_repeat(left, material->width)},
                    {0, 0, -scale.y / material->height,
                     within_repeat(anchor * scale.y + offset.y, material->height)}},
    };
}

static map_texture texture_of(const wall_builder *wall, map_part part) {
    if (!wall->side) return (map_texture){0};
    map_texture texture = wall->side->parts[part];
    texture.offset.x += wall->side->offset.x;
    texture.offset.y += wall->side->offset.y;
    return texture;
}

// Where a texture is missing, the game lets a flat flood the gap; here the flat covers the wall.
static doom_surface flat_as_wall(const wall_builder *wall, map_part part) {
    const map_sector *source = wall->other && part != MAP_MIDDLE ? wall->other : wall->own;
    const map_flat *flat = part == MAP_UPPER ? &source->ceiling : &source->floor;
    if (map_is_sky(flat)) return sky_surface(wall->materials);
    const doom_material material =
        materials_solid(wall->materials, RESOURCE_FLAT, flat->texture.name);
    return wall_surface(wall, &material, &(map_texture){.scale = {1, 1}}, part, 0);
}

// Since the image repeats, its top edge is also wherever its bottom edge is pegged.
static double anchor_of(const wall_builder *wall, map_part part) {
    const map_sector *own = wall->own, *other = wall->other;
    if (part == MAP_MIDDLE || !other)
        return wall->line->lower_unpegged ? own->floor.height : own->ceiling.height;
    if (part == MAP_UPPER) return (wall->line->upper_unpegged ? own : other)->ceiling.height;
    if (!wall->line->lower_unpegged) return other->floor.height;
    return (map_is_sky(&own->ceiling) && map_is_sky(&other->ceiling) ? other : own)->ceiling.height;
}

static void build_wall(wall_builder *wall, map_part part, double top) {
    if (top <= reached(wall)) return;
    const map_texture texture = texture_of(wall, part);
    if (!wall->line || !map_names_texture(&texture)) {
        build_up(wall, top, flat_as_wall(wall, part));
        return;
    }
    const doom_material material = materials_solid(wall->materials, RESOURCE_WALL, texture.name);
    build_up(wall, top, wall_surface(wall, &material, &texture, part, anchor_of(wall, part)));
}

static void build_sky(wall_builder *wall, double top) {
    if (top > reached(wall)) build_up(wall, top, sky_surface(wall->materials));
}

// A middle texture in an opening is drawn once, however tall the opening is.
static void build_opening(wall_builder *wall, double top, uint32_t target) {
    const doom_surface portal = {.kind = PT_PORTAL, .target = target, .light = 1};
    const map_texture texture = texture_of(wall, MAP_MIDDLE);
    doom_material material;
    if (wall->line && map_names_texture(&texture) &&
        materials_masked(wall->materials, RESOURCE_WALL, texture.name, &material)) {
        const double height = material.height / fabs(texture.scale.y);
        const double ceiling = fmin(wall->own->ceiling.height, wall->other->ceiling.height);
        const double anchor = wall->line->lower_unpegged ? reached(wall) + height : ceiling;
        const double upper_edge = anchor + offset_of(&material, &texture).y / fabs(texture.scale.y);
        doom_surface grate = wall_surface(wall, &material, &texture, MAP_MIDDLE, anchor);
        grate.kind = PT_GRATE;
        grate.target = target;
        const bool repeats = wall->line->middle_repeats || wall->side->middle_repeats;
        if (!repeats) build_up(wall, fmin(map_on_grid(upper_edge - height), top), portal);
        build_up(wall, repeats ? ceiling : fmin(map_on_grid(upper_edge), top), grate);
    }
    build_up(wall, top, portal);
}

static void build_steps(wall_builder *wall, uint32_t target) {
    const map_sector *own = wall->own, *other = wall->other;
    const bool under_one_sky = map_share_sky(own, other);
    const double step = fmin(other->floor.height, own->ceiling.height);
    if (map_is_sky(&own->floor) && map_is_sky(&other->floor))
        build_sky(wall, step);
    else
        build_wall(wall, MAP_LOWER, step);
    const double lintel = under_one_sky ? fmin(own->top, other->top)
                                        : fmin(own->ceiling.height, other->ceiling.height);
    if (target != MAP_NONE && lintel > reached(wall)) build_opening(wall, lintel, target);
    if (!map_is_sky(&own->ceiling) || !map_is_sky(&other->ceiling))
        build_wall(wall, MAP_UPPER, own->ceiling.height);
}

static bool is_passable(const doom_map *map, line_side sidedef) {
    return sidedef == MAP_NONE || map_is_two_sided(line_side_line(map, sidedef));
}

static void face_line(wall_builder *wall, const doom_map *map, line_side sidedef, map_point *end) {
    wall->line = line_side_line(map, sidedef);
    wall->side = line_side_def(map, sidedef);
    wall->start = map->vertices.items[wall->line->vertices[sidedef % 2]];
    *end = map->vertices.items[wall->line->vertices[1 - sidedef % 2]];
}

wall_stack walls_on_edge(const doom_map *map, const floor_plan *plan, const plan_edge *edge,
                         material_store *materials) {
    const plan_edge *twin = &plan->edges.items[edge->twin];
    const bool is_solid = twin->sector == MAP_NONE || !is_passable(map, edge->sidedef) ||
                          !is_passable(map, twin->sidedef);
    wall_builder wall = {
        .materials = materials,
        .own = &map->sectors.items[edge->sector],
        .other = is_solid ? NULL : &map->sectors.items[twin->sector],
        .start = twin->from,
    };
    map_point end = edge->from;
    // From behind, a stray one-sided line shows its front's texture.
    const line_side sidedef = edge->sidedef != MAP_NONE ? edge->sidedef : twin->sidedef;
    if (sidedef != MAP_NONE) face_line(&wall, map, sidedef, &end);
    const double length = point_distance(wall.start, end);
    wall.direction = (map_point){(end.x - wall.start.x) / length, (end.y - wall.start.y) / length};

    if (is_solid)
        build_wall(&wall, MAP_MIDDLE, wall.own->ceiling.height);
    else
        build_steps(&wall, twin->cell);
    build_sky(&wall, wall.own->top);
    return wall.stack;
}
