#include "bench/measure/protocol.h"

#include "bench/measure/build_process.h"
#include "bench/results/build_info.h"
#include "bench/results/columns.h"
#include "bench/results/text.h"

#include <inttypes.h>
#include <string.h>

void json_list_add(json_t **list, json_t *item) {
    if (json_array_append_new(*list, item) == 0) return;
    json_decref(*list);
    *list = NULL;
}

json_t *numbers_to_json(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++) json_list_add(&list, json_real(numbers[i]));
    return list;
}

bool numbers_from_json(const json_t *list, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(list, i))) return false;
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return true;
}

// ---- The greeting ----

json_t *greeting_to_json(void) {
    json_t *variants = json_array();
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        const pt_variant *variant = pt_variant_at(i);
        for (int draw = 0; draw < draw_names.count; draw++)
            if (variant_draws(variant, (pt_draw)draw))
                json_list_add(&variants, json_pack("{s:s, s:s}", "name", variant->name, "draw",
                                                   name_of(&draw_names, draw)));
    }
    return json_pack("{s:i, s:{s:o, s:o, s:o, s:o, s:o}, s:o}", PROTOCOL_KEY, PROTOCOL_VERSION,
                     "build", "version", json_from_text(this_build.version), "commit",
                     json_from_text(this_build.commit), "compiler",
                     json_from_text(this_build.compiler), "build_type",
                     json_from_text(this_build.type), "flags", json_from_text(this_build.flags),
                     "variants", variants);
}

bool greeting_has_variant(const json_t *greeting, const char *name, pt_draw draw) {
    const json_t *variants = json_object_get(greeting, "variants");
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const char *its_name, *its_draw;
        if (!json_unpack(json_array_get(variants, i), "{s:s, s:s}", "name", &its_name, "draw",
                         &its_draw) &&
            strcmp(its_name, name) == 0 && strcmp(its_draw, name_of(&draw_names, (int)draw)) == 0)
            return true;
    }
    return false;
}

// ---- Words of a command line ----

json_t *word_to_json(const char *word) {
    char *utf8 = word ? malloc(2 * strlen(word) + 1) : NULL;
    if (!utf8) return NULL;
    size_t length = 0;
    for (const uint8_t *byte = (const uint8_t *)word; *byte; byte++) {
        if (*byte >= 0x80) utf8[length++] = (char)(0xc0 | *byte >> 6);
        utf8[length++] = (char)(*byte & (*byte >= 0x80 ? 0xbf : 0x7f));
    }
    json_t *text = json_stringn(utf8, length);
    free(utf8);
    return text;
}

const char *word_from_json(const json_t *word, arena *storage) {
    char *bytes = json_is_string(word) ? arena_copy_text(storage, json_string_value(word)) : NULL;
    if (!bytes) return NULL;
    char *end = bytes;
    for (const uint8_t *utf8 = (const uint8_t *)bytes; *utf8; utf8++) {
        const uint8_t first = *utf8;
        *end++ = (char)(first < 0x80 ? first : first << 6 | (*++utf8 & 0x3f));
    }
    *end = '\0';
    return bytes;
}

// ---- Frames ----

#define CAMERA_FORMAT(number)                                                                      \
    "s:[" number number number "], s:" number ", s:" number ", s:" number ", s:" number

static json_t *frame_to_json(const scene_frame *frame) {
    json_t *doors = json_array(), *objects = json_array();
    for (uint32_t i = 0; i < frame->door_count; i++)
        json_list_add(&doors, json_pack("{s:I, s:b}", "door", (json_int_t)frame->doors[i].door,
                                        "open", frame->doors[i].open));
    for (uint32_t i = 0; i < frame->object_count; i++) {
        const scene_object_state *state = &frame->objects[i];
        json_t *rows = json_array();
        for (int row = 0; row < 3; row++)
            json_list_add(&rows, numbers_to_json(state->placement.rows[row], 4));
        json_list_add(&objects,
                      json_pack("{s:I, s:o}", "object", (json_int_t)state->object, "rows", rows));
    }
    const pt_camera *camera = &frame->camera;
    return json_pack("{" CAMERA_FORMAT("f") ", s:o, s:o}", "position", camera->position.x,
                     camera->position.y, camera->position.z, "yaw", camera->yaw, "pitch",
                     camera->pitch, "roll", camera->roll, "fov", camera->fov, "doors", doors,
                     "objects", objects);
}

json_t *frames_to_json(const workload *work) {
    json_t *frames = json_array();
    for (uint32_t i = 0; i < work->frame_count; i++)
        json_list_add(&frames, frame_to_json(&work->frames[i]));
    return frames;
}

static bool index_from_json(const json_t *holder, const char *key, uint32_t count, uint32_t *out) {
    const json_t *index = json_object_get(holder, key);
    *out = (uint32_t)json_integer_value(index);
    return json_is_integer(index) && (uint64_t)json_integer_value(index) < count;
}

static bool frame_from_json(json_t *from, const pt_world_desc *world, arena *storage,
                            scene_frame *frame) {
    pt_camera *camera = &frame->camera;
    json_t *doors, *objects;
    if (json_unpack(from, "{" CAMERA_FORMAT("F") ", s:o, s:o}", "position", &camera->position.x,
                    &camera->position.y, &camera->position.z, "yaw", &camera->yaw, "pitch",
                    &camera->pitch, "roll", &camera->roll, "fov", &camera->fov, "doors", &doors,
                    "objects", &objects))
        return false;
    frame->door_count = (uint32_t)json_array_size(doors);
    frame->object_count = (uint32_t)json_array_size(objects);
    scene_door_state *door = arena_allocate(storage, frame->door_count, sizeof *door);
    scene_object_state *object = arena_allocate(storage, frame->object_count, sizeof *object);
    frame->doors = door;
    frame->objects = object;
    bool valid = door && object;
    for (uint32_t i = 0; valid && i < frame->door_count; i++) {
        const json_t *state = json_array_get(doors, i);
        valid = index_from_json(state, "door", world->door_count, &door[i].door);
        door[i].open = json_is_true(json_object_get(state, "open"));
    }
    for (uint32_t i = 0; valid && i < frame->object_count; i++) {
        const json_t *state = json_array_get(objects, i), *rows = json_object_get(state, "rows");
        valid = index_from_json(state, "object", world->object_count, &object[i].object);
        for (size_t row = 0; valid && row < 3; row++)
            valid = numbers_from_json(json_array_get(rows, row), object[i].placement.rows[row], 4);
    }
    return valid;
}

bool frames_from_json(const json_t *frames, workload *work, arena *storage) {
    work->frame_count = (uint32_t)json_array_size(frames);
    work->frames = arena_allocate(storage, work->frame_count, sizeof *work->frames);
    bool valid = work->frames && work->frame_count;
    for (uint32_t i = 0; valid && i < work->frame_count; i++)
        valid = frame_from_json(json_array_get(frames, i), &work->source->desc, storage,
                                &work->frames[i]);
    return valid;
}

// ---- Findings ----

#define CHECK_FORMAT "{s:s, s:o, s:I, s:I, s:I}"

// Counters go by the names of their columns in summary.csv.
json_t *check_to_json(const measurement *checked) {
    const table_layout *summary = &table_layouts[TABLE_SUMMARY];
    const summary_row row = {.counters = checked->counters};
    json_t *counters = json_object();
    for (const column *at = summary->columns; at < summary->columns + summary->column_count; at++) {
        if (at->kind != COLUMN_COUNTER) continue;
        json_t *count = json_integer((json_int_t)column_counter(at, &row));
        if (json_object_set_new(counters, at->name, count)) {
            json_decref(counters);
            return NULL;
        }
    }
    char hash[17];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, checked->image_hash);
    return json_pack(CHECK_FORMAT, "image_hash", hash, "counters", counters, "wrong_pixels",
                     (json_int_t)checked->tally.wrong_visibility, "wrong_colors",
                     (json_int_t)checked->tally.wrong_color, "worst_frame",
                     (json_int_t)checked->worst_frame);
}

bool check_from_json(json_t *check, uint32_t frame_count, measurement *checked) {
    const char *hash;
    json_t *counters;
    json_int_t wrong_visibility, wrong_color, worst_frame;
    if (json_unpack(check, CHECK_FORMAT, "image_hash", &hash, "counters", &counters, "wrong_pixels",
                    &wrong_visibility, "wrong_colors", &wrong_color, "worst_frame", &worst_frame) ||
        (uint64_t)worst_frame >= frame_count)
        return false;
    checked->image_hash = strtoull(hash, NULL, 16);
    checked->tally.wrong_visibility = (uint64_t)wrong_visibility;
    checked->tally.wrong_color = (uint64_t)wrong_color;
    checked->worst_frame = (uint32_t)worst_frame;

    const table_layout *summary = &table_layouts[TABLE_SUMMARY];
    summary_row row = {0};
    for (const column *at = summary->columns; at < summary->columns + summary->column_count; at++) {
        if (at->kind != COLUMN_COUNTER) continue;
        const json_t *count = json_object_get(counters, at->name);
        *(uint64_t *)((char *)&row + at->offset) = (uint64_t)json_integer_value(count);
        if (!count) row.missing_counters |= column_counter_bit(at);
    }
    checked->counters = row.counters;
    checked->missing_counters = row.missing_counters;
    return true;
}

json_t *workers_to_json(const measurement *profiled) {
    json_t *workers = json_array();
    for (uint32_t i = 0; i < profiled->config.threads; i++) {
        const pt_worker_profile *worker = &profiled->workers[i];
        json_list_add(&workers,
                      json_pack("{s:f, s:f, s:f, s:I}", "traversal_seconds",
                                worker->traversal_seconds, "fill_seconds", worker->fill_seconds,
                                "waiting_seconds", worker->waiting_seconds, "tiles",
                                (json_int_t)worker->tiles));
    }
    return workers;
}

bool workers_from_json(const json_t *workers, measurement *profiled) {
    for (uint32_t i = 0; i < profiled->config.threads; i++) {
        pt_worker_profile *worker = &profiled->workers[i];
        json_int_t tiles = 0;
        if (json_unpack(json_array_get(workers, i), "{s?F, s?F, s?F, s?I}", "traversal_seconds",
                        &worker->traversal_seconds, "fill_seconds", &worker->fill_seconds,
                        "waiting_seconds", &worker->waiting_seconds, "tiles", &tiles))
            return false;
        worker->tiles = (uint32_t)tiles;
    }
    return true;
}
