#include "scenes/formats/json_items.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/image.h"
#include "scenes/formats/json_values.h"

#include <sys/stat.h>

void item_reader_free(item_reader *reader) {
    name_map_free(&reader->textures);
    name_map_free(&reader->materials);
    name_map_free(&reader->doors);
    name_map_free(&reader->cells);
    name_map_free(&reader->objects);
}

static bool has(const json_t *item, const char *key) { return json_object_get(item, key) != NULL; }

static pt_status look_up(const name_map *names, const char *thing, const char *name,
                         uint32_t *index, pt_error *err) {
    if (name_map_get(names, name, index)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "there is no %s named \"%.80s\"", thing, name);
}

// Leaves *index alone if the item lacks `key`.
static pt_status read_reference(const json_t *item, const char *key, const name_map *names,
                                const char *thing, uint32_t *index, pt_error *err) {
    const char *name = NULL;
    if (value_text(item, key, &name, err)) return PT_BAD_ARGUMENT;
    return name ? look_up(names, thing, name, index, err) : PT_OK;
}

// ---- Textures, materials and doors ----

static pt_status load_texture(scene_builder *builder, const char *path, uint32_t *index,
                              pt_error *err) {
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) // A pipe would wait for ever.
        return fail_with(err, PT_BAD_ARGUMENT, "%s: not a file", path);
    image picture;
    const pt_status status = image_read(path, PT_MAX_TEXTURE_SIDE, &picture, err);
    if (status) return status;
    *index =
        scene_add_texture(builder, &(pt_texture){picture.pixels, picture.width, picture.height});
    free(picture.pixels);
    return scene_builder_status(builder, err);
}

static pt_status read_texture(item_reader *reader, const json_t *item, uint32_t *index,
                              pt_error *err) {
    const char *name = "";
    if (value_text(item, "texture", &name, err) || !*name)
        return value_fail("texture", "the name of a PNG file", err);
    if (name_map_get(&reader->textures, name, index)) return PT_OK;
    char *path = path_beside(reader->path, name);
    pt_status status = path ? load_texture(reader->builder, path, index, err) : fail_no_memory(err);
    free(path);
    if (!status && !name_map_set(&reader->textures, name, *index)) status = fail_no_memory(err);
    return status;
}

static pt_status read_material(item_reader *reader, const char *name, json_t *item, uint32_t *index,
                               pt_error *err) {
    static const char *const keys[] = {"color", "texture", "masked", "sky", NULL};
    pt_material material = {.name = name, .kind = PT_MATERIAL_COLOR};
    bool is_masked = false, is_sky = false;
    if (value_check_keys(item, keys, 0, err) || value_color(item, "color", &material.color, err) ||
        value_flag(item, "masked", &is_masked, err) || value_flag(item, "sky", &is_sky, err))
        return PT_BAD_ARGUMENT;
    if (has(item, "color") == has(item, "texture"))
        return fail_with(err, PT_BAD_ARGUMENT, "give either \"color\" or \"texture\"");
    if (is_masked + is_sky > has(item, "texture"))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "\"masked\" and \"sky\" need a \"texture\", and exclude each other");
    if (has(item, "texture")) {
        material.kind = is_sky ? PT_MATERIAL_SKY : PT_MATERIAL_TEXTURE;
        if (is_masked) material.kind = PT_MATERIAL_MASKED;
        const pt_status status = read_texture(reader, item, &material.texture, err);
        if (status) return status;
    }
    *index = scene_add_material(reader->builder, &material);
    return PT_OK;
}

static pt_status read_door(item_reader *reader, const char *name, json_t *item, uint32_t *index,
                           pt_error *err) {
    static const char *const keys[] = {"open", NULL};
    pt_door door = {.name = name};
    if (value_check_keys(item, keys, 0, err) || value_flag(item, "open", &door.open, err))
        return PT_BAD_ARGUMENT;
    *index = scene_add_door(reader->builder, &door);
    return PT_OK;
}

typedef pt_status named_item_reader(item_reader *reader, const char *name, json_t *item,
                                    uint32_t *index, pt_error *err);

static pt_status read_table(item_reader *reader, json_t *table, const char *thing,
                            named_item_reader *read, name_map *names, pt_error *err) {
    if (!json_is_object(table))
        return fail_with(err, PT_BAD_ARGUMENT, "\"%ss\" must be {\"name\": {...}, ...}", thing);
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        const char *name = json_object_iter_key(at);
        uint32_t index = 0;
        pt_status status = read(reader, name, json_object_iter_value(at), &index, err);
        if (!status) status = scene_builder_status(reader->builder, err);
        if (!status && !name_map_set(names, name, index)) status = fail_no_memory(err);
        if (status) return fail_at(err, status, "%s \"%.80s\"", thing, name);
    }
    return PT_OK;
}

pt_status item_read_materials(item_reader *reader, json_t *table, pt_error *err) {
    return read_table(reader, table, "material", read_material, &reader->materials, err);
}

pt_status item_read_doors(item_reader *reader, json_t *table, pt_error *err) {
    return read_table(reader, table, "door", read_door, &reader->doors, err);
}

// ---- Polygons ----

static pt_status read_light_map(item_reader *reader, json_t *item, pt_light_map *out,
                                pt_error *err) {
    static const char *const keys[] = {"texture", "u", "v", NULL};
    pt_status status = value_check_keys(item, keys, 3, err);
    if (!status) status = value_mapping(item, &out->mapping, err);
    if (!status) status = read_texture(reader, item, &out->texture, err);
    return status ? fail_at(err, status, "\"light_map\"") : PT_OK;
}

static pt_status read_face_kind(const json_t *item, pt_polygon_kind *kind, pt_error *err) {
    const bool has_material = has(item, "material"), is_portal = has(item, "portal");
    bool is_mirror = false;
    if (value_flag(item, "mirror", &is_mirror, err)) return PT_BAD_ARGUMENT;
    const char *fault = NULL;
    if (has(item, "door") && !(is_portal && has_material))
        fault = "a \"door\" needs a \"portal\", and a \"material\" for when it is closed";
    else if (has(item, "transform") && !is_portal)
        fault = "a \"transform\" needs a \"portal\"";
    else if (is_mirror && (has_material || is_portal))
        fault = "a \"mirror\" takes no \"material\" and no \"portal\"";
    else if (!is_mirror && !has_material && !is_portal)
        fault = "give a \"material\", a \"portal\" or \"mirror\": true";
    if (fault) return fail_with(err, PT_BAD_ARGUMENT, "%s", fault);

    *kind = is_mirror ? PT_MIRROR : PT_WALL;
    if (is_portal) *kind = has_material ? PT_GRATE : PT_PORTAL;
    if (has(item, "door")) *kind = PT_DOOR;
    return PT_OK;
}

pt_status item_read_polygon(item_reader *reader, json_t *item, polygon_role role, uint32_t owner,
                            pt_error *err) {
    static const char *const face_keys[] = {"points", "material",  "light",     "u",
                                            "v",      "light_map", "portal",    "transform",
                                            "mirror", "door",      "one_sided", NULL};
    static const char *const loose_keys[] = {"points", "material",  "light",     "u",
                                             "v",      "light_map", "one_sided", NULL};
    const bool is_face = role == ROLE_FACE;
    pt_vec3 points[PT_MAX_POINTS_PER_POLYGON];
    pt_mapping mapping;
    pt_light_map light_map;
    pt_transform teleport;
    pt_polygon polygon = {.points = points, .light = 1};
    if (value_check_keys(item, is_face ? face_keys : loose_keys, is_face ? 1 : 2, err) ||
        value_points(item, points, &polygon.point_count, err) ||
        read_face_kind(item, &polygon.kind, err) ||
        read_reference(item, "material", &reader->materials, "material", &polygon.material, err) ||
        read_reference(item, "portal", &reader->cells, "cell", &polygon.target, err) ||
        read_reference(item, "door", &reader->doors, "door", &polygon.door, err) ||
        value_light(item, &polygon.light, err) || value_mapping(item, &mapping, err) ||
        value_transform(item, "transform", &teleport, err) ||
        value_flag(item, "one_sided", &polygon.one_sided, err))
        return PT_BAD_ARGUMENT;
    if (has(item, "u")) polygon.mapping = &mapping;
    if (has(item, "transform")) polygon.teleport = &teleport;
    if (has(item, "light_map")) {
        const pt_status status =
            read_light_map(reader, json_object_get(item, "light_map"), &light_map, err);
        if (status) return status;
        polygon.light_map = &light_map;
    }
    switch (role) {
    case ROLE_FACE: scene_add_face(reader->builder, owner, &polygon); break;
    case ROLE_DETAIL: scene_add_detail(reader->builder, owner, &polygon); break;
    case ROLE_OBJECT_POLYGON: scene_add_object_polygon(reader->builder, owner, &polygon); break;
    }
    return scene_builder_status(reader->builder, err);
}

pt_status item_read_sprite(item_reader *reader, json_t *item, pt_error *err) {
    static const char *const keys[] = {"position", "width", "height", "material", "light", NULL};
    pt_sprite sprite = {.light = 1};
    if (value_check_keys(item, keys, 4, err) ||
        value_point(item, "position", &sprite.position, err) ||
        value_number(item, "width", &sprite.width, err) ||
        value_number(item, "height", &sprite.height, err) ||
        read_reference(item, "material", &reader->materials, "material", &sprite.material, err) ||
        value_light(item, &sprite.light, err))
        return PT_BAD_ARGUMENT;
    scene_add_sprite(reader->builder, &sprite);
    return scene_builder_status(reader->builder, err);
}

// ---- Frames ----

typedef struct frame_states {
    ARRAY(scene_door_state) doors;
    ARRAY(scene_object_state) objects;
} frame_states;

static pt_status read_door_states(const item_reader *reader, json_t *table, frame_states *states,
                                  pt_error *err) {
    if (table && !json_is_object(table)) return value_fail("doors", "{\"name\": true, ...}", err);
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        const char *name = json_object_iter_key(at);
        scene_door_state state;
        if (look_up(&reader->doors, "door", name, &state.door, err) ||
            value_flag(table, name, &state.open, err))
            return PT_BAD_ARGUMENT;
        if (!array_push(&states->doors, state)) return fail_no_memory(err);
    }
    return PT_OK;
}

static pt_status read_object_states(const item_reader *reader, json_t *table, frame_states *states,
                                    pt_error *err) {
    if (table && !json_is_object(table))
        return value_fail("objects", "{\"name\": transform, ...}", err);
    for (void *at = json_object_iter(table); at; at = json_object_iter_next(table, at)) {
        const char *name = json_object_iter_key(at);
        scene_object_state state;
        if (look_up(&reader->objects, "object", name, &state.object, err) ||
            value_transform(table, name, &state.placement, err))
            return PT_BAD_ARGUMENT;
        if (!array_push(&states->objects, state)) return fail_no_memory(err);
    }
    return PT_OK;
}

pt_status item_read_frame(item_reader *reader, json_t *item, pt_error *err) {
    static const char *const keys[] = {"position", "yaw",   "pitch",   "roll",
                                       "fov",      "doors", "objects", NULL};
    pt_camera camera = {.fov = CAMERA_DEFAULT_FOV};
    if (value_check_keys(item, keys, 1, err) ||
        value_point(item, "position", &camera.position, err) ||
        value_number(item, "yaw", &camera.yaw, err) ||
        value_number(item, "pitch", &camera.pitch, err) ||
        value_number(item, "roll", &camera.roll, err) ||
        value_number(item, "fov", &camera.fov, err) || camera_check_fov(camera.fov, err))
        return PT_BAD_ARGUMENT;
    frame_states states = {0};
    pt_status status = read_door_states(reader, json_object_get(item, "doors"), &states, err);
    if (!status)
        status = read_object_states(reader, json_object_get(item, "objects"), &states, err);
    if (!status) {
        scene_add_frame(reader->builder,
                        &(scene_frame){camera, states.doors.items, states.objects.items,
                                       (uint32_t)states.doors.count,
                                       (uint32_t)states.objects.count});
        status = scene_builder_status(reader->builder, err);
    }
    array_free(&states.doors);
    array_free(&states.objects);
    return status;
}
