#include "bench/cli/suite.h"

#include "bench/cli/conclusion.h"
#include "bench/cli/console.h"
#include "bench/cli/destination.h"
#include "bench/cli/inputs.h"
#include "bench/measure/benchmark_file.h"
#include "bench/measure/gbench.h"
#include "bench/measure/statistics.h"
#include "bench/report/report.h"
#include "bench/report/thumbnail.h"
#include "bench/results/build_info.h"
#include "scenes/base/clock.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <string.h>
#include <unistd.h>

// ---- What the experiment calls ----

static pt_status show_progress(void *context, const char *activity, double done, pt_error *err) {
    const suite *self = context;
    return console_progress(self->pending.items[self->scenes_done].name, activity,
                            ((double)self->scenes_done + done) / (double)self->pending.count, err);
}

static pt_status warn(void *context, const char *warning, pt_error *err) {
    suite *self = context;
    if (!warning) return fail_no_memory(err);
    for (size_t i = 0; i < self->warnings.count; i++)
        if (strcmp(self->warnings.items[i], warning) == 0) return PT_OK;
    const char *kept = arena_copy_text(&self->chosen->storage, warning);
    if (!kept || !array_push(&self->warnings, kept)) return fail_no_memory(err);
    console_tell("warning: %s", warning);
    return self->folder ? result_folder_warn(self->folder, warning, err) : PT_OK;
}

// NULL if memory runs out.
static char *path_in_folder(const suite *self, const char *name) {
    return arena_format(&self->chosen->storage, "%s/%s", result_folder_path(self->folder), name);
}

static pt_status find_differences_folder(void *context, const char **folder, pt_error *err) {
    suite *self = context;
    if (!self->differences_folder) {
        const char *temporary = getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir;
        char *path = self->folder ? path_in_folder(self, RESULT_DIFFERENCES_FOLDER)
                                  : arena_format(&self->chosen->storage,
                                                 "%s/portalbench-differences-XXXXXX", temporary);
        if (!path) return fail_no_memory(err);
        if (!self->folder && !mkdtemp(path)) return fail_with_errno(err, path);
        self->differences_folder = path;
    }
    *folder = self->differences_folder;
    return folder_create(*folder, err);
}

// ---- Planning ----

static void drop_finished(suite *self, const results *saved) {
    size_t kept = 0;
    for (size_t i = 0; i < self->pending.count; i++)
        if (!results_have_scene(saved, self->pending.items[i].name))
            self->pending.items[kept++] = self->pending.items[i];
    self->pending.count = kept;
}

// Drops the scenes of which --benchmark_filter selects nothing.
static pt_status apply_filter(suite *self, pt_error *err) {
    size_t kept = 0;
    for (size_t i = 0; i < self->pending.count; i++) {
        const char **names = benchmark_names(&self->planned, TASK_RUN, self->pending.items[i].name,
                                             &self->chosen->storage);
        if (!names) return fail_no_memory(err);
        size_t selected;
        const pt_status status = gbench_count(names, self->planned.group_count, &selected, err);
        if (status) return status;
        if (selected) self->pending.items[kept++] = self->pending.items[i];
    }
    self->pending.count = kept;
    if (kept || self->chosen->shard) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "--benchmark_filter matches nothing; --benchmark_list_tests gives the names");
}

static pt_status find_pending(suite *self, pt_error *err) {
    const options *chosen = self->chosen;
    const uint32_t step = chosen->shard ? chosen->shard_count : 1;
    for (uint32_t i = chosen->shard ? chosen->shard - 1 : 0; i < self->scenes.count; i += step)
        if (!array_push(&self->pending, self->scenes.entries[i])) return fail_no_memory(err);
    if (!option_given(chosen, OPTION_RESUME) || !option_given(chosen, OPTION_DRY_RUN)) return PT_OK;
    results saved = {0};
    if (results_read(chosen->texts[OPTION_OUT], SMALL_TABLES, &saved, NULL) == PT_OK)
        drop_finished(self, &saved);
    results_free(&saved);
    return PT_OK;
}

static pt_status open_other_build(suite *self, pt_error *err) {
    options *chosen = self->chosen;
    console_catch_interrupts(); // Or Ctrl-C would leave a program that hangs behind.
    const pt_status status =
        build_pair_open(&self->builds, chosen->texts[OPTION_AGAINST], console_was_interrupted, err);
    if (status) return status;
    chosen->axes.other_build = self->builds.other_greeting;
    chosen->other_build = build_pair_other(&self->builds);

    // What shapes a scene or a frame, and is no axis of the matrix.
    static const option_id shared[] = {OPTION_BIND, OPTION_MAX_DEPTH, OPTION_MAX_BOUNCES,
                                       OPTION_PATH, OPTION_IWAD,      OPTION_PALETTE};
    const size_t fixed = sizeof shared / sizeof *shared, most = fixed + chosen->files.count;
    const char **words = arena_allocate(&chosen->storage, most, sizeof *words);
    if (!words) return fail_no_memory(err);
    self->builds.options = words;
    for (size_t i = 0; i < most; i++) {
        const option_id id = i < fixed ? shared[i] : OPTION_FILE;
        const char *value = i < fixed ? chosen->texts[id] : chosen->files.items[i - fixed];
        if (!value) continue;
        const char *word = arena_format(&chosen->storage, "--%s=%s", option_name(id), value);
        if (!word) return fail_no_memory(err);
        words[self->builds.option_count++] = word;
    }
    return PT_OK;
}

static void set_up_experiment(suite *self, task job, double started) {
    const options *chosen = self->chosen;
    // All shards count, so that their rows mean the same when they are merged.
    const double miss_chance =
        miss_chance_of((size_t)self->planned.comparison_count * self->scenes.count);
    self->setup = (experiment){
        .job = job,
        .planned = &self->planned,
        .machine = &self->machine,
        .builds = option_given(chosen, OPTION_AGAINST) ? &self->builds : NULL,
        .limits = chosen->limits,
        .frame_count = chosen->frames,
        .seed = chosen->seed,
        .rule = {chosen->threshold / 100, miss_chance},
        .time_budget = {.rounds = self->flags.rounds ? self->flags.rounds : chosen->rounds,
                        .seconds = chosen->budget,
                        .started = started,
                        .needs_verdict = option_given(chosen, OPTION_AGAINST) ||
                                         option_given(chosen, OPTION_REQUIRE),
                        .seconds_each = self->flags.seconds_each,
                        .fewest_rounds = job == TASK_COMPARE ? fewest_rounds_for(miss_chance) : 3},
        .warm_up_seconds = self->flags.warm_up_seconds,
        .progress = {show_progress, self},
        .warn = warn,
        .find_differences_folder = find_differences_folder};
}

// A gate that could not fail is refused before it has taken any time.
static pt_status check_requirement(const suite *self, pt_error *err) {
    if (!option_given(self->chosen, OPTION_REQUIRE)) return PT_OK;
    bool has_rival = false;
    for (uint32_t i = 0; i < self->planned.group_count; i++) {
        const group *members = &self->planned.groups[i];
        for (uint32_t k = 0; k < members->variant_count; k++)
            has_rival |= members->contenders[k].baseline != k &&
                         requirement_covers(self->chosen, members->contenders[k].config.renderer);
    }
    if (!has_rival)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "--require has nothing to judge; give --against, or a second --variant of "
                         "the same --draw");
    const budget *limits = &self->setup.time_budget;
    if (!limits->rounds || limits->rounds >= limits->fewest_rounds) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "--require needs verdicts, and here those need --rounds %u or more",
                     limits->fewest_rounds);
}

pt_status suite_open(suite *opened, options *chosen, task job, pt_error *err) {
    const double started = seconds_now();
    *opened = (suite){.chosen = chosen, .meter = load_meter_start()};
    if (!chosen->operands.count && !array_push(&chosen->operands, "quick"))
        return fail_no_memory(err);
    pt_status status = benchmark_flags_apply(chosen, &opened->flags, err);
    if (!status)
        status =
            catalog_expand(chosen->operands.items, chosen->operands.count, &opened->scenes, err);
    if (!status) status = bench_context_open(&opened->machine, (pt_binding)chosen->binding, err);
    if (!status && option_given(chosen, OPTION_AGAINST)) status = open_other_build(opened, err);
    if (!status)
        status = plan_create(&chosen->axes, job, &opened->machine, &chosen->storage,
                             &opened->planned, err);
    if (status) return status;
    if ((size_t)opened->planned.contender_count * opened->scenes.count > MAX_ROWS)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "%u scenes x %u configurations is more than the limit of %d in a run",
                         opened->scenes.count, opened->planned.contender_count, MAX_ROWS);
    set_up_experiment(opened, job, started);
    status = check_requirement(opened, err);
    if (!status) status = find_pending(opened, err);
    const bool is_filtered = opened->flags.shown && opened->pending.count;
    return !status && is_filtered ? apply_filter(opened, err) : status;
}

void suite_close(suite *closed) {
    gbench_finish();
    build_pair_close(&closed->builds);
    scene_destroy(closed->loaded);
    result_folder_close(closed->folder);
    results_free(&closed->unsaved);
    array_free(&closed->pending);
    array_free(&closed->warnings);
    bench_context_close(&closed->machine);
    catalog_free(&closed->scenes);
}

// ---- Measuring ----

static pt_status load(suite *self, const catalog_entry *entry, pt_error *err) {
    const pt_scene_options sources = options_for_catalog(self->chosen);
    scene_destroy(self->loaded);
    self->loaded = NULL;
    pt_status status = console_progress(
        entry->name, "loading", (double)self->scenes_done / (double)self->pending.count, err);
    if (!status) status = catalog_load(entry, &sources, &self->loaded, err);
    return status ? status : experiment_admits(&self->setup, self->loaded, err);
}

// A bad file should stop the run before it has replaced any results or taken an hour. Going
// backwards leaves the first scene loaded.
static pt_status try_inputs(suite *self, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t i = self->pending.count; !status && i-- > 0;) {
        const catalog_entry *entry = &self->pending.items[i];
        if (i == 0 || entry->kind != CATALOG_GENERATOR || option_given(self->chosen, OPTION_PATH))
            status = load(self, entry, err);
    }
    return status;
}

static pt_status warn_of_conditions(suite *self, pt_error *err) {
    arena *storage = &self->chosen->storage;
    pt_status status = PT_OK;
#ifdef __OPTIMIZE__
    const bool is_debug_build = strstr(this_build.flags, "-fsanitize");
#else
    const bool is_debug_build = true;
#endif
    if (is_debug_build)
        status = warn(self, "this is a debug or sanitizer build; its times mean little", err);
    if (!status && self->machine.cpu_quota > 0)
        status = warn(self,
                      arena_format(storage, "a CPU quota of %g CPUs applies and may stall frames",
                                   self->machine.cpu_quota),
                      err);
    return status;
}

static pt_status open_folder(suite *self, pt_error *err) {
    if (self->setup.job == TASK_VERIFY && !option_given(self->chosen, OPTION_OUT)) return PT_OK;
    uint32_t most_threads = 1;
    for (uint32_t i = 0; i < self->planned.group_count; i++)
        if (self->planned.groups[i].threads > most_threads)
            most_threads = self->planned.groups[i].threads;
    pt_status status = bench_context_use_threads(&self->machine, most_threads, err);
    if (!status)
        status = open_destination(self->chosen, &self->scenes, &self->machine, &self->folder, err);
    if (status || !self->folder) return status;
    drop_finished(self, result_folder_results(self->folder));
    return self->setup.job == TASK_VERIFY ? PT_OK : warn_of_conditions(self, err);
}

static pt_status save(suite *self, const results *rows, const char *benchmark_json, pt_error *err) {
    if (!self->folder) return results_append(&self->unsaved, rows, err);
    pt_status status = PT_OK;
    if (benchmark_json) {
        const char *path = path_in_folder(self, RESULT_BENCHMARK_FILE);
        status = path ? benchmark_file_add(path, benchmark_json, err) : fail_no_memory(err);
        if (!status)
            status = thumbnail_save(result_folder_path(self->folder), self->loaded,
                                    self->machine.renderer, err);
    }
    return status ? status : result_folder_save_scene(self->folder, rows, err);
}

static pt_status measure_next(suite *self, pt_error *err) {
    const catalog_entry *entry = &self->pending.items[self->scenes_done];
    if (!isatty(STDERR_FILENO))
        console_tell("[%zu/%zu] %s", self->scenes_done + 1, self->pending.count, entry->name);
    pt_status status = self->loaded ? PT_OK : load(self, entry, err);
    for (uint32_t i = 0; !status && i < self->loaded->warning_count; i++)
        status = warn(
            self,
            arena_format(&self->chosen->storage, "%s: %s", entry->name, self->loaded->warnings[i]),
            err);
    if (status) return status;

    self->setup.time_budget.groups_left =
        (self->pending.count - self->scenes_done) * self->planned.group_count;
    results rows = {0};
    char *benchmark_json;
    status = experiment_measure(&self->setup, entry, self->loaded, &rows, &benchmark_json, err);
    const double noticeable_load = 0.15;
    if (!status && self->setup.job != TASK_VERIFY &&
        load_meter_read(&self->meter) > noticeable_load)
        status = warn(self, "the machine is loaded: other processes used its CPUs meanwhile", err);
    if (!status) status = save(self, &rows, benchmark_json, err);
    free(benchmark_json);
    results_free(&rows);
    scene_destroy(self->loaded);
    self->loaded = NULL;
    return status;
}

static pt_status finish_folder(suite *self, pt_error *err) {
    const bool has_times = results_count(suite_results(self), TABLE_SUMMARY) > 0;
    const char *page = path_in_folder(self, RESULT_REPORT_FILE);
    const char *report = path_in_folder(self, RESULT_BENCHMARK_FILE);
    pt_status status =
        page && report ? result_folder_finish(self->folder, err) : fail_no_memory(err);
    if (status || !has_times) return status;
    status = report_write_run(suite_results(self), page, err);
    return !status && self->flags.out_path ? file_copy(report, self->flags.out_path, err) : status;
}

// A scene may name further files, such as a mesh's materials, but none that ends in .json.
static bool may_hold_user_data(const char *path) {
    if (path_has_extension(path, ".json") || !file_write_loses_contents(path)) return false;
    json_t *earlier = json_load_file(path, 0, NULL);
    const bool is_earlier_copy = json_object_get(earlier, "benchmarks");
    json_decref(earlier);
    return !is_earlier_copy;
}

// It is written last. One that exists may be a pipe, and one in --out has no folder yet.
static pt_status try_benchmark_out(const suite *self, pt_error *err) {
    const char *path = self->flags.out_path, *folder = self->chosen->texts[OPTION_OUT];
    if (!path) return PT_OK;
    const bool is_own = folder && layout_reserves(folder, path);
    if (inputs_include(self->chosen, &self->scenes, path) ||
        (is_own && strcmp(path_base_name(path), RESULT_BENCHMARK_FILE) != 0))
        return fail_with(
            err, PT_BAD_ARGUMENT,
            "--benchmark_out: %s is an input or a result of this run; choose another name", path);
    if (!is_own && layout_check_output(path, err))
        return fail_at(err, PT_BAD_ARGUMENT, "--benchmark_out");
    if (may_hold_user_data(path))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "--benchmark_out: %s holds something else and would be replaced; choose "
                         "another name",
                         path);
    if (path_exists(path) || (folder && strncmp(path, folder, strlen(folder)) == 0)) return PT_OK;
    file_writer probe;
    const pt_status status = file_writer_open(&probe, path, err);
    if (!status) file_writer_abandon(&probe);
    return status;
}

pt_status suite_prepare(suite *self, pt_error *err) {
    pt_status status = option_given(self->chosen, OPTION_RESUME) ? PT_OK : try_inputs(self, err);
    if (!status) status = try_benchmark_out(self, err);
    console_clear_progress();
    return status ? status : open_folder(self, err);
}

pt_status suite_measure(suite *self, pt_error *err) {
    console_catch_interrupts();
    pt_status status = suite_prepare(self, err);
    if (!status && self->planned.skipped) console_tell("skipped: %s", self->planned.skipped);
    for (; !status && self->scenes_done < self->pending.count; self->scenes_done++)
        status = measure_next(self, err);
    console_clear_progress();
    if (!self->folder) return status;
    if (!status) return finish_folder(self, err);
    if (status == PT_BAD_ARGUMENT) return status;
    const pt_error cause = *err;
    return fail_with(err, status, "%s; finished scenes are saved: go on with --resume --out %s",
                     console_was_interrupted() ? "interrupted" : cause.message,
                     result_folder_path(self->folder));
}
