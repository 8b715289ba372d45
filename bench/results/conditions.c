#include "bench/results/conditions.h"

#include "bench/results/run.h"
#include "scenes/base/numbers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static int64_t count_of(const json_t *run, const char *option) {
    uint64_t value;
    return number_parse_whole(run_option_value(run, option), &value) && value <= UINT32_MAX
               ? (int64_t)value
               : NO_VALUE;
}

run_conditions conditions_of_run(const json_t *run) {
    const char *tile = run_option_value(run, "tile");
    const bool names_a_tile = strcasestr(tile, "x") || strcasestr(tile, "frame");
    run_conditions found = {.max_depth = count_of(run, "max-depth"),
                            .max_bounces = count_of(run, "max-bounces"),
                            .default_tile = *tile ? !names_a_tile : NO_VALUE};
    if (name_parse(&binding_names, run_option_value(run, "bind"), &found.bind, NULL))
        found.bind = NO_VALUE;
    return found;
}

static void add_limit(config_label *label, const char *separator, const char *name, int64_t value) {
    const size_t used = strlen(label->text);
    snprintf(label->text + used, sizeof label->text - used, "%s%s %" PRId64, separator, name,
             value);
}

config_label conditions_describe(const run_conditions *of, const char *separator) {
    config_label label = {0};
    if (condition_differs(of->bind, PT_BIND_CORES))
        snprintf(label.text, sizeof label.text, "%sbind %s", separator,
                 name_of(&binding_names, of->bind));
    if (condition_differs(of->max_depth, PT_DEFAULT_DEPTH))
        add_limit(&label, separator, "max-depth", of->max_depth);
    if (condition_differs(of->max_bounces, PT_DEFAULT_BOUNCES))
        add_limit(&label, separator, "max-bounces", of->max_bounces);
    return label;
}
