// Streams a scene out as JSON, a polygon to a line. Jansson quotes the names; a tree of the whole
// scene would take ten times the file's size.
#include "scenes/formats/json.h"

#include "scenes/base/arena.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/names.h"
#include "scenes/base/numbers.h"
#include "scenes/base/parallel.h"
#include "scenes/base/png.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const pt_world_desc *desc;
    FILE *stream;
    arena storage;
    // What each item is called in the file, with its quotation marks.
    const char **textures, **materials, **doors, **cells, **objects;
} writer;

// ---- Names ----

// NULL if the text is not UTF-8 or memory runs out.
static const char *quote(writer *out, const char *text) {
    json_t *string = json_string(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    const char *quoted = dumped ? arena_copy_text(&out->storage, dumped) : NULL;
    free(dumped);
    json_decref(string);
    return quoted;
}

// The file refers to items by name, so one that has none, or an earlier item's, gets a number.
static const char *unique_name(writer *out, name_map *taken, const char *name, const char *thing,
                               uint32_t index) {
    const char *quoted = name ? quote(out, name) : NULL;
    if (!quoted) quoted = arena_format(&out->storage, "\"%s %u\"", thing, index);
    while (quoted && name_map_get(taken, quoted, NULL))
        quoted = arena_format(&out->storage, "%.*s #%u\"", (int)strlen(quoted) - 1, quoted, index);
    return quoted && name_map_set(taken, quoted, index) ? quoted : NULL;
}

// Each of these item types starts with its name.
static const char **name_items(writer *out, const void *items, uint32_t count, size_t item_size,
                               const char *thing) {
    _Static_assert(offsetof(pt_material, name) + offsetof(pt_door, name) + offsetof(pt_cell, name) +
                           offsetof(pt_object, name) ==
                       0,
                   "names come first");
    const char **names = arena_allocate(&out->storage, count, sizeof *names);
    name_map taken = {0};
    for (uint32_t i = 0; names && i < count; i++) {
        const char *const *name = (const void *)((const char *)items + i * item_size);
        names[i] = unique_name(out, &taken, *name, thing, i);
        if (!names[i]) names = NULL;
    }
    name_map_free(&taken);
    return names;
}

static bool name_everything(writer *out) {
    const pt_world_desc *desc = out->desc;
    out->materials =
        name_items(out, desc->materials, desc->material_count, sizeof(pt_material), "material");
    out->doors = name_items(out, desc->doors, desc->door_count, sizeof(pt_door), "door");
    out->cells = name_items(out, desc->cells, desc->cell_count, sizeof(pt_cell), "cell");
    out->objects = name_items(out, desc->objects, desc->object_count, sizeof(pt_object), "object");
    out->textures = arena_allocate(&out->storage, desc->texture_count, sizeof(const char *));
    return out->materials && out->doors && out->cells && out->objects && out->textures;
}

// ---- Textures ----

static pt_status save_texture(const pt_texture *texture, const char *path, pt_error *err) {
    if (!path_exists(path))
        return image_write_png(path, texture->texels, (pt_size){texture->width, texture->height}, 0,
                               err);
    image old;
    if (image_read(path, PT_MAX_TEXTURE_SIDE, &old, err) == PT_NO_MEMORY) return PT_NO_MEMORY;
    const bool is_same =
        old.pixels &&
        texture_hash(&(pt_texture){old.pixels, old.width, old.height}) == texture_hash(texture);
    free(old.pixels);
    if (is_same) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s: changed since it was exported; move it, or export under another name",
                     path);
}

typedef struct texture_file {
    const pt_texture *texture;
    const char *path;
    pt_status status;
    pt_error failure;
} texture_file;

static void save_texture_file(void *files, size_t index) {
    texture_file *file = (texture_file *)files + index;
    file->status = save_texture(file->texture, file->path, &file->failure);
}

static pt_status save_textures(writer *out, const char *path, pt_error *err) {
    const size_t stem = strlen(path) - (path_has_extension(path, ".json") ? strlen(".json") : 0);
    const char *folder = arena_format(&out->storage, "%.*s.textures", (int)stem, path);
    if (!folder) return fail_no_memory(err);
    if (!quote(out, path_base_name(folder)))
        return fail_with(err, PT_BAD_ARGUMENT, "%s: the file's name is not UTF-8", path);
    const pt_status status = folder_create(folder, err);
    if (status) return status;
    const uint32_t count = out->desc->texture_count;
    texture_file *files = arena_allocate(&out->storage, count, sizeof *files);
    if (!files) return fail_no_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        const pt_texture *texture = &out->desc->textures[i];
        const char *file =
            arena_format(&out->storage, "%s/%016" PRIx64 ".png", folder, texture_hash(texture));
        out->textures[i] = file ? quote(out, file + (path_base_name(folder) - folder)) : NULL;
        if (!out->textures[i]) return fail_no_memory(err);
        files[i] = (texture_file){.texture = texture, .path = file};
    }
    parallel_for(count, save_texture_file, files);
    for (uint32_t i = 0; i < count; i++)
        if (files[i].status) return fail_with(err, files[i].status, "%s", files[i].failure.message);
    return PT_OK;
}

// ---- Values. Each puts `before` first. ----

static void put(const writer *out, const char *text) { (void)fputs_unlocked(text, out->stream); }

static void put_text(const writer *out, const char *before, const char *text) {
    put(out, before);
    put(out, text);
}

static void put_number(const writer *out, const char *before, double number) {
    put_text(out, before, number_format(number).text);
}

static void put_numbers(const writer *out, const char *before, const double *numbers, int count) {
    put(out, before);
    for (int i = 0; i < count; i++) put_number(out, i ? "," : "[", numbers[i]);
    put(out, "]");
}

static void put_point(const writer *out, const char *before, pt_vec3 point) {
    put_numbers(out, before, (double[]){point.x, point.y, point.z}, 3);
}

static void put_transform(const writer *out, const char *before, const pt_transform *transform) {
    put(out, before);
    for (int i = 0; i < 3; i++) put_numbers(out, i ? ", " : "[", transform->rows[i], 4);
    put(out, "]");
}

static void put_mapping(const writer *out, const pt_mapping *mapping) {
    put_numbers(out, ", \"u\": ", mapping->u, 4);
    put_numbers(out, ", \"v\": ", mapping->v, 4);
}

static void put_light(const writer *out, float light) {
    if (light != 1) put_text(out, ", \"light\": ", number_format_float(light).text);
}

// ---- Items ----

typedef void item_writer(const writer *out, const scene *source, uint32_t index);

static void put_material(const writer *out, const scene *source, uint32_t index) {
    const pt_material *material = &source->desc.materials[index];
    const uint32_t color = material->color;
    put(out, out->materials[index]);
    if (material->kind == PT_MATERIAL_COLOR)
        put_numbers(
            out, ": {\"color\": ", (double[]){color >> 16 & 255, color >> 8 & 255, color & 255}, 3);
    else
        put_text(out, ": {\"texture\": ", out->textures[material->texture]);
    if (material->kind == PT_MATERIAL_MASKED) put(out, ", \"masked\": true");
    if (material->kind == PT_MATERIAL_SKY) put(out, ", \"sky\": true");
}

static void put_door(const writer *out, const scene *source, uint32_t index) {
    put(out, out->doors[index]);
    put_text(out, ": {\"open\": ", source->desc.doors[index].open ? "true" : "false");
}

static void put_polygon(const writer *out, const pt_polygon *polygon) {
    const pt_polygon_kind kind = polygon->kind;
    for (uint32_t i = 0; i < polygon->point_count; i++)
        put_point(out, i ? ", " : "{\"points\": [", polygon->points[i]);
    put(out, kind == PT_MIRROR ? "], \"mirror\": true" : "]");
    if (polygon_has_target(kind)) put_text(out, ", \"portal\": ", out->cells[polygon->target]);
    if (polygon->teleport) put_transform(out, ", \"transform\": ", polygon->teleport);
    if (kind == PT_DOOR) put_text(out, ", \"door\": ", out->doors[polygon->door]);
    if (polygon_has_material(kind))
        put_text(out, ", \"material\": ", out->materials[polygon->material]);
    put_light(out, polygon->light);
    if (polygon->mapping) put_mapping(out, polygon->mapping);
    if (polygon->light_map) {
        put_text(out,
                 ", \"light_map\": {\"texture\": ", out->textures[polygon->light_map->texture]);
        put_mapping(out, &polygon->light_map->mapping);
        put(out, "}");
    }
    put(out, polygon->one_sided ? ", \"one_sided\": true}" : "}");
}

static void put_polygons(const writer *out, const char *before, pt_range run) {
    put_text(out, before, "[");
    for (uint32_t i = 0; i < run.count; i++) {
        put(out, i ? ",\n   " : "\n   ");
        put_polygon(out, &out->desc->polygons[run.first + i]);
    }
    put(out, "]");
}

static void put_cell(const writer *out, const scene *source, uint32_t index) {
    const pt_cell *cell = &source->desc.cells[index];
    put_text(out, "{\"name\": ", out->cells[index]);
    put_polygons(out, ", \"faces\": ", cell->faces);
    if (cell->details.count) put_polygons(out, ",\n   \"details\": ", cell->details);
}

static void put_object(const writer *out, const scene *source, uint32_t index) {
    const pt_object *object = &source->desc.objects[index];
    put_text(out, "{\"name\": ", out->objects[index]);
    put_transform(out, ", \"transform\": ", &object->placement);
    put_polygons(out, ", \"polygons\": ", object->polygons);
}

static void put_sprite(const writer *out, const scene *source, uint32_t index) {
    const pt_sprite *sprite = &source->desc.sprites[index];
    put_point(out, "{\"position\": ", sprite->position);
    put_number(out, ", \"width\": ", sprite->width);
    put_number(out, ", \"height\": ", sprite->height);
    put_text(out, ", \"material\": ", out->materials[sprite->material]);
    put_light(out, sprite->light);
}

static void put_frame(const writer *out, const scene *source, uint32_t index) {
    const scene_frame *frame = &source->frames[index];
    const pt_camera *camera = &frame->camera;
    put_point(out, "{\"position\": ", camera->position);
    put_number(out, ", \"yaw\": ", camera->yaw);
    put_number(out, ", \"pitch\": ", camera->pitch);
    if (camera->roll != 0) put_number(out, ", \"roll\": ", camera->roll);
    if (camera->fov != CAMERA_DEFAULT_FOV) put_number(out, ", \"fov\": ", camera->fov);
    for (uint32_t i = 0; i < frame->door_count; i++) {
        put_text(out, i ? ", " : ", \"doors\": {", out->doors[frame->doors[i].door]);
        put(out, frame->doors[i].open ? ": true" : ": false");
    }
    if (frame->door_count) put(out, "}");
    for (uint32_t i = 0; i < frame->object_count; i++) {
        put_text(out, i ? ", " : ", \"objects\": {", out->objects[frame->objects[i].object]);
        put_transform(out, ": ", &frame->objects[i].placement);
    }
    if (frame->object_count) put(out, "}");
}

static void put_scene(const writer *out, const scene *source) {
    const pt_world_desc *desc = &source->desc;
    const struct {
        const char *opening, *closing;
        uint32_t count;
        item_writer *put_item; // Leaves the item's closing brace to the loop.
    } sections[] = {
        {"\"materials\": {", "}", desc->material_count, put_material},
        {"\"doors\": {", "}", desc->door_count, put_door},
        {"\"cells\": [", "]", desc->cell_count, put_cell},
        {"\"objects\": [", "]", desc->object_count, put_object},
        {"\"sprites\": [", "]", desc->sprite_count, put_sprite},
        {"\"path\": [", "]", source->frame_count, put_frame},
    };
    put_number(out, "{\"portalbench_scene\": ", JSON_SCENE_VERSION);
    if (desc->no_detail_bias) put(out, ",\n \"detail_bias\": false");
    for (size_t section = 0; section < sizeof sections / sizeof *sections; section++) {
        if (!sections[section].count) continue;
        put_text(out, ",\n ", sections[section].opening);
        for (uint32_t i = 0; i < sections[section].count && !ferror_unlocked(out->stream); i++) {
            put(out, i ? ",\n  " : "\n  ");
            sections[section].put_item(out, source, i);
            put(out, "}");
        }
        put(out, sections[section].closing);
    }
    put(out, "}\n");
}

pt_status scene_write_json(const scene *source, const char *path, pt_error *err) {
    file_writer file;
    pt_status status = file_writer_open(&file, path, err);
    if (status) return status;
    writer out = {.desc = &source->desc, .stream = file.stream};
    if (!name_everything(&out))
        status = fail_no_memory(err);
    else if (source->desc.texture_count && !file.temporary_path)
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: not a file, so textures cannot go beside it",
                           path);
    else if (source->desc.texture_count)
        status = save_textures(&out, path, err);
    if (!status) put_scene(&out, source);
    if (!status && ftello(file.stream) > (off_t)JSON_SCENE_MAX_MEBIBYTES << 20)
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: would be larger than the limit of %d MiB",
                           path, JSON_SCENE_MAX_MEBIBYTES);
    if (!status) status = file_writer_commit(&file, err);
    file_writer_abandon(&file);
    arena_free(&out.storage);
    return status;
}
