#include "bench/measure/build_pair.h"

#include "bench/measure/protocol.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#include <math.h>
#include <string.h>

// The other build hangs if it takes this long, plus a multiple of the longest that this one took.
static const double base_timeout = 10, slowest_ratio = 50;

static build_side side_of(const measurement *variant) {
    return variant->planned->in_other_build ? OTHER_BUILD : THIS_BUILD;
}

// Each side numbers its own contenders from 0.
static int index_on_side(const trial *current, const measurement *variant) {
    int index = 0;
    for (const measurement *before = current->measurements; before < variant; before++)
        index += side_of(before) == side_of(variant);
    return index;
}

static pt_status name_side(const build_pair *pair, build_side side, pt_status status,
                           pt_error *err) {
    if (!status) return PT_OK;
    return side == THIS_BUILD ? fail_at(err, status, "the process that times this build")
                              : fail_at(err, status, "--against %s", pair->processes[side].program);
}

static pt_status fail_on_reply(const build_pair *pair, build_side side, pt_error *err) {
    return name_side(pair, side, fail_with(err, PT_BAD_ARGUMENT, "its answer is malformed"), err);
}

static void note_own_wait(build_pair *pair, double seconds) {
    pair->longest_wait = fmax(pair->longest_wait, seconds);
    pair->processes[OTHER_BUILD].timeout = base_timeout + slowest_ratio * pair->longest_wait;
}

static pt_status ask(build_pair *pair, build_side side, json_t *request, json_t **reply,
                     pt_error *err) {
    *reply = NULL;
    const double start = seconds_now();
    pt_status status = build_process_send(&pair->processes[side], request, err);
    if (!status) status = build_process_receive(&pair->processes[side], reply, err);
    if (side == THIS_BUILD) note_own_wait(pair, seconds_now() - start);
    return name_side(pair, side, status, err);
}

pt_status build_pair_open(build_pair *pair, const char *other_program, bool (*interrupted)(void),
                          pt_error *err) {
    // That name leads to this very program, even after its file has been replaced.
    *pair = (build_pair){
        .processes = {
            {.program = "/proc/self/exe", .timeout = INFINITY, .interrupted = interrupted},
            {.program = other_program, .timeout = base_timeout, .interrupted = interrupted}}};
    const pt_status status =
        build_process_start(&pair->processes[OTHER_BUILD], &pair->other_greeting, err);
    build_pair_stop(pair);
    return name_side(pair, OTHER_BUILD, status, err);
}

void build_pair_stop(build_pair *pair) {
    for (build_side side = 0; side < BUILD_SIDES; side++)
        build_process_stop(&pair->processes[side]);
}

void build_pair_close(build_pair *pair) {
    build_pair_stop(pair);
    json_decref(pair->other_greeting);
}

// ---- Starting ----

// A contender travels as a command line, which every release keeps working.
static json_t *command_line_of(const build_pair *pair, const measurement *variant) {
    const result_config *config = &variant->config;
    json_t *words = json_array();
    json_list_add(&words, json_sprintf("--variant=%s", variant->planned->variant->name));
    json_list_add(&words, json_sprintf("--draw=%s", name_of(&draw_names, config->draw)));
    json_list_add(&words, json_sprintf("--shading=%s", name_of(&shading_names, config->shading)));
    json_list_add(&words, json_sprintf("--isa=%s", name_of(&isa_names, config->isa)));
    json_list_add(&words, json_sprintf("--threads=%u", config->threads));
    json_list_add(&words, json_sprintf("--size=%ux%u", config->size.width, config->size.height));
    // A build's choice of tile is part of what is compared.
    if (!variant->planned->has_default_tile)
        json_list_add(&words,
                      json_sprintf("--tile=%ux%u", config->tile.width, config->tile.height));
    for (size_t i = 0; i < pair->option_count; i++)
        json_list_add(&words, word_to_json(pair->options[i]));
    json_list_add(&words, json_string("--"));
    json_list_add(&words, word_to_json(pair->scene));
    return words;
}

static pt_status start_side(const trial *current, build_side side, pt_error *err) {
    build_pair *pair = current->builds;
    json_t *greeting;
    pt_status status = build_process_start(&pair->processes[side], &greeting, err);
    if (!status && side == OTHER_BUILD && !json_equal(greeting, pair->other_greeting))
        status = fail_with(err, PT_BAD_ARGUMENT, "it was rebuilt during the run");
    json_decref(greeting);
    if (status) return name_side(pair, side, status, err);

    json_t *contenders = json_array();
    for (uint32_t i = 0; i < current->members->variant_count; i++)
        if (side_of(&current->measurements[i]) == side)
            json_list_add(&contenders, command_line_of(pair, &current->measurements[i]));
    json_t *request = json_pack("{s:s, s:o, s:o}", "request", "load", "contenders", contenders,
                                "frames", frames_to_json(current->work));
    return name_side(pair, side, build_process_send(&pair->processes[side], request, err), err);
}

static pt_status await_loading(build_pair *pair, build_side side, pt_error *err) {
    json_t *reply;
    const pt_status status = build_process_receive(&pair->processes[side], &reply, err);
    json_decref(reply);
    return name_side(pair, side, status, err);
}

pt_status build_pair_start(const trial *current, pt_error *err) {
    build_pair *pair = current->builds;
    build_pair_stop(pair);
    const double start = seconds_now();
    // The sides alternate in going first, in case the first gets better memory.
    const uint32_t first = pair->starts++;
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < BUILD_SIDES; i++)
        status = start_side(current, (first + i) % BUILD_SIDES, err);
    if (!status) status = await_loading(pair, THIS_BUILD, err);
    note_own_wait(pair, seconds_now() - start);
    if (!status) status = await_loading(pair, OTHER_BUILD, err);
    pair->start_seconds = seconds_now() - start;
    return status;
}

// ---- Checking ----

static pt_status request_check(trial *current, bool verify, pt_error *err) {
    build_pair *pair = current->builds;
    json_t *reply, *checks;
    const pt_status status =
        ask(pair, OTHER_BUILD, json_pack("{s:s, s:b}", "request", "check", "verify", verify),
            &reply, err);
    if (status) return status;
    const char *hash;
    int width, height;
    bool valid = !json_unpack(reply, "{s:s, s:[ii], s:o}", "scene_hash", &hash, "default_tile",
                              &width, &height, "contenders", &checks);
    if (valid) {
        current->other_scene_hash = strtoull(hash, NULL, 16);
        current->other_default_tile = (pt_size){(uint32_t)width, (uint32_t)height};
    }
    for (size_t i = 0, index = 0; valid && i < current->members->variant_count; i++)
        if (side_of(&current->measurements[i]) == OTHER_BUILD)
            valid = check_from_json(json_array_get(checks, index++), current->work->frame_count,
                                    &current->measurements[i]);
    json_decref(reply);
    return valid ? PT_OK : fail_on_reply(pair, OTHER_BUILD, err);
}

// Repairs can give a faulty traversal the right hash, so their number must agree too.
static bool matches_right_pictures(const trial *current) {
    for (uint32_t i = 0; i < current->members->variant_count; i++) {
        const measurement *own = &current->measurements[i];
        const measurement *other = &current->measurements[own->planned->baseline];
        if (measurement_is_wrong(own) || own->image_hash != other->image_hash ||
            own->counters.pixels_repaired != other->counters.pixels_repaired)
            return false;
    }
    return true;
}

pt_status build_pair_check(trial *current, double own_seconds, pt_error *err) {
    current->builds->longest_wait = 0;
    pt_status status = build_pair_start(current, err);
    const double longest_wait = current->builds->longest_wait;
    note_own_wait(current->builds, own_seconds);
    if (!status) status = request_check(current, false, err);
    if (!status && !matches_right_pictures(current)) status = request_check(current, true, err);
    // From here on it only loads, and draws a few frames at a time.
    current->builds->longest_wait = fmax(longest_wait, own_seconds / current->work->frame_count);
    return status;
}

pt_status build_pair_save_differences(const trial *current, const measurement *variant,
                                      const char *path, pt_error *err) {
    json_t *reply;
    const pt_status status =
        ask(current->builds, side_of(variant),
            json_pack("{s:s, s:i, s:o}", "request", "differences", "contender",
                      index_on_side(current, variant), "path", word_to_json(path)),
            &reply, err);
    json_decref(reply);
    return status;
}

// ---- Timing ----

pt_status build_pair_time(const trial *current, frame_batch batch, double *ms, pt_error *err) {
    const measurement *variant = &current->measurements[batch.contender_index];
    json_t *reply;
    const pt_status status = ask(current->builds, side_of(variant),
                                 json_pack("{s:s, s:i, s:i, s:i}", "request", "time", "contender",
                                           index_on_side(current, variant), "first",
                                           (int)batch.first_frame, "count", (int)batch.frame_count),
                                 &reply, err);
    if (status) return status;
    const bool valid =
        numbers_from_json(json_object_get(reply, "ms"), ms + batch.first_frame, batch.frame_count);
    json_decref(reply);
    return valid ? PT_OK : fail_on_reply(current->builds, side_of(variant), err);
}

pt_status build_pair_profile(const trial *current, pt_error *err) {
    pt_status status = PT_OK;
    for (build_side side = 0; !status && side < BUILD_SIDES; side++) {
        json_t *reply;
        status = ask(current->builds, side, json_pack("{s:s}", "request", "profile"), &reply, err);
        const json_t *profiles = json_object_get(reply, "contenders");
        for (size_t i = 0, index = 0; !status && i < current->members->variant_count; i++)
            if (side_of(&current->measurements[i]) == side &&
                !workers_from_json(json_array_get(profiles, index++), &current->measurements[i]))
                status = fail_on_reply(current->builds, side, err);
        json_decref(reply);
    }
    return status;
}
