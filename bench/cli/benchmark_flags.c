#include "bench/cli/benchmark_flags.h"

#include "bench/cli/values.h"
#include "bench/measure/budget.h"
#include "bench/measure/gbench.h"
#include "scenes/base/failure.h"

#include <string.h>

// What follows "--benchmark_NAME=", or NULL if this is another flag.
static const char *value_of(const char *flag, const char *name) {
    const char *rest = flag + strlen("--benchmark_");
    if (strncmp(rest, name, strlen(name)) != 0) return NULL;
    rest += strlen(name);
    return *rest == '=' ? rest + 1 : *rest ? NULL : rest;
}

static pt_status read_min_time(options *chosen, const char *value, benchmark_flags *out,
                               pt_error *err) {
    if (option_given(chosen, OPTION_ROUNDS) || option_given(chosen, OPTION_BUDGET))
        return fail_with(err, PT_BAD_ARGUMENT, "cannot be combined with --rounds or --budget");
    const char *mark = strchr(value, 'x');
    if (!mark || mark[1]) return parse_seconds(value, &out->seconds_each, err);
    const char *count = arena_format(&chosen->storage, "%.*s", (int)(mark - value), value);
    return count ? parse_count(count, 1, MAX_ROUNDS, &out->rounds, err) : fail_no_memory(err);
}

// As Google Benchmark reads a switch.
static bool is_on(const char *value) {
    const char *const offs[] = {"0", "f", "n", "false", "no", "off"};
    for (size_t i = 0; i < sizeof offs / sizeof *offs; i++)
        if (strcasecmp(value, offs[i]) == 0) return false;
    return true;
}

static pt_status read_flag(options *chosen, const char *flag, benchmark_flags *out,
                           text_list *passed_on, pt_error *err) {
    const char *value;
    if ((value = value_of(flag, "min_time"))) return read_min_time(chosen, value, out, err);
    if ((value = value_of(flag, "min_warmup_time")))
        return strcmp(value, "0") == 0 ? PT_OK : parse_seconds(value, &out->warm_up_seconds, err);
    if ((value = value_of(flag, "out"))) {
        out->out_path = value;
        return *value ? PT_OK : fail_with(err, PT_BAD_ARGUMENT, "needs \"=FILE\"");
    }
    if ((value = value_of(flag, "out_format")) && strcmp(value, "json") != 0)
        return fail_with(err, PT_BAD_ARGUMENT, "only json is written; summary.csv is the CSV");
    if ((value = value_of(flag, "list_tests"))) out->only_lists = is_on(value);
    // The library would also keep the repetitions from the reporter that writes benchmark.json.
    if ((value = value_of(flag, "display_aggregates_only"))) {
        out->shows_only_aggregates = is_on(value);
        return PT_OK;
    }
    if ((value = value_of(flag, "format"))) out->owns_stdout = strcmp(value, "console") != 0;
    return array_push(passed_on, flag) ? PT_OK : fail_no_memory(err);
}

pt_status benchmark_flags_apply(options *chosen, benchmark_flags *out, pt_error *err) {
    // Its flags can also come from the environment, where they must not change a run unseen.
    static const char *const defaults[] = {"--benchmark_filter=.",
                                           "--benchmark_repetitions=1",
                                           "--benchmark_list_tests=false",
                                           "--benchmark_out=",
                                           "--benchmark_min_warmup_time=0",
                                           "--benchmark_enable_random_interleaving=false",
                                           "--benchmark_display_aggregates_only=false",
                                           "--benchmark_report_aggregates_only=false"};
    *out = (benchmark_flags){.shown = chosen->benchmark_flags.count > 0};
    text_list passed_on = {0};
    pt_status status = PT_OK;
    for (size_t i = 0; !status && i < sizeof defaults / sizeof *defaults; i++)
        if (!array_push(&passed_on, defaults[i])) status = fail_no_memory(err);
    for (size_t i = 0; !status && i < chosen->benchmark_flags.count; i++) {
        const char *flag = chosen->benchmark_flags.items[i];
        status = read_flag(chosen, flag, out, &passed_on, err);
        if (status) fail_at(err, status, "%s", flag);
    }
    gbench_display display = out->shown ? GBENCH_DISPLAY_ALL : GBENCH_DISPLAY_NOTHING;
    if (out->shows_only_aggregates) display = GBENCH_DISPLAY_AGGREGATES;
    if (!status) status = gbench_start(passed_on.items, passed_on.count, display, err);
    array_free(&passed_on);
    return status;
}
