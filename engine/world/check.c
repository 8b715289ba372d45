#include "engine/world/check.h"

#include "engine/base/geometry.h"
#include <stdio.h>
#include <stdlib.h>

pt_name pt_name_of(const char *noun, uint32_t index, const char *name) {
    pt_name result;
    if (name && *name)
        (void)snprintf(result.text, sizeof result.text, "%s %u \"%.80s\"", noun, index, name);
    else
        (void)snprintf(result.text, sizeof result.text, "%s %u", noun, index);
    return result;
}

pt_owner pt_faces_of(const pt_world_desc *desc, uint32_t cell) {
    return (pt_owner){"cell", desc->cells[cell].name, cell, "face", desc->cells[cell].faces, true};
}

pt_owner pt_details_of(const pt_world_desc *desc, uint32_t cell) {
    return (pt_owner){"cell",   desc->cells[cell].name,    cell,
                      "detail", desc->cells[cell].details, true};
}

pt_owner pt_polygons_of(const pt_world_desc *desc, uint32_t object) {
    const pt_object *owner = &desc->objects[object];
    return (pt_owner){"object", owner->name, object, "polygon", owner->polygons, false};
}

pt_name pt_member_name(const pt_owner *owner, uint32_t member) {
    pt_name result;
    (void)snprintf(result.text, sizeof result.text, "%.120s, %s %u",
                   pt_name_of(owner->noun, owner->index, owner->name).text, owner->member_noun,
                   member);
    return result;
}

static bool in_range(double value) { return fabs(value) <= PT_MAX_COORDINATE; } // False for NaN.

bool pt_point_in_range(pt_vec3 point) {
    return in_range(point.x) && in_range(point.y) && in_range(point.z);
}

static bool row_in_range(const double row[4]) {
    return pt_point_in_range(linear_part(row)) && in_range(row[3]);
}

static bool mapping_in_range(const pt_mapping *mapping) {
    return row_in_range(mapping->u) && row_in_range(mapping->v);
}

bool pt_placement_is_valid(const pt_transform *placement) {
    for (int i = 0; i < 3; i++)
        if (!row_in_range(placement->rows[i])) return false;
    return fabs(determinant(placement)) > 1e-60;
}

static bool is_rigid(const pt_transform *motion) {
    if (!pt_placement_is_valid(motion) || determinant(motion) < 0) return false;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j <= i; j++)
            if (fabs(dot(linear_part(motion->rows[i]), linear_part(motion->rows[j])) - (i == j)) >
                1e-5)
                return false;
    return true;
}

// These return what is wrong, or NULL.

static const char *look_fault(const pt_world_desc *desc, uint32_t material, float light,
                              bool is_wall) {
    if (material >= desc->material_count)
        return "has a material that does not exist; add the material, or choose another";
    if (!(light >= 0 && light <= 1)) return "has a light outside 0 to 1";
    if (!is_wall && desc->materials[material].kind == PT_MATERIAL_SKY)
        return "has a sky material, which only walls can have; choose another material";
    return NULL;
}

static const char *portal_fault(const pt_world_desc *desc, const pt_polygon *face, uint32_t cell) {
    if (face->target >= desc->cell_count)
        return "opens into a cell that does not exist; name the cell behind it, or make it a wall";
    if (face->target == cell && !face->teleport)
        return "opens into its own cell; name the cell behind it, or give it a transform";
    if (face->teleport && !is_rigid(face->teleport))
        return "has a transform that is not a rigid motion; only rotate and move, without scaling "
               "or mirroring";
    if (face->kind == PT_DOOR && face->door >= desc->door_count)
        return "belongs to a door that does not exist; add the door, or make it a plain portal";
    return NULL;
}

static const char *polygon_fault(const pt_world_desc *desc, const pt_polygon *polygon,
                                 const pt_owner *owner, bool is_face) {
    if (polygon->point_count < 3 || !polygon->points)
        return "has fewer than 3 points; add points, or remove it";
    if (polygon->point_count > PT_MAX_POINTS_PER_POLYGON)
        return "has more than 1024 points; split it";
    for (uint32_t i = 0; i < polygon->point_count; i++)
        if (!pt_point_in_range(polygon->points[i]))
            return "has a coordinate that is not a number between -1e12 and 1e12; correct it, or "
                   "use larger units";
    const pt_light_map *light_map = polygon->light_map;
    if ((polygon->mapping && !mapping_in_range(polygon->mapping)) ||
        (light_map && !mapping_in_range(&light_map->mapping)))
        return "has a mapping that is not made of numbers between -1e12 and 1e12; correct it, or "
               "leave it out";
    if (light_map && light_map->texture >= desc->texture_count)
        return "has a light map that does not exist; add the texture, or choose another";
    if ((unsigned)polygon->kind > PT_MIRROR)
        return "is of an unknown kind; use one of the enum's values";
    if (!is_face && polygon->kind != PT_WALL)
        return "is a portal or mirror, as only faces can be; make it a wall, or a face of a cell";
    if (polygon->kind == PT_MIRROR) return NULL;
    const char *fault = polygon->kind == PT_WALL ? NULL : portal_fault(desc, polygon, owner->index);
    if (fault || polygon->kind == PT_PORTAL) return fault;
    return look_fault(desc, polygon->material, polygon->light,
                      is_face && polygon->kind != PT_GRATE);
}

static pt_status check_owner(const pt_world_desc *desc, pt_owner owner, bool is_face, bool *owned,
                             pt_error *err) {
    if ((uint64_t)owner.polygons.first + owner.polygons.count > desc->polygon_count)
        return PT_REFUSE(
            err, "%s: its %ss run past the last polygon; correct the range or polygon_count",
            pt_name_of(owner.noun, owner.index, owner.name).text, owner.member_noun);
    for (uint32_t i = 0; i < owner.polygons.count; i++) {
        const uint32_t index = owner.polygons.first + i;
        const char *fault =
            owned[index]
                ? "is a polygon that already has an owner; give each cell and object its own copy"
                : polygon_fault(desc, &desc->polygons[index], &owner, is_face);
        if (fault) return PT_REFUSE(err, "%s %s", pt_member_name(&owner, i).text, fault);
        owned[index] = true;
    }
    return PT_OK;
}

static pt_status check_owners(const pt_world_desc *desc, bool *owned, pt_error *err) {
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < desc->cell_count && !status; i++) {
        const pt_cell *cell = &desc->cells[i];
        if (cell->faces.count < 4 || cell->faces.count > PT_MAX_FACES_PER_CELL)
            return PT_REFUSE(err, "%s has %u faces; a closed cell has 4 to %d, so %s",
                             pt_name_of("cell", i, cell->name).text, cell->faces.count,
                             PT_MAX_FACES_PER_CELL,
                             cell->faces.count < 4 ? "add the missing ones" : "split it");
        status = check_owner(desc, pt_faces_of(desc, i), true, owned, err);
        if (!status) status = check_owner(desc, pt_details_of(desc, i), false, owned, err);
    }
    for (uint32_t i = 0; i < desc->object_count && !status; i++)
        status = check_owner(desc, pt_polygons_of(desc, i), false, owned, err);
    return status;
}

static pt_status check_looks(const pt_world_desc *desc, pt_error *err) {
    for (uint32_t i = 0; i < desc->texture_count; i++) {
        const pt_texture *texture = &desc->textures[i];
        if (!texture->texels) return PT_REFUSE(err, "texture %u has no texels", i);
        if (texture->width - 1 >= PT_MAX_TEXTURE_SIDE || texture->height - 1 >= PT_MAX_TEXTURE_SIDE)
            return PT_REFUSE(err, "texture %u is %ux%u; a side can be 1 to %d", i, texture->width,
                             texture->height, PT_MAX_TEXTURE_SIDE);
    }
    for (uint32_t i = 0; i < desc->material_count; i++) {
        const pt_material *material = &desc->materials[i];
        const char *fault = NULL;
        if ((unsigned)material->kind > PT_MATERIAL_SKY)
            fault = "is of an unknown kind; use one of the enum's values";
        else if (material->kind != PT_MATERIAL_COLOR && material->texture >= desc->texture_count)
            fault = "has a texture that does not exist";
        else if (material->kind == PT_MATERIAL_SKY &&
                 desc->textures[material->texture].width !=
                     6 * desc->textures[material->texture].height)
            fault = "is a sky, so its texture must be six times as wide as it is high";
        if (fault)
            return PT_REFUSE(err, "%s %s", pt_name_of("material", i, material->name).text, fault);
    }
    return PT_OK;
}

static pt_status check_sprites(const pt_world_desc *desc, pt_error *err) {
    for (uint32_t i = 0; i < desc->sprite_count; i++) {
        const pt_sprite *sprite = &desc->sprites[i];
        const char *fault = look_fault(desc, sprite->material, sprite->light, false);
        if (!pt_point_in_range(sprite->position))
            fault = "has a coordinate that is not a number between -1e12 and 1e12; correct it, or "
                    "use larger units";
        if (!(sprite->width >= 1e-12 && sprite->height >= 1e-12 && in_range(sprite->width) &&
              in_range(sprite->height)))
            fault = "has a width or height that is not a number between 1e-12 and 1e12; correct "
                    "it, or remove the sprite";
        if (fault) return PT_REFUSE(err, "sprite %u %s", i, fault);
    }
    return PT_OK;
}

pt_status pt_check_description(const pt_world_desc *desc, pt_error *err) {
    if (!desc->cell_count) return PT_REFUSE(err, "the world has no cells; add at least one");
    if ((uint64_t)desc->polygon_count + desc->sprite_count > PT_MAX_POLYGONS)
        return PT_REFUSE(err, "the world has more than %d polygons and sprites", PT_MAX_POLYGONS);
    if (!desc->cells || !desc->polygons || (desc->material_count && !desc->materials) ||
        (desc->texture_count && !desc->textures) || (desc->door_count && !desc->doors) ||
        (desc->object_count && !desc->objects) || (desc->sprite_count && !desc->sprites))
        return PT_REFUSE(err, "the description has a count whose array is NULL");
    pt_status status = check_looks(desc, err);
    if (!status) status = check_sprites(desc, err);
    if (status) return status;
    bool *owned = calloc(desc->polygon_count + 1, sizeof *owned);
    if (!owned) return PT_OUT_OF_MEMORY(err);
    status = check_owners(desc, owned, err);
    free(owned);
    return status;
}
