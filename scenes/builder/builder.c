#include "scenes/builder/builder.h"

#include "scenes/base/failure.h"
#include "scenes/base/random.h"
#include "scenes/builder/soup.h"
#include "scenes/model/storage.h"
#include "scenes/tours/tour.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <xxhash.h>

enum { RECENT_COPIES = 1024 };

typedef enum run_kind { RUN_FACES, RUN_DETAILS, RUN_OBJECT, RUN_KINDS } run_kind;

typedef struct recent_copy {
    const void *bytes;
    size_t size;
} recent_copy;

struct scene_builder {
    scene_storage storage;
    ARRAY(uint32_t) runs; // For each polygon: its owner's index times RUN_KINDS, plus its run_kind.
    recent_copy recent[RECENT_COPIES];
    uint64_t texel_count;
    scene_tour_hints hints;
    bool has_soup;
    soup_options soup;
    bool shuffles;
    uint64_t shuffle_seed;
    pt_status status;
    pt_error failure;
};

scene_builder *scene_builder_create(void) { return calloc(1, sizeof(scene_builder)); }

static void reset(scene_builder *builder) {
    scene_storage_free(&builder->storage);
    array_free(&builder->runs);
    *builder = (scene_builder){0};
}

void scene_builder_destroy(scene_builder *builder) {
    if (builder) reset(builder);
    free(builder);
}

bool scene_builder_failed(const scene_builder *builder) { return builder->status != PT_OK; }

pt_status scene_builder_status(const scene_builder *builder, pt_error *err) {
    if (builder->status && err) *err = builder->failure;
    return builder->status;
}

// ---- Failures, which stick. Each of these is false once there has been one. ----

static bool allocated(scene_builder *builder, bool succeeded) {
    if (!succeeded && !builder->status) builder->status = fail_no_memory(&builder->failure);
    return !builder->status;
}

static bool within(scene_builder *builder, uint64_t count, uint32_t limit, const char *things) {
    if (count > limit && !builder->status)
        builder->status =
            fail_with(&builder->failure, PT_BAD_ARGUMENT, "more than %u %s", limit, things);
    return !builder->status;
}

static bool exists(scene_builder *builder, uint32_t index, size_t count, const char *thing) {
    if (index >= count && !builder->status)
        builder->status =
            fail_with(&builder->failure, PT_BAD_ARGUMENT, "there is no %s %u", thing, index);
    return !builder->status;
}

// ---- Copies. NULL gives NULL. ----

static const void *copy_into(scene_builder *builder, arena *owner, const void *items, size_t count,
                             size_t size) {
    if (!items) return NULL;
    const void *copied = arena_copy(owner, items, count, size);
    allocated(builder, copied != NULL);
    return copied;
}

static const void *copy(scene_builder *builder, const void *items, size_t count, size_t size) {
    return copy_into(builder, &builder->storage.parts, items, count, size);
}

static const void *copy_bulk(scene_builder *builder, const void *items, size_t count, size_t size) {
    return copy_into(builder, &builder->storage.bulk, items, count, size);
}

static const char *copy_name(scene_builder *builder, const char *name) {
    return name ? copy(builder, name, strlen(name) + 1, 1) : NULL;
}

// Neighbouring polygons mostly have equal mappings, so a small cache finds nearly all that a table
// of every mapping would, at no cost in memory.
static const void *copy_or_share(scene_builder *builder, const void *bytes, size_t size) {
    if (!bytes) return NULL;
    recent_copy *slot = &builder->recent[XXH3_64bits(bytes, size) % RECENT_COPIES];
    if (!slot->bytes || slot->size != size || memcmp(slot->bytes, bytes, size) != 0)
        *slot = (recent_copy){copy_bulk(builder, bytes, 1, size), size};
    return slot->bytes;
}

// ---- Items ----

static uint32_t last_index(const scene_builder *builder, size_t count) {
    return builder->status ? 0 : (uint32_t)(count - 1);
}

uint32_t scene_add_texture(scene_builder *builder, const pt_texture *texture) {
    scene_storage *storage = &builder->storage;
    const size_t texels = (size_t)texture->width * texture->height;
    builder->texel_count += texels;
    if (!within(builder, storage->textures.count + 1, SCENE_MAX_ITEMS, "textures") ||
        !within(builder, builder->texel_count, SCENE_MAX_TEXELS, "texels in all textures"))
        return 0;
    pt_texture own = *texture;
    own.texels = copy_bulk(builder, texture->texels, texels, sizeof(uint32_t));
    allocated(builder,
              array_push(&storage->textures, own) &&
                  array_push(&storage->texture_hashes, own.texels ? texture_hash(&own) : 0));
    return last_index(builder, storage->textures.count);
}

uint32_t scene_add_material(scene_builder *builder, const pt_material *material) {
    scene_storage *storage = &builder->storage;
    if (!within(builder, storage->materials.count + 1, SCENE_MAX_ITEMS, "materials")) return 0;
    pt_material own = {.name = copy_name(builder, material->name), .kind = material->kind};
    if (material->kind == PT_MATERIAL_COLOR)
        own.color = material->color | UINT32_C(0xff000000);
    else
        own.texture = material->texture;
    allocated(builder, array_push(&storage->materials, own));
    return last_index(builder, storage->materials.count);
}

uint32_t scene_add_door(scene_builder *builder, const pt_door *door) {
    scene_storage *storage = &builder->storage;
    if (!within(builder, storage->doors.count + 1, SCENE_MAX_ITEMS, "doors")) return 0;
    const pt_door own = {copy_name(builder, door->name), door->open};
    allocated(builder, array_push(&storage->doors, own));
    return last_index(builder, storage->doors.count);
}

uint32_t scene_add_cell(scene_builder *builder, const char *name) {
    scene_storage *storage = &builder->storage;
    if (!within(builder, storage->cells.count + 1, SCENE_MAX_CELLS, "cells")) return 0;
    const pt_cell own = {.name = copy_name(builder, name)};
    allocated(builder, array_push(&storage->cells, own));
    return last_index(builder, storage->cells.count);
}

uint32_t scene_add_object(scene_builder *builder, const char *name, const pt_transform *placement) {
    scene_storage *storage = &builder->storage;
    if (!within(builder, storage->objects.count + 1, SCENE_MAX_ITEMS, "objects")) return 0;
    const pt_object own = {.name = copy_name(builder, name), .placement = *placement};
    allocated(builder, array_push(&storage->objects, own));
    return last_index(builder, storage->objects.count);
}

static bool has_room_for_polygon(scene_builder *builder) {
    const size_t count = builder->storage.polygons.count + builder->storage.sprites.count;
    return within(builder, count + 1, PT_MAX_POLYGONS, "polygons and sprites");
}

void scene_add_sprite(scene_builder *builder, const pt_sprite *sprite) {
    if (has_room_for_polygon(builder))
        allocated(builder, array_push(&builder->storage.sprites, *sprite));
}

// Leaves out the fields that mean nothing for its kind, so that equal scenes have equal hashes.
static pt_polygon copy_polygon(scene_builder *builder, const pt_polygon *polygon, run_kind run) {
    const pt_polygon_kind kind = polygon->kind;
    // Objects are often copies of one model, each in its own space.
    const size_t size = polygon->point_count * sizeof(pt_vec3);
    pt_polygon own = {
        .points = run == RUN_OBJECT ? copy_or_share(builder, polygon->points, size)
                                    : copy_bulk(builder, polygon->points, 1, size),
        .point_count = polygon->point_count,
        .kind = kind,
        .door = kind == PT_DOOR ? polygon->door : 0,
        .light = 1,
        .one_sided = (run != RUN_FACES || polygon_has_target(kind)) && polygon->one_sided,
    };
    if (polygon_has_target(kind)) {
        own.target = polygon->target;
        own.teleport = copy_or_share(builder, polygon->teleport, sizeof(pt_transform));
    }
    if (polygon_has_material(kind)) {
        own.material = polygon->material;
        own.light = polygon->light;
        own.mapping = copy_or_share(builder, polygon->mapping, sizeof(pt_mapping));
        own.light_map = copy_bulk(builder, polygon->light_map, 1, sizeof(pt_light_map));
    }
    return own;
}

static pt_range *run_at(const scene_builder *builder, uint32_t run) {
    const uint32_t owner = run / RUN_KINDS;
    if (run % RUN_KINDS == RUN_OBJECT) return &builder->storage.objects.items[owner].polygons;
    pt_cell *cell = &builder->storage.cells.items[owner];
    return run % RUN_KINDS == RUN_FACES ? &cell->faces : &cell->details;
}

static void add_polygon(scene_builder *builder, uint32_t owner, run_kind kind,
                        const pt_polygon *polygon) {
    if (!has_room_for_polygon(builder)) return;
    const pt_polygon own = copy_polygon(builder, polygon, kind);
    const uint32_t run = owner * RUN_KINDS + kind;
    if (allocated(builder,
                  array_push(&builder->storage.polygons, own) && array_push(&builder->runs, run)))
        run_at(builder, run)->count++;
}

void scene_add_face(scene_builder *builder, uint32_t cell, const pt_polygon *face) {
    if (exists(builder, cell, builder->storage.cells.count, "cell"))
        add_polygon(builder, cell, RUN_FACES, face);
}

void scene_add_detail(scene_builder *builder, uint32_t cell, const pt_polygon *detail) {
    if (exists(builder, cell, builder->storage.cells.count, "cell"))
        add_polygon(builder, cell, RUN_DETAILS, detail);
}

void scene_add_object_polygon(scene_builder *builder, uint32_t object, const pt_polygon *polygon) {
    if (exists(builder, object, builder->storage.objects.count, "object"))
        add_polygon(builder, object, RUN_OBJECT, polygon);
}

void scene_add_soup_polygon(scene_builder *builder, const pt_polygon *polygon) {
    if (!has_room_for_polygon(builder)) return;
    builder->has_soup = true;
    const pt_polygon own = copy_polygon(builder, polygon, RUN_DETAILS);
    allocated(builder, array_push(&builder->storage.polygons, own));
}

void scene_limit_cells(scene_builder *builder, uint32_t max_cells) {
    if (within(builder, max_cells, PARTITION_MAX_CELLS, "cells"))
        builder->soup.max_cells = max_cells;
}

void scene_enclose_eye(scene_builder *builder, pt_vec3 eye) {
    builder->soup.has_eye = true;
    builder->soup.eye = eye;
}

void scene_report_progress(scene_builder *builder, partition_progress progress) {
    builder->soup.progress = progress;
}

void scene_add_frame(scene_builder *builder, const scene_frame *frame) {
    if (!within(builder, builder->storage.frames.count + 1, SCENE_MAX_FRAMES, "frames")) return;
    scene_frame own = *frame;
    if (own.camera.fov == 0) own.camera.fov = CAMERA_DEFAULT_FOV;
    own.doors = copy(builder, frame->doors, frame->door_count, sizeof *frame->doors);
    own.objects = copy(builder, frame->objects, frame->object_count, sizeof *frame->objects);
    allocated(builder, array_push(&builder->storage.frames, own));
}

void scene_clear_frames(scene_builder *builder) { builder->storage.frames.count = 0; }

void scene_warn(scene_builder *builder, const char *format, ...) {
    if (builder->status) return;
    pt_error line;
    va_list arguments;
    va_start(arguments, format);
    format_line(&line, format, arguments);
    va_end(arguments);
    const char *own = copy_name(builder, line.message);
    allocated(builder, array_push(&builder->storage.warnings, own));
}

void scene_note_left_out(scene_builder *builder, const char *line) {
    const char *own = copy_name(builder, line);
    allocated(builder, array_push(&builder->storage.left_out, own));
}

void scene_note_count_left_out(scene_builder *builder, const char *what, uint64_t count) {
    pt_error line = {0};
    fail_more(&line, "%s (%" PRIu64 ")", what, count);
    if (count) scene_note_left_out(builder, line.message);
}

void scene_shuffle_polygons(scene_builder *builder, uint64_t seed) {
    builder->shuffles = true;
    builder->shuffle_seed = seed;
}

const void *scene_keep(scene_builder *builder, const void *items, size_t count, size_t item_size) {
    return copy(builder, items, count, item_size);
}

void scene_drop_detail_bias(scene_builder *builder) { builder->storage.no_detail_bias = true; }

void scene_hint_tour(scene_builder *builder, const scene_tour_hints *hints) {
    builder->hints = *hints;
}

// ---- Finishing ----

static void open_run(pt_range *run, uint32_t *next) {
    const uint32_t count = run->count;
    *run = (pt_range){.first = *next};
    *next += count;
}

// A stable counting sort, done in place because the polygons are most of a scene's memory.
static void sort_into_runs(scene_builder *builder) {
    const scene_storage *storage = &builder->storage;
    uint32_t next = 0;
    for (size_t i = 0; i < storage->cells.count; i++) {
        open_run(&storage->cells.items[i].faces, &next);
        open_run(&storage->cells.items[i].details, &next);
    }
    for (size_t i = 0; i < storage->objects.count; i++)
        open_run(&storage->objects.items[i].polygons, &next);

    uint32_t *places = builder->runs.items;
    for (size_t i = 0; i < builder->runs.count; i++) {
        pt_range *run = run_at(builder, places[i]);
        places[i] = run->first + run->count++;
    }
    pt_polygon *polygons = storage->polygons.items;
    for (size_t i = 0; i < builder->runs.count; i++)
        while (places[i] != i) {
            const uint32_t place = places[i];
            const pt_polygon displaced = polygons[place];
            polygons[place] = polygons[i];
            polygons[i] = displaced;
            places[i] = places[place];
            places[place] = place;
        }
    array_free(&builder->runs);
}

static void shuffle_runs(const scene_storage *storage, uint64_t seed) {
    random_source random = random_seeded(seed);
    for (size_t i = 0; i < storage->cells.count; i++) {
        const pt_cell *cell = &storage->cells.items[i];
        pt_polygon *polygons = storage->polygons.items;
        random_shuffle(&random, polygons + cell->faces.first, cell->faces.count, sizeof *polygons);
        // What a cut has made of a soup stays apart from the polygons as read.
        const uint32_t as_read = storage->uncut_cell.details.first;
        const uint32_t made = cell->details.first < as_read ? as_read - cell->details.first : 0;
        random_shuffle(&random, polygons + cell->details.first + made, cell->details.count - made,
                       sizeof *polygons);
    }
}

// A sky of one colour, so that it is unlit and infinitely far.
static uint32_t add_background(scene_builder *builder) {
    enum { SIDES = 6 };
    uint32_t texels[SIDES];
    for (size_t i = 0; i < SIDES; i++) texels[i] = SCENE_BACKGROUND_COLOR;
    const uint32_t texture = scene_add_texture(builder, &(pt_texture){texels, SIDES, 1});
    return scene_add_material(
        builder, &(pt_material){.name = "background", .kind = PT_MATERIAL_SKY, .texture = texture});
}

static pt_status arrange_polygons(scene_builder *builder, pt_error *err) {
    scene_storage *storage = &builder->storage;
    const uint32_t background = builder->has_soup ? add_background(builder) : 0;
    if (builder->status) return scene_builder_status(builder, err);
    if (!builder->has_soup) {
        sort_into_runs(builder);
        return PT_OK;
    }
    if (storage->cells.count || storage->objects.count || storage->sprites.count)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "a soup cannot be mixed with cells, objects or sprites");
    return soup_make_cells(storage, &builder->soup, background, err);
}

static pt_status add_tour(scene *made, const scene_tour_hints *hints, pt_error *err) {
    pt_camera cameras[TOUR_FRAMES];
    const pt_status status = tour_plan(made, hints, cameras, err);
    if (status) return status;
    scene_frame *frames = arena_allocate(&made->storage->parts, TOUR_FRAMES, sizeof *frames);
    if (!frames) return fail_no_memory(err);
    for (size_t i = 0; i < TOUR_FRAMES; i++) {
        frames[i].camera = cameras[i];
        if (cameras[i].fov == 0) frames[i].camera.fov = CAMERA_DEFAULT_FOV;
    }
    made->frames = frames;
    made->frame_count = TOUR_FRAMES;
    return PT_OK;
}

pt_status scene_builder_finish(scene_builder *builder, const char *name, scene **out,
                               pt_error *err) {
    scene *made = NULL;
    pt_status status = arrange_polygons(builder, err);
    if (!status) {
        if (builder->shuffles && builder->storage.polygons.count)
            shuffle_runs(&builder->storage, builder->shuffle_seed);
        status = scene_create(&builder->storage, name, &made, err);
    }
    if (!status && builder->has_soup) partition_report(builder->soup.progress, 0.9);
    if (!status && !made->frame_count) status = add_tour(made, &builder->hints, err);
    if (!status) status = scene_check_frames(made, err);
    if (!status && builder->has_soup) partition_report(builder->soup.progress, 1);
    reset(builder);
    if (status) scene_destroy(made);
    *out = status ? NULL : made;
    return status ? fail_at(err, status, "%s", name) : PT_OK;
}
