#include "bench/measure/experiment.h"

#include "bench/measure/build_pair.h"
#include "bench/measure/findings.h"
#include "bench/measure/gbench.h"
#include "bench/results/text.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#include <math.h>

typedef struct scene_run {
    experiment *setup;
    workload work;
    reference *ref; // NULL under TASK_RUN.
    trial *trials;  // One for each group.
    uint32_t trials_done;
    arena storage;
} scene_run;

// Of a trial that is timed, verifying counts as this share on the progress bar.
static const double check_share = 0.3;

static pt_status report_progress(const scene_run *self, const char *activity, double done,
                                 pt_error *err) {
    const progress_callback *progress = &self->setup->progress;
    const double total = (self->trials_done + done) / self->setup->planned->group_count;
    return progress->report(progress->context, activity, fmin(total, 1), err);
}

static pt_status report_check(void *context, const char *activity, double done, pt_error *err) {
    const scene_run *self = context;
    const double share = self->setup->job == TASK_VERIFY ? 1 : check_share;
    return report_progress(self, activity, done * share, err);
}

static pt_status prepare_peer(scene_run *self, const trial *current, measurement *other,
                              pt_error *err) {
    const peer_job job = {.source = self->work.source,
                          .frames = self->work.frames,
                          .frame_count = self->work.frame_count,
                          .size = other->config.size,
                          .shading = (pt_shading)other->config.shading,
                          .limits = current->limits,
                          .renderer = current->renderer};
    pt_status status = report_progress(self, "preparing a peer", 0, err);
    if (!status) status = peer_prepare(other->planned->peer, &job, &other->peer, err);
    if (status) return status;
    const peer_description found = peer_describe(other->peer);
    if (!found.declined) {
        other->config.threads = found.thread_count;
        other->peer_setup = arena_copy_text(&self->storage, found.setup);
        return other->peer_setup ? PT_OK : fail_no_memory(err);
    }
    other->declined = arena_copy_text(&self->storage, found.declined);
    return other->declined ? PT_OK : fail_no_memory(err);
}

static pt_status begin_trial(scene_run *self, trial *current, pt_error *err) {
    const result_config *first = &current->measurements[0].config;
    pt_status status =
        bench_context_use_threads(self->setup->machine, current->members->threads, err);
    current->renderer = self->setup->machine->renderer;
    const unsigned timed = first->with_depth ? TARGET_DEPTHS : TARGET_PLAIN;
    const unsigned hashed = first->shading == PT_SHADING_NONE ? TARGET_IDS : TARGET_PLAIN;
    const unsigned planes = self->ref ? TARGET_IDS | TARGET_DEPTHS : timed | hashed;
    if (!status) status = target_allocate(first->size, planes, &current->target, err);
    if (!status && first->views)
        status = view_batch_create(first->views, first->size, timed, &current->views, err);
    for (uint32_t i = current->members->variant_count; !status && i < current->members->count; i++)
        status = prepare_peer(self, current, &current->measurements[i], err);
    if (status || current->rounds) return status; // A repetition finds nothing new.
    status = trial_check(current, self->ref, err);
    return status ? status : report_findings(self->setup, current, self->ref, err);
}

static void end_trial(scene_run *self, trial *current) {
    for (uint32_t i = 0; i < current->members->count; i++) {
        peer_destroy(current->measurements[i].peer);
        current->measurements[i].peer = NULL;
    }
    if (current->builds) build_pair_stop(current->builds);
    target_free(&current->target);
    view_batch_free(&current->views);
    if (current->renderer) pt_renderer_rest(current->renderer);
    self->trials_done++;
}

static uint32_t most_rounds(const experiment *setup, uint32_t frame_count) {
    return MAX_TIMES_PER_SCENE / frame_count / setup->planned->contender_count;
}

static pt_status warm_up(scene_run *self, trial *current, pt_error *err) {
    const experiment *setup = self->setup;
    const double enough = seconds_now() + setup->warm_up_seconds;
    double start, timed;
    do {
        start = seconds_now();
        pt_status status = report_progress(self, "warming up", check_share, err);
        if (!status) status = trial_warm_up(current, &timed, err);
        if (status) return status;
    } while (seconds_now() < enough);
    if (current->planned_rounds) return PT_OK;
    const double now = seconds_now();
    double round_seconds = now - start;
    if (current->builds) {
        const double start_seconds = current->builds->start_seconds;
        current->passes_per_round = budget_passes(start_seconds, now - start);
        round_seconds = start_seconds + (1 + current->passes_per_round) * (now - start);
    }
    const uint32_t rounds =
        budget_rounds(&setup->time_budget, current->deadline - now, round_seconds);
    const uint32_t most = most_rounds(setup, self->work.frame_count);
    current->planned_rounds = rounds < most ? rounds : most;
    return PT_OK;
}

static pt_status time_rounds(scene_run *self, trial *current, gbench_state *state, pt_error *err) {
    while (gbench_keep_running(state, current->planned_rounds)) {
        for (uint32_t round = 0; round < current->planned_rounds; round++) {
            const double done = check_share + (1 - check_share) * round / current->planned_rounds;
            double seconds;
            pt_status status = report_progress(self, "timing", done, err);
            if (!status) status = trial_time_round(current, &seconds, err);
            if (status) return status;
            gbench_add_time(state, seconds);
        }
    }
    gbench_set_counter(state, "frames", self->work.frame_count * (double)current->members->count);
    return current->rounds == current->planned_rounds ? trial_profile(current, err) : PT_OK;
}

static pt_status run_benchmark(gbench_state *state, size_t index, void *context, pt_error *err) {
    scene_run *self = context;
    experiment *setup = self->setup;
    trial *current = &self->trials[index];
    if (!current->rounds)
        current->deadline =
            budget_take_share(&setup->time_budget, setup->job, current->members, seconds_now());
    pt_status status = begin_trial(self, current, err);
    if (!status && current->measurements[0].declined) {
        gbench_skip(state, current->measurements[0].declined);
    } else {
        if (!status) status = warm_up(self, current, err);
        if (!status) status = time_rounds(self, current, state, err);
    }
    end_trial(self, current);
    return status;
}

static pt_status run_trials(scene_run *self, char **benchmark_json, pt_error *err) {
    const experiment *setup = self->setup;
    const uint32_t count = setup->planned->group_count;
    if (setup->job != TASK_VERIFY) {
        const gbench_suite suite = {
            benchmark_names(setup->planned, setup->job, self->work.source->name, &self->storage),
            count, run_benchmark, self};
        return suite.names ? gbench_run(&suite, benchmark_json, err) : fail_no_memory(err);
    }
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < count; i++) {
        status = begin_trial(self, &self->trials[i], err);
        end_trial(self, &self->trials[i]);
    }
    return status;
}

static bool create_measurements(scene_run *self, const catalog_entry *entry, trial *current) {
    const group *members = current->members;
    const char *value = arena_format(&self->storage, "%u", entry->sweep_value);
    current->measurements =
        arena_allocate(&self->storage, members->count, sizeof *current->measurements);
    if (!value || !current->measurements) return false;
    for (uint32_t i = 0; i < members->count; i++) {
        measurement *added = &current->measurements[i];
        added->planned = &members->contenders[i];
        added->config = added->planned->config;
        added->config.scene = entry->name;
        added->config.parameter = entry->sweep_parameter;
        added->config.value = entry->sweep_parameter ? value : NULL;
        added->workers = arena_allocate(&self->storage, members->threads, sizeof *added->workers);
        if (!added->workers) return false;
    }
    return true;
}

static pt_status create_trials(scene_run *self, const catalog_entry *entry, pt_error *err) {
    const experiment *setup = self->setup;
    self->trials = arena_allocate(&self->storage, setup->planned->group_count, sizeof(trial));
    if (!self->trials) return fail_no_memory(err);
    const uint64_t hash = scene_hash(self->work.source);
    for (uint32_t i = 0; i < setup->planned->group_count; i++) {
        self->trials[i] = (trial){.members = &setup->planned->groups[i],
                                  .work = &self->work,
                                  .scene_hash = hash,
                                  .limits = &setup->limits,
                                  .builds = setup->builds,
                                  .progress = {report_check, self},
                                  .seed = setup->seed};
        if (!create_measurements(self, entry, &self->trials[i])) return fail_no_memory(err);
    }
    return PT_OK;
}

static bool has_peers(const plan *planned) {
    for (uint32_t i = 0; i < planned->contender_count; i++)
        if (planned->contenders[i].peer) return true;
    return false;
}

pt_status experiment_admits(const experiment *setup, const scene *source, pt_error *err) {
    const bool takes_all = !setup->frame_count || setup->frame_count > source->frame_count;
    const uint32_t frames = takes_all ? source->frame_count : setup->frame_count;
    const uint32_t rounds = setup->time_budget.rounds ? setup->time_budget.rounds : 1;
    if (setup->job == TASK_VERIFY || rounds <= most_rounds(setup, frames)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "%s: %u frames x %u rounds x %u configurations is more than the limit of %d "
                     "times per scene; lower --frames or --rounds",
                     source->name, frames, rounds, setup->planned->contender_count,
                     MAX_TIMES_PER_SCENE);
}

pt_status experiment_measure(experiment *setup, const catalog_entry *entry, scene *source,
                             results *rows, char **benchmark_json, pt_error *err) {
    scene_run self = {.setup = setup};
    *benchmark_json = NULL;
    pt_status status = experiment_admits(setup, source, err);
    if (status) return status;
    if (setup->builds) setup->builds->scene = entry->argument;
    pt_renderer_rest(setup->machine->renderer);
    status = workload_create(source, setup->frame_count, &self.work, err);
    if (!status && setup->job != TASK_RUN)
        status = reference_create(source, setup->machine->usable_cpus, &self.ref, err);
    if (!status && self.ref) status = report_overlap(setup, source, err);
    if (!status) status = create_trials(&self, entry, err);
    if (!status && !self.ref && !has_peers(setup->planned)) scene_keep_only_world(source);
    if (!status) status = run_trials(&self, benchmark_json, err);
    for (uint32_t i = 0; self.trials && i < setup->planned->group_count; i++) {
        const trial *current = &self.trials[i];
        if (!status && (current->rounds || setup->job == TASK_VERIFY))
            status = trial_add_rows(current, setup->job, setup->rule, rows, err);
        for (uint32_t k = 0; current->measurements && k < current->members->count; k++)
            array_free(&current->measurements[k].ms);
    }
    reference_destroy(self.ref);
    workload_free(&self.work);
    arena_free(&self.storage);
    return status ? fail_at(err, status, "%s", entry->name) : PT_OK;
}

const char **benchmark_names(const plan *planned, task job, const char *scene_name,
                             arena *storage) {
    json_t *as_utf8 = json_from_text(scene_name);
    scene_name = as_utf8 ? arena_copy_text(storage, json_string_value(as_utf8)) : NULL;
    json_decref(as_utf8);
    if (!scene_name) return NULL;
    const char **names = arena_allocate(storage, planned->group_count, sizeof *names);
    for (uint32_t i = 0; names && i < planned->group_count; i++) {
        const result_config *config = &planned->groups[i].contenders[0].config;
        const char *who = job == TASK_COMPARE ? "compare" : config->renderer;
        if (job == TASK_RUN && !config_is_peer(config))
            who = arena_format(storage, "%s/%s/%s/tile:%ux%u", who,
                               name_of(&draw_names, config->draw), name_of(&isa_names, config->isa),
                               config->tile.width, config->tile.height);
        if (who && config->views) who = arena_format(storage, "%s/views:%u", who, config->views);
        if (who && config->with_depth) who = arena_format(storage, "%s/depth", who);
        if (!who) return NULL;
        names[i] = arena_format(storage, "%s/%s/%s/%ux%u/workers:%u", scene_name, who,
                                name_of(&shading_names, config->shading), config->size.width,
                                config->size.height, config->threads);
        if (!names[i]) return NULL;
    }
    return names;
}
