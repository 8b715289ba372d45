#include "bench/results/merge.h"

#include "bench/results/integrity.h"
#include "bench/results/json_file.h"
#include "scenes/base/failure.h"

#include <stdlib.h>
#include <string.h>

static int compare_shards(const void *left, const void *right) {
    const uint32_t a = run_shard_of(((const results *)left)->run).number;
    const uint32_t b = run_shard_of(((const results *)right)->run).number;
    return (a > b) - (a < b);
}

static pt_status read_shard(const char *path, const char *out_path, results *out, pt_error *err) {
    if (paths_are_one_file(path, out_path))
        return fail_with(err, PT_BAD_ARGUMENT, "%s is one of the shards; merge into another folder",
                         out_path);
    // The merged run gets overall rows of its own.
    const unsigned tables = ALL_TABLES & ~(1U << TABLE_OVERALL);
    const pt_status status = results_read_complete(path, tables, out, err);
    if (status) return status;
    if (out->run) return integrity_check(out, tables, tables, err);
    return fail_with(err, PT_BAD_ARGUMENT, "%s: not a result folder", path);
}

static pt_status check_one_run(const results *first, const results *other, pt_error *err) {
    const uint32_t count = run_shard_of(first->run).count;
    const uint32_t other_count = run_shard_of(other->run).count;
    if (count != other_count) {
        fail_with(err, PT_BAD_ARGUMENT, "one is among %u shards and the other among %u", count,
                  other_count);
    } else if (!runs_differ(first->run, other->run, err)) {
        const char *changed = runs_changed_input(first->run, other->run, "hash");
        const char *user = runs_changed_input(first->run, other->run, "loaded");
        if (!changed && !user) return PT_OK;
        fail_with(err, PT_BAD_ARGUMENT, "%s%s changed between them",
                  changed ? "" : "a texture or another file used by ", changed ? changed : user);
    }
    return fail_at(err, PT_BAD_ARGUMENT, "%s and %s are not of one run", first->folder,
                   other->folder);
}

// The shards are sorted by number.
static pt_status check_shards(const results *shards, size_t count, pt_error *err) {
    const uint32_t expected = run_shard_of(shards[0].run).count;
    for (size_t i = 1; i < count; i++) {
        if (check_one_run(&shards[0], &shards[i], err)) return PT_BAD_ARGUMENT;
        if (compare_shards(&shards[i - 1], &shards[i]) == 0)
            return fail_with(err, PT_BAD_ARGUMENT, "shard %u/%u is given twice: %s and %s",
                             run_shard_of(shards[i].run).number, expected, shards[i - 1].folder,
                             shards[i].folder);
    }
    size_t present = 0;
    while (present < count && run_shard_of(shards[present].run).number == present + 1) present++;
    if (present == expected) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "shard %zu/%u is missing (%zu of %u given)", present + 1,
                     expected, count, expected);
}

// The run takes the id and date of the shard that began first, so merging again gives the same.
static json_t *describe_merged_run(const results *shards, size_t count) {
    const json_t *earliest = shards[0].run;
    for (size_t i = 1; i < count; i++) {
        if (strcmp(run_text(shards[i].run, "run_id"), run_text(earliest, "run_id")) < 0)
            earliest = shards[i].run;
    }
    json_t *run = json_deep_copy(earliest), *parts = json_array();
    bool failed = json_object_set_new(run, "shard", json_integer(1)) ||
                  json_object_set_new(run, "shard_count", json_integer(1)) ||
                  json_object_set(run, "merged_from", parts);
    for (size_t i = 0; !failed && i < count; i++) {
        json_t *part = json_object();
        static const char *const own[] = {"shard", "run_id", "date",     "command", "machine",
                                          "cpu",   "system", "topology", "binding", "cpu_quota"};
        for (size_t k = 0; k < sizeof own / sizeof *own; k++)
            json_object_set(part, own[k], json_object_get(shards[i].run, own[k]));
        failed = json_array_append_new(parts, part) || !run_add_warnings_of(run, shards[i].run);
        if (!failed && strcmp(run_text(shards[i].run, "machine"), run_text(run, "machine")) != 0)
            failed = !run_add_warning(run, "the shards ran on different machines, so times of "
                                           "different scenes cannot be compared");
    }
    json_decref(parts);
    if (!failed) return run;
    json_decref(run);
    return NULL;
}

// Google Benchmark's tools get the first shard's context and the benchmarks of all.
static pt_status join_benchmarks(const results *shards, size_t count, json_t **joined,
                                 pt_error *err) {
    path_text missing = {0};
    for (size_t i = 0; i < count; i++) {
        const path_text path = path_join(shards[i].folder, RESULT_BENCHMARK_FILE);
        if (!path_exists(path.text)) {
            if (results_count(&shards[i], TABLE_SUMMARY)) missing = path;
            continue;
        }
        json_t *part;
        const pt_status status = json_file_read(path.text, &part, err);
        if (status) return status;
        if (!*joined) {
            *joined = part;
            continue;
        }
        const int failed = json_array_extend(json_object_get(*joined, "benchmarks"),
                                             json_object_get(part, "benchmarks"));
        json_decref(part);
        if (failed) return fail_with(err, PT_BAD_ARGUMENT, "%s: no list of benchmarks", path.text);
    }
    // The others' benchmarks would pass for those of the whole run.
    if (*joined && *missing.text)
        return fail_with(err, PT_BAD_ARGUMENT, "%s is missing", missing.text);
    return PT_OK;
}

static pt_status write_merged(const results *shards, size_t count, const char *out_path,
                              folder_mode mode, result_folder **out, pt_error *err) {
    json_t *benchmarks = NULL, *run = describe_merged_run(shards, count);
    pt_status status = join_benchmarks(shards, count, &benchmarks, err);
    if (!status) status = result_folder_open_for(out_path, mode, run, out, err);
    for (size_t i = 0; !status && i < count; i++) {
        status = result_folder_save_scene(*out, &shards[i], err);
        if (!status) status = layout_copy_pictures(&shards[i], out_path, err);
    }
    if (!status && benchmarks)
        status = json_file_write(path_join(out_path, RESULT_BENCHMARK_FILE).text, benchmarks, err);
    if (!status) status = result_folder_finish(*out, err);
    json_decref(benchmarks);
    json_decref(run);
    return status;
}

pt_status results_merge(const char *const *shard_paths, size_t shard_count, const char *out_path,
                        folder_mode mode, result_folder **out, pt_error *err) {
    *out = NULL;
    if (!shard_count) return fail_with(err, PT_BAD_ARGUMENT, "no shards to merge");
    results *shards = calloc(shard_count, sizeof *shards);
    if (!shards) return fail_no_memory(err);
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < shard_count; i++)
        status = read_shard(shard_paths[i], out_path, &shards[i], err);
    if (!status) {
        qsort(shards, shard_count, sizeof *shards, compare_shards);
        status = check_shards(shards, shard_count, err);
    }
    if (!status) status = write_merged(shards, shard_count, out_path, mode, out, err);
    for (size_t i = 0; i < shard_count; i++) results_free(&shards[i]);
    free(shards);
    return status;
}
