#include "bench/results/run.h"

#include "bench/results/build_info.h"
#include "bench/results/json_file.h"
#include "bench/results/machine.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"
#include "scenes/base/random.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define FORMAT_KEY "format_version"

static json_t *describe_date(const struct tm *utc) {
    char text[32];
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", utc);
    return json_string(text);
}

// Ids sort by time, and their last part tells apart runs that start in the same second.
static json_t *describe_id(const struct tm *utc, long nanoseconds) {
    char text[32];
    strftime(text, sizeof text, "%Y%m%d-%H%M%S", utc);
    const uint64_t noise = random_mix((uint64_t)nanoseconds << 32 | (uint64_t)getpid());
    return json_sprintf("%s-%06x", text, (unsigned)(noise >> 40));
}

static json_t *describe_command(const run_request *request) {
    json_t *words = json_pack("[s, s]", "portalbench", request->command);
    for (const char *const *word = request->arguments; word && *word; word++) {
        if (json_array_append_new(words, json_from_text(*word))) {
            json_decref(words);
            return NULL;
        }
    }
    return words;
}

// As words of a command line, which keeps their order and allows repeats.
static json_t *describe_options(const run_request *request) {
    json_t *words = json_array();
    for (size_t i = 0; i < request->option_count; i++) {
        const run_option *option = &request->options[i];
        json_t *value = json_from_text(option->value ? option->value : "");
        json_t *word = value ? json_sprintf("--%s%s%s", option->name, option->value ? "=" : "",
                                            json_string_value(value))
                             : NULL;
        json_decref(value);
        if (json_array_append_new(words, word)) {
            json_decref(words);
            return NULL;
        }
    }
    return words;
}

json_t *run_describe(const run_request *request) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    struct tm utc;
    gmtime_r(&now.tv_sec, &utc);
    const bool whole = request->shard_count == 0;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {FORMAT_KEY, json_integer(RESULTS_FORMAT)},
        {"complete", json_false()},
        {"run_id", describe_id(&utc, now.tv_nsec)},
        {"date", describe_date(&utc)},
        {"command", describe_command(request)},
        {"scenes", json_from_texts(request->scenes, request->scene_count)},
        {"scene_names",
         json_from_texts(request->scene_names ? request->scene_names : request->scenes,
                         request->scene_count)},
        {"inputs", request->inputs ? json_incref(request->inputs) : json_array()},
        {"options", describe_options(request)},
        {"shard", json_integer(whole ? 1 : request->shard)},
        {"shard_count", json_integer(whole ? 1 : request->shard_count)},
        {"version", json_from_text(this_build.version)},
        {"commit", json_from_text(this_build.commit)},
        {"compiler", json_from_text(this_build.compiler)},
        {"build_type", json_from_text(this_build.type)},
        {"flags", json_from_text(this_build.flags)},
        {"machine", machine_name(&request->topology)},
        {"cpu", machine_cpu()},
        {"system", machine_system()},
        {"topology", machine_topology(&request->topology)},
        {"binding", machine_binding(&request->topology)},
        {"cpu_quota", request->cpu_quota > 0 ? json_real(request->cpu_quota) : json_null()},
        {"warnings", json_from_texts(request->warnings, request->warning_count)},
    };
    json_t *run = json_object();
    bool failed = false;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        failed |= json_object_set_new(run, members[i].key, members[i].value) != 0;
    if (request->other_build) failed |= json_object_set(run, "against", request->other_build) != 0;
    if (!failed) return run;
    json_decref(run);
    return NULL;
}

static const char *text_or_nothing(const json_t *string) {
    return json_is_string(string) ? json_string_value(string) : "";
}

const char *run_text(const json_t *run, const char *key) {
    return text_or_nothing(json_object_get(run, key));
}

const char *run_word(const json_t *run, const char *key, size_t index) {
    return text_or_nothing(json_array_get(json_object_get(run, key), index));
}

bool run_is_complete(const json_t *run) { return json_is_true(json_object_get(run, "complete")); }

const char *run_option_value(const json_t *run, const char *name) {
    const json_t *options = json_object_get(run, "options");
    const size_t length = strlen(name);
    for (size_t i = 0; i < json_array_size(options); i++) {
        const char *word = text_or_nothing(json_array_get(options, i));
        word += strspn(word, "-");
        if (strncmp(word, name, length) == 0 && word[length] == '=') return word + length + 1;
    }
    return "";
}

run_shard run_shard_of(const json_t *run) {
    const json_int_t number = json_integer_value(json_object_get(run, "shard"));
    const json_int_t count = json_integer_value(json_object_get(run, "shard_count"));
    if (number < 1 || number > count || count > UINT32_MAX) return (run_shard){1, 1};
    return (run_shard){(uint32_t)number, (uint32_t)count};
}

bool run_add_warning(json_t *run, const char *warning) {
    json_t *warnings = json_object_get(run, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (strcmp(text_or_nothing(json_array_get(warnings, i)), warning) == 0) return true;
    return json_array_append_new(warnings, json_from_text(warning)) == 0;
}

bool run_add_warnings_of(json_t *run, const json_t *other) {
    for (size_t i = 0; *run_word(other, "warnings", i); i++)
        if (!run_add_warning(run, run_word(other, "warnings", i))) return false;
    return true;
}

static bool texts_differ(const char *what, const char *a, const char *b, pt_error *difference) {
    if (strcmp(a, b) == 0) return false;
    fail_with(difference, PT_BAD_ARGUMENT, "the %s differ (%s against %s)", what,
              *a ? a : "nothing", *b ? b : "nothing");
    return true;
}

static bool lists_differ(const char *key, const json_t *a, const json_t *b, pt_error *difference) {
    for (size_t i = 0; *run_word(a, key, i) || *run_word(b, key, i); i++)
        if (texts_differ(key, run_word(a, key, i), run_word(b, key, i), difference)) return true;
    return false;
}

static const char *const builds[][2] = {
    {"version", "versions"},       {"commit", "commits"},       {"compiler", "compilers"},
    {"build_type", "build types"}, {"flags", "compiler flags"},
};

bool requests_differ(const json_t *a, const json_t *b, pt_error *difference) {
    return texts_differ("commands", run_word(a, "command", 1), run_word(b, "command", 1),
                        difference) ||
           lists_differ("scenes", a, b, difference) || lists_differ("options", a, b, difference);
}

bool run_predates_file_list(const json_t *run) { return !json_object_get(run, "files"); }

bool run_change_build(json_t *run, const json_t *newer) {
    pt_error ignored;
    if (!runs_differ(run, newer, &ignored)) return true;
    char warning[256];
    (void)snprintf(warning, sizeof warning,
                   "commit %.40s began this run and %.40s finished it; each row names its commit",
                   run_text(run, "commit"), run_text(newer, "commit"));
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++)
        if (json_object_set(run, builds[i][0], json_object_get(newer, builds[i][0]))) return false;
    return run_add_warning(run, warning);
}

bool runs_differ(const json_t *a, const json_t *b, pt_error *difference) {
    if (requests_differ(a, b, difference)) return true;
    for (size_t i = 0; i < sizeof builds / sizeof *builds; i++) {
        const char *key = builds[i][0];
        if (texts_differ(builds[i][1], run_text(a, key), run_text(b, key), difference)) return true;
        if (texts_differ("builds of --against", run_text(json_object_get(a, "against"), key),
                         run_text(json_object_get(b, "against"), key), difference))
            return true;
    }
    return false;
}

// Runs of the same scenes and options list their files in the same order.
const char *runs_changed_input(const json_t *a, const json_t *b, const char *hash_key) {
    const json_t *ours = json_object_get(a, "inputs"), *theirs = json_object_get(b, "inputs");
    for (size_t i = 0; i < json_array_size(ours); i++) {
        const json_t *file = json_array_get(ours, i), *other = json_array_get(theirs, i);
        if (!strcmp(run_text(file, "file"), run_text(other, "file")) &&
            strcmp(run_text(file, hash_key), run_text(other, hash_key)) != 0)
            return run_text(file, "file");
    }
    return NULL;
}

static pt_status check_format(const json_t *run, pt_error *err) {
    const json_int_t format = json_integer_value(json_object_get(run, FORMAT_KEY));
    if (format > RESULTS_FORMAT)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "format %" JSON_INTEGER_FORMAT " needs a newer portalbench; this one "
                         "reads format %d",
                         format, RESULTS_FORMAT);
    if (format < 1 || !json_is_boolean(json_object_get(run, "complete")) ||
        !json_is_array(json_object_get(run, "warnings")) || !*run_text(run, "run_id"))
        return fail_with(err, PT_BAD_ARGUMENT,
                         "not a portalbench run: it needs \"" FORMAT_KEY
                         "\", \"complete\", \"run_id\" and \"warnings\"");
    return PT_OK;
}

pt_status run_read(const char *path, json_t **out, pt_error *err) {
    pt_status status = json_file_read(path, out, err);
    if (status) return status;
    status = check_format(*out, err);
    if (!status) return PT_OK;
    json_decref(*out);
    *out = NULL;
    return fail_at(err, status, "%s", path);
}
