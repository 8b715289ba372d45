#include "bench/cli/serve.h"

#include "bench/cli/commands.h"
#include "bench/cli/single_scene.h"
#include "bench/measure/protocol.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct server {
    single_scene loaded;
    pt_limits limits;
    workload work;
    group members;
    trial current;
    reference *ref; // NULL until a check needs it.
    arena storage;
} server;

static pt_status fail_on_request(pt_error *err) {
    return fail_with(err, PT_BAD_ARGUMENT, "it does not understand the request");
}

static pt_status ignore_progress(void *context, const char *activity, double done, pt_error *err) {
    (void)context, (void)activity, (void)done, (void)err;
    return PT_OK;
}

// ---- Loading ----

// The contenders agree in scene, size, threads and limits, so the first one sets those.
static pt_status take_contender(server *self, const options *chosen, contender *planned,
                                measurement *measured, pt_error *err) {
    if (!self->loaded.source) {
        self->limits = chosen->limits;
        const pt_status status = single_scene_open(chosen, &self->loaded, err);
        if (status) return status;
    }
    const pt_settings settings = options_for_frame(chosen);
    const uint32_t threads = pt_renderer_topology(self->loaded.machine.renderer).thread_count;
    *planned = (contender){.variant = settings.variant};
    *measured = (measurement){
        .planned = planned,
        .config = {.draw = (int)settings.draw,
                   .shading = (int)settings.shading,
                   .isa = (int)settings.isa,
                   .threads = threads,
                   .size = chosen->axes.sizes.values[0].size,
                   .tile = settings.tile},
        .workers = arena_allocate(&self->storage, threads, sizeof *measured->workers)};
    return measured->workers ? PT_OK : fail_no_memory(err);
}

static pt_status add_contender(server *self, const json_t *words, contender *planned,
                               measurement *measured, pt_error *err) {
    const size_t count = json_array_size(words);
    const char **arguments = arena_allocate(&self->storage, count + 1, sizeof *arguments);
    if (!arguments) return fail_no_memory(err);
    for (size_t i = 0; i < count; i++) {
        arguments[i] = word_from_json(json_array_get(words, i), &self->storage);
        if (!arguments[i]) return fail_on_request(err);
    }
    // A contender is one scene and one way to draw it, as `render` takes them.
    command verb = *command_find("render");
    verb.needs_out = false;
    verb.out_extension = NULL;
    options chosen;
    pt_status status = options_parse(&verb, arguments, &chosen, err);
    if (!status && option_given(&chosen, OPTION_HELP)) status = fail_on_request(err);
    if (!status) status = take_contender(self, &chosen, planned, measured, err);
    options_free(&chosen);
    return status;
}

static pt_status load(server *self, json_t *request, json_t **reply, pt_error *err) {
    const json_t *lines = json_object_get(request, "contenders");
    const uint32_t count = (uint32_t)json_array_size(lines);
    if (!count || count > MAX_CONFIGURATIONS) return fail_on_request(err);
    contender *planned = arena_allocate(&self->storage, count, sizeof *planned);
    measurement *measured = arena_allocate(&self->storage, count, sizeof *measured);
    if (!planned || !measured) return fail_no_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        const pt_status status =
            add_contender(self, json_array_get(lines, i), &planned[i], &measured[i], err);
        if (status) return status;
    }
    self->work.source = self->loaded.source;
    if (!frames_from_json(json_object_get(request, "frames"), &self->work, &self->storage))
        return fail_with(err, PT_BAD_ARGUMENT, "the path does not fit the scene as it loads it");
    self->members = (group){planned, count, count, measured->config.threads};
    self->current = (trial){.members = &self->members,
                            .measurements = measured,
                            .work = &self->work,
                            .limits = &self->limits,
                            .renderer = self->loaded.machine.renderer,
                            .progress = {.report = ignore_progress}};
    *reply = json_object();
    return target_allocate(measured->config.size, TARGET_IDS | TARGET_DEPTHS, &self->current.target,
                           err);
}

// ---- Drawing ----

static json_t *list_contenders(const server *self, json_t *(*describe)(const measurement *)) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < self->members.count; i++)
        json_list_add(&list, describe(&self->current.measurements[i]));
    return list;
}

static pt_status check(server *self, json_t *request, json_t **reply, pt_error *err) {
    const bool verify = json_is_true(json_object_get(request, "verify"));
    for (uint32_t i = 0; i < self->members.count; i++) {
        measurement *old = &self->current.measurements[i];
        *old =
            (measurement){.planned = old->planned, .config = old->config, .workers = old->workers};
    }
    pt_status status = PT_OK;
    if (verify && !self->ref)
        status =
            reference_create(self->work.source, self->loaded.machine.usable_cpus, &self->ref, err);
    if (!status) status = trial_check(&self->current, verify ? self->ref : NULL, err);
    if (status) return status;
    const pt_size tile =
        pt_default_tile(self->current.renderer, self->current.target.size, self->members.threads);
    *reply = json_pack("{s:o, s:[ii], s:o}", "scene_hash",
                       json_sprintf("%016" PRIx64, scene_hash(self->work.source)), "default_tile",
                       (int)tile.width, (int)tile.height, "contenders",
                       list_contenders(self, check_to_json));
    return PT_OK;
}

static const measurement *contender_of(const server *self, const json_t *request) {
    const json_int_t index = json_integer_value(json_object_get(request, "contender"));
    return (uint64_t)index < self->members.count ? &self->current.measurements[index] : NULL;
}

static pt_status save_differences(server *self, json_t *request, json_t **reply, pt_error *err) {
    const measurement *variant = contender_of(self, request);
    const char *path = word_from_json(json_object_get(request, "path"), &self->storage);
    if (!variant || !path || !self->ref) return fail_on_request(err);
    *reply = json_object();
    return trial_save_differences(&self->current, variant, self->ref, path, err);
}

static pt_status time_frames(server *self, json_t *request, json_t **reply, pt_error *err) {
    const measurement *variant = contender_of(self, request);
    const uint32_t frames = self->work.frame_count;
    int first, count;
    if (!variant || json_unpack(request, "{s:i, s:i}", "first", &first, "count", &count) ||
        first < 0 || count < 1 || (int64_t)first + count > frames)
        return fail_on_request(err);
    double *ms = calloc((size_t)count, sizeof *ms);
    if (!ms) return fail_no_memory(err);
    // The frame before them wakes the workers, and wins back the caches from the other process.
    pt_status status = trial_time_frames(&self->current, variant,
                                         ((uint32_t)first + frames - 1) % frames, 1, ms, err);
    if (!status)
        status =
            trial_time_frames(&self->current, variant, (uint32_t)first, (uint32_t)count, ms, err);
    *reply = json_pack("{s:o}", "ms", numbers_to_json(ms, (size_t)count));
    free(ms);
    return status;
}

static pt_status profile(server *self, json_t *request, json_t **reply, pt_error *err) {
    (void)request;
    const pt_status status = trial_profile(&self->current, err);
    *reply = json_pack("{s:o}", "contenders", list_contenders(self, workers_to_json));
    return status;
}

// ---- The conversation ----

static pt_status answer(server *self, json_t *request, json_t **reply, pt_error *err) {
    static const struct {
        const char *name;
        pt_status (*handle)(server *self, json_t *request, json_t **reply, pt_error *err);
    } handlers[] = {{"load", load},
                    {"check", check},
                    {"differences", save_differences},
                    {"time", time_frames},
                    {"profile", profile}};
    const char *name = json_string_value(json_object_get(request, "request"));
    for (size_t i = 0; name && i < sizeof handlers / sizeof *handlers; i++) {
        const bool is_in_order = (handlers[i].handle == load) == !self->loaded.source;
        if (strcmp(name, handlers[i].name) != 0 || !is_in_order) continue;
        const pt_status status = handlers[i].handle(self, request, reply, err);
        if (!status) pt_renderer_rest(self->current.renderer);
        return status || *reply ? status : fail_no_memory(err);
    }
    return fail_on_request(err);
}

static void send_message(FILE *out, json_t *message) {
    (void)json_dumpf(message, out, JSON_COMPACT);
    (void)fputc('\n', out);
    (void)fflush(out);
    json_decref(message);
}

pt_status serve_requests(pt_error *err) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // A frame that never ends must not outlive the comparison.
    // What a variant prints would garble the answers.
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    if (!out) return fail_with_errno(err, "standard output");
    dup2(STDERR_FILENO, STDOUT_FILENO);
    send_message(out, greeting_to_json());

    server self = {0};
    pt_status status = PT_OK;
    char *line = NULL;
    for (size_t capacity = 0; !status && getline(&line, &capacity, stdin) > 0;) {
        json_t *request = json_loads(line, 0, NULL), *reply = NULL;
        status = answer(&self, request, &reply, err);
        json_decref(request);
        if (status) json_decref(reply);
        send_message(out,
                     status ? json_pack("{s:o}", "error", json_from_text(err->message)) : reply);
    }
    free(line);
    (void)fclose(out);
    reference_destroy(self.ref);
    target_free(&self.current.target);
    single_scene_close(&self.loaded);
    arena_free(&self.storage);
    return status;
}
