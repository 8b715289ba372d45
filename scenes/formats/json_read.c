// Walks a JSON scene in the order in which its names are needed, whatever order its keys are in.
#include "scenes/formats/json.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/json_index.h"
#include "scenes/formats/json_items.h"
#include "scenes/formats/json_values.h"
#include "scenes/vector.h"

// A cell that has its name. Its polygons wait until all cells do, since portals name later ones.
typedef struct named_cell {
    json_span name, faces, details;
} named_cell;

typedef struct walk {
    json_index file;
    item_reader items;
    ARRAY(named_cell) cells;
    // The list of polygons that is being read.
    polygon_role role;
    uint32_t owner;
} walk;

typedef pt_status item_function(item_reader *reader, json_t *item, pt_error *err);

static pt_status read_item(walk *state, json_span span, item_function *read, pt_error *err) {
    if (!span.start) return PT_OK;
    json_t *item;
    pt_status status = json_index_parse(&state->file, span, &item, err);
    if (!status) status = read(&state->items, item, err);
    json_decref(item);
    return status;
}

// Names the cell or object as the file spells it, or else by its index.
static pt_status fail_in_owner(pt_error *err, pt_status status, const char *thing, uint32_t index,
                               json_span name) {
    if (!name.start || *name.start != '"') return fail_at(err, status, "%s %u", thing, index);
    const ptrdiff_t length = name.end - name.start;
    return fail_at(err, status, "%s %.*s", thing, length < 80 ? (int)length : 80, name.start);
}

static pt_status visit_polygon(json_span span, uint32_t index, void *context, pt_error *err) {
    static const char *const things[] = {"face", "detail", "polygon"};
    walk *state = context;
    json_t *item;
    pt_status status = json_index_parse(&state->file, span, &item, err);
    if (!status) status = item_read_polygon(&state->items, item, state->role, state->owner, err);
    json_decref(item);
    return status ? fail_at(err, status, "%s %u", things[state->role], index) : PT_OK;
}

static pt_status read_polygons(walk *state, json_span list, polygon_role role, uint32_t owner,
                               pt_error *err) {
    static const char *const keys[] = {"faces", "details", "polygons"};
    state->role = role;
    state->owner = owner;
    return json_index_elements(&state->file, list, keys[role], visit_polygon, state, err);
}

// Enters the name, if there is one, in `names`. The caller releases *name.
static pt_status read_name(walk *state, json_span span, name_map *names, uint32_t index,
                           json_t **name, pt_error *err) {
    if (!span.start) return PT_OK;
    const pt_status status = json_index_parse(&state->file, span, name, err);
    if (status) return status;
    const char *text = json_string_value(*name);
    if (!text) return value_fail("name", "a text in quotation marks", err);
    if (name_map_get(names, text, NULL))
        return fail_with(err, PT_BAD_ARGUMENT, "an earlier one has the same name");
    return name_map_set(names, text, index) ? PT_OK : fail_no_memory(err);
}

static pt_status require(json_span value, const char *key, pt_error *err) {
    return value.start ? PT_OK : fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is missing", key);
}

static pt_status visit_cell(json_span span, uint32_t index, void *context, pt_error *err) {
    enum { NAME, FACES, DETAILS, KEY_COUNT };
    static const char *const keys[] = {"name", "faces", "details", NULL};
    walk *state = context;
    json_span values[KEY_COUNT];
    json_t *name = NULL;
    pt_status status = json_index_members(&state->file, span, keys, values, err);
    if (!status) status = require(values[FACES], keys[FACES], err);
    if (!status) status = read_name(state, values[NAME], &state->items.cells, index, &name, err);
    if (!status) {
        scene_add_cell(state->items.builder, json_string_value(name));
        const named_cell cell = {values[NAME], values[FACES], values[DETAILS]};
        status = array_push(&state->cells, cell) ? scene_builder_status(state->items.builder, err)
                                                 : fail_no_memory(err);
    }
    json_decref(name);
    return status ? fail_in_owner(err, status, "cell", index, values[NAME]) : PT_OK;
}

static pt_status read_cells(walk *state, json_span list, pt_error *err) {
    pt_status status = json_index_elements(&state->file, list, "cells", visit_cell, state, err);
    for (uint32_t i = 0; i < state->cells.count && !status; i++) {
        const named_cell *cell = &state->cells.items[i];
        status = read_polygons(state, cell->faces, ROLE_FACE, i, err);
        if (!status) status = read_polygons(state, cell->details, ROLE_DETAIL, i, err);
        if (status) fail_in_owner(err, status, "cell", i, cell->name);
    }
    return status;
}

static pt_status read_placement(walk *state, json_span span, pt_transform *out, pt_error *err) {
    if (!span.start) return PT_OK;
    json_t *rows;
    pt_status status = json_index_parse(&state->file, span, &rows, err);
    if (!status) status = value_as_transform(rows, "transform", out, err);
    json_decref(rows);
    return status;
}

static pt_status visit_object(json_span span, uint32_t index, void *context, pt_error *err) {
    enum { NAME, TRANSFORM, POLYGONS, KEY_COUNT };
    static const char *const keys[] = {"name", "transform", "polygons", NULL};
    walk *state = context;
    json_span values[KEY_COUNT];
    json_t *name = NULL;
    pt_transform placement = transform_identity();
    pt_status status = json_index_members(&state->file, span, keys, values, err);
    if (!status) status = require(values[POLYGONS], keys[POLYGONS], err);
    if (!status) status = read_name(state, values[NAME], &state->items.objects, index, &name, err);
    if (!status) status = read_placement(state, values[TRANSFORM], &placement, err);
    if (!status) {
        scene_add_object(state->items.builder, json_string_value(name), &placement);
        status = scene_builder_status(state->items.builder, err);
    }
    if (!status) status = read_polygons(state, values[POLYGONS], ROLE_OBJECT_POLYGON, index, err);
    json_decref(name);
    return status ? fail_in_owner(err, status, "object", index, values[NAME]) : PT_OK;
}

static pt_status visit_sprite(json_span span, uint32_t index, void *context, pt_error *err) {
    const pt_status status = read_item(context, span, item_read_sprite, err);
    return status ? fail_at(err, status, "sprite %u", index) : PT_OK;
}

static pt_status visit_frame(json_span span, uint32_t index, void *context, pt_error *err) {
    const pt_status status = read_item(context, span, item_read_frame, err);
    return status ? fail_at(err, status, "frame %u", index) : PT_OK;
}

static pt_status check_version(item_reader *reader, json_t *version, pt_error *err) {
    (void)reader;
    if (json_number_value(version) == JSON_SCENE_VERSION) return PT_OK;
    if (json_number_value(version) < JSON_SCENE_VERSION)
        return value_fail("portalbench_scene", "the number 1", err);
    return fail_with(err, PT_BAD_ARGUMENT,
                     "the scene format's version is %g; this portalbench reads version %d",
                     json_number_value(version), JSON_SCENE_VERSION);
}

static pt_status check_comment(item_reader *reader, json_t *comment, pt_error *err) {
    (void)reader;
    return json_is_string(comment) ? PT_OK : value_fail("comment", "a text", err);
}

static pt_status read_detail_bias(item_reader *reader, json_t *flag, pt_error *err) {
    if (!json_is_boolean(flag)) return value_fail("detail_bias", "true or false", err);
    if (json_is_false(flag)) scene_drop_detail_bias(reader->builder);
    return PT_OK;
}

static pt_status read_scene(walk *state, pt_error *err) {
    enum { VERSION, COMMENT, MATERIALS, DOORS, CELLS, OBJECTS, SPRITES, PATH, BIAS, KEY_COUNT };
    static const char *const keys[] = {
        "portalbench_scene", "comment", "materials", "doors",       "cells",
        "objects",           "sprites", "path",      "detail_bias", NULL};
    json_index *file = &state->file;
    json_span root, values[KEY_COUNT];
    pt_status status = json_index_root(file, &root, err);
    if (status) return status;
    // A later version explains an unknown key, so it is named first.
    const pt_status key_status = json_index_members(file, root, keys, values, err);
    const char *key_place = file->place;
    status = read_item(state, values[VERSION], check_version, err);
    if (status) return status;
    file->place = key_place;
    status = key_status;
    if (!status) status = require(values[VERSION], keys[VERSION], err);
    if (!status) status = require(values[CELLS], keys[CELLS], err);
    if (!status) status = read_item(state, values[COMMENT], check_comment, err);
    if (!status) status = read_item(state, values[BIAS], read_detail_bias, err);
    if (!status) status = read_item(state, values[MATERIALS], item_read_materials, err);
    if (!status) status = read_item(state, values[DOORS], item_read_doors, err);
    if (!status) status = read_cells(state, values[CELLS], err);
    if (!status)
        status = json_index_elements(file, values[OBJECTS], "objects", visit_object, state, err);
    if (!status)
        status = json_index_elements(file, values[SPRITES], "sprites", visit_sprite, state, err);
    if (!status) status = json_index_elements(file, values[PATH], "path", visit_frame, state, err);
    return status;
}

pt_status scene_parse_json(const char *text, size_t size, const char *path, scene_builder *builder,
                           pt_error *err) {
    walk state = {.file = {.text = {text, text + size}, .place = text},
                  .items = {.builder = builder, .path = path}};
    const pt_status status = read_scene(&state, err);
    item_reader_free(&state.items);
    array_free(&state.cells);
    return status ? json_index_fail_at_place(&state.file, status, err) : PT_OK;
}

pt_status scene_read_json(const char *path, scene_builder *builder, pt_error *err) {
    file_contents file;
    pt_status status = file_read_text(path, (size_t)JSON_SCENE_MAX_MEBIBYTES << 20, &file, err);
    if (status) return status;
    status = scene_parse_json((const char *)file.bytes, file.size, path, builder, err);
    free(file.bytes);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}
