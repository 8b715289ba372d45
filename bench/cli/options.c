#include "bench/cli/options.h"

#include "bench/cli/console.h"
#include "bench/cli/values.h"
#include "bench/results/layout.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <popt.h>
#include <string.h>
#include <sys/stat.h>

typedef struct option_spec {
    const char *name;
    const char *value; // NULL for a switch.
    const char *help;
    const char *fallback;
} option_spec;

static const option_spec specs[OPTION_COUNT] = {
    [OPTION_VARIANT] = {"variant", "NAME", "traversal; `portalbench list` names them", "nested"},
    [OPTION_PEER] = {"peer", "NAME", "other renderers: llvmpipe, embree, floor", NULL},
    [OPTION_DRAW] = {"draw", "MODE", "clipped or whole", "clipped"},
    [OPTION_SHADING] = {"shading", "MODE", "none, flat, nearest or bilinear", "nearest"},
    [OPTION_SIZE] = {"size", "WxH", "of the frame", "1920x1080"},
    [OPTION_TILE] = {"tile", "WxH", "multiples of 16, or frame for a single tile", "auto"},
    [OPTION_THREADS] = {"threads", "N", "auto is the cores this process may use", "auto"},
    [OPTION_ISA] = {"isa", "NAME", "auto, avx512, avx2, neon or base", "auto"},
    [OPTION_VIEWS] = {"views", "N", "cameras in each library call; times are per view", NULL},
    [OPTION_WITH_DEPTH] = {"with-depth", NULL, "also write the depth plane", NULL},
    [OPTION_FRAME] = {"frame", "N", "of the path, from 0", "0"},
    [OPTION_CAMERA] = {"camera", "CAMERA", "x,y,z,yaw,pitch[,roll[,fov]] in degrees", NULL},
    [OPTION_FRAMES] = {"frames", "N", "that many, spread over the path, or all", "all"},
    [OPTION_OVERLAY] = {"overlay", "NAME", "portals, overdraw, repairs, tiles or threads", "none"},
    [OPTION_PLAN] = {"plan", NULL, "draw the cells from above, floor by floor", NULL},
    [OPTION_AGAINST] = {"against", "OTHER", "another portalbench, as the baseline", NULL},
    [OPTION_ROUNDS] = {"rounds", "N", "timed rounds; a warm-up comes first", NULL},
    [OPTION_BUDGET] = {"budget", "SECONDS", "time for the whole run, in place of --rounds", NULL},
    [OPTION_THRESHOLD] = {"threshold", "PERCENT", "the smallest difference that counts", "2"},
    [OPTION_SEED] = {"seed", "N", "shuffles the order of contenders", "1"},
    [OPTION_BIND] = {"bind", "PLACES", "cores, threads (hardware threads) or none", "cores"},
    [OPTION_MAX_DEPTH] = {"max-depth", "N", "portals in a line of sight", "4096"},
    [OPTION_MAX_BOUNCES] = {"max-bounces", "N", "mirrors and teleports in one", "8"},
    [OPTION_PATH] = {"path", "FILE.csv", "cameras in place of the scene's own", NULL},
    [OPTION_IWAD] = {"iwad", "FILE", "a PWAD's game data, if not Freedoom", NULL},
    [OPTION_FILE] = {"file", "FILE", "a further WAD, archive or folder; repeatable", NULL},
    [OPTION_PALETTE] = {"palette", "FILE", "Quake's palette.lmp", NULL},
    [OPTION_OUT] = {"out", "PATH", NULL, NULL},
    [OPTION_DEPTH] = {"depth", "FILE.pfm", "write each pixel's depth there", NULL},
    [OPTION_OVERWRITE] = {"overwrite", NULL, "replace the results in --out", NULL},
    [OPTION_RESUME] = {"resume", NULL, "go on with the run in --out", NULL},
    [OPTION_DRY_RUN] = {"dry-run", NULL, "list what would run", NULL},
    [OPTION_SHARD] = {"shard", "K/N", "part K of N of the scenes, from 1", NULL},
    [OPTION_REQUIRE] = {"require", "VERDICT", "exit with 1 unless not-slower, or faster", NULL},
    [OPTION_SCALING] = {"scaling", NULL, "estimate 8, 32 and 128 workers", NULL},
    [OPTION_CULLING] = {"culling", NULL, "time the visibility query on 1,000 boxes", NULL},
    [OPTION_RECORD] = {"record", "FILE.csv", "where recorded paths go", "path.csv"},
    [OPTION_NAMES] = {"names", NULL, "bare words, one a line, for scripts", NULL},
    [OPTION_HELP] = {"help", NULL, "show this", NULL},
};

const char *option_name(option_id id) { return specs[id].name; }

static const char *default_of(const command *verb, option_id id) {
    return verb->defaults[id] ? verb->defaults[id] : specs[id].fallback;
}

static bool takes_list(const command *verb, option_id id) {
    return verb->takes_lists && id <= OPTION_ISA;
}

static bool describe_option(options *chosen, option_id id, struct poptOption *entry) {
    const command *verb = chosen->verb;
    const option_spec *spec = &specs[id];
    *entry = (struct poptOption){.longName = spec->name,
                                 .argInfo = spec->value ? POPT_ARG_STRING : POPT_ARG_NONE,
                                 .val = (int)id + 1,
                                 .descrip = id == OPTION_OUT ? verb->out_help : spec->help,
                                 .argDescrip = spec->value};
    if (id == OPTION_OUT) entry->shortName = 'o';
    if (id == OPTION_HELP) entry->shortName = 'h';
    if (default_of(verb, id) && *default_of(verb, id))
        entry->descrip =
            arena_format(&chosen->storage, "%s (default %s)", spec->help, default_of(verb, id));
    if (!takes_list(verb, id)) return entry->descrip;
    entry->argDescrip = arena_format(&chosen->storage, "%s,...", spec->value);
    return entry->descrip && entry->argDescrip;
}

static void print_help(const command *verb, poptContext parser) {
    poptSetOtherOptionHelp(parser, verb->usage);
    poptPrintHelp(parser, stdout, 0);
    printf("\n%s\nExamples:\n%s", verb->details, verb->examples);
}

// A list that is given again grows; any other value is replaced.
static pt_status take_option(options *chosen, option_id id, const char *value, pt_error *err) {
    const char *earlier = takes_list(chosen->verb, id) ? chosen->texts[id] : NULL;
    chosen->given |= OPTION_BIT(id);
    if (!specs[id].value) return PT_OK;
    if (!value || !*value)
        return fail_with(err, PT_BAD_ARGUMENT, "--%s needs a value", specs[id].name);
    chosen->texts[id] =
        arena_format(&chosen->storage, "%s%s%s", earlier ? earlier : "", earlier ? "," : "", value);
    if (!chosen->texts[id] || (id == OPTION_FILE && !array_push(&chosen->files, chosen->texts[id])))
        return fail_no_memory(err);
    return PT_OK;
}

static pt_status read_arguments(options *chosen, poptContext parser, pt_error *err) {
    int found;
    while ((found = poptGetNextOpt(parser)) > 0) {
        char *value = poptGetOptArg(parser);
        const pt_status status = take_option(chosen, (option_id)(found - 1), value, err);
        free(value);
        if (status) return status;
    }
    if (found < -1)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: %s; see `portalbench %s --help`",
                         poptBadOption(parser, 0), poptStrerror(found), chosen->verb->name);
    for (const char *operand; (operand = poptGetArg(parser));) {
        const char *kept = arena_copy_text(&chosen->storage, operand);
        if (!kept || !array_push(&chosen->operands, kept)) return fail_no_memory(err);
    }
    return PT_OK;
}

// Sets Google Benchmark's flags aside, and gives the rest to popt.
static pt_status read_command_line(options *chosen, text_list *words, pt_error *err) {
    const command *verb = chosen->verb;
    const char *program = arena_format(&chosen->storage, "portalbench %s", verb->name);
    bool fits = program && array_push(words, program);
    for (const char *const *word = chosen->arguments; fits && *word; word++) {
        const bool is_flag = verb->takes_benchmark_flags && strncmp(*word, "--benchmark_", 12) == 0;
        text_list *list = is_flag ? &chosen->benchmark_flags : words;
        fits = array_push(list, *word);
    }
    struct poptOption table[OPTION_COUNT + 1] = {0}, *entry = table;
    for (option_id id = 0; fits && id < OPTION_COUNT; id++)
        if (command_takes(verb, id)) fits = describe_option(chosen, id, entry++);
    if (!fits || !array_push(words, NULL)) return fail_no_memory(err);

    poptContext parser =
        poptGetContext(NULL, (int)words->count - 1, words->items, table, POPT_CONTEXT_NO_EXEC);
    if (!parser) return fail_no_memory(err);
    const pt_status status = read_arguments(chosen, parser, err);
    if (!status && option_given(chosen, OPTION_HELP)) print_help(verb, parser);
    poptFreeContext(parser);
    return status;
}

static pt_status check_operands(const options *chosen, pt_error *err) {
    const command *verb = chosen->verb;
    if (chosen->operands.count < verb->fewest_operands)
        return fail_with(err, PT_BAD_ARGUMENT, "%s is missing; usage: portalbench %s %s",
                         verb->operand, verb->name, verb->usage);
    if (chosen->operands.count > verb->most_operands)
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is one too many; usage: portalbench %s %s",
                         chosen->operands.items[verb->most_operands], verb->name, verb->usage);
    if (verb->needs_out && !option_given(chosen, OPTION_OUT) && !option_given(chosen, OPTION_DEPTH))
        return fail_with(err, PT_BAD_ARGUMENT, "--out (-o) is missing; usage: portalbench %s %s",
                         verb->name, verb->usage);
    return PT_OK;
}

static pt_status check_combinations(const options *chosen, pt_error *err) {
    static const option_id rivals[][2] = {
        {OPTION_ROUNDS, OPTION_BUDGET},  {OPTION_OVERWRITE, OPTION_RESUME},
        {OPTION_FRAME, OPTION_FRAMES},   {OPTION_PLAN, OPTION_FRAMES},
        {OPTION_PLAN, OPTION_OVERLAY},   {OPTION_CAMERA, OPTION_FRAMES},
        {OPTION_PLAN, OPTION_DEPTH},     {OPTION_VIEWS, OPTION_PEER},
        {OPTION_WITH_DEPTH, OPTION_PEER}};
    for (size_t i = 0; i < sizeof rivals / sizeof *rivals; i++)
        if (option_given(chosen, rivals[i][0]) && option_given(chosen, rivals[i][1]))
            return fail_with(err, PT_BAD_ARGUMENT, "give --%s or --%s, not both",
                             specs[rivals[i][0]].name, specs[rivals[i][1]].name);
    if (option_given(chosen, OPTION_RESUME) && !option_given(chosen, OPTION_OUT))
        return fail_with(err, PT_BAD_ARGUMENT, "--resume needs --out with the run's folder");
    return PT_OK;
}

// As in `report DIR -o DIR/report.html`.
static bool renews_own_report(const options *chosen, const char *path) {
    for (size_t i = 0; i < chosen->operands.count; i++)
        if (layout_reserves(chosen->operands.items[i], path))
            return strcmp(path_base_name(path), RESULT_REPORT_FILE) == 0;
    return false;
}

// A slip such as `render house.json -o house.json` must not cost the file. A pipe, a device or an
// empty file has nothing to lose, so it may have any name.
static pt_status check_file_name(const options *chosen, option_id id, const char *extension,
                                 pt_error *err) {
    const char *path = chosen->texts[id];
    if (!path || !extension) return PT_OK;
    if (!renews_own_report(chosen, path) && layout_check_output(path, err)) return PT_BAD_ARGUMENT;
    if (path_has_extension(path, extension)) return PT_OK;
    struct stat facts;
    if (stat(path, &facts) == 0 && !S_ISDIR(facts.st_mode) && facts.st_size == 0) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "--%s: %s writes a %s file, and \"%s\" is not one",
                     specs[id].name, chosen->verb->name, extension, path);
}

static bool any_draws_clipped(const axis *variants) {
    for (uint32_t i = 0; i < variants->count; i++)
        if (variants->values[i].variant->draws_clipped) return true;
    return false;
}

static pt_status interpret(options *chosen, pt_error *err) {
    chosen->axes.with_depth = option_given(chosen, OPTION_WITH_DEPTH);
    // The default threshold of variants would call a slowdown of 2% no difference half the time.
    static const char *const against_defaults[OPTION_COUNT] = {
        [OPTION_VARIANT] = "nested", [OPTION_DRAW] = "clipped", [OPTION_THRESHOLD] = "1"};
    for (option_id id = 0; id < OPTION_COUNT; id++) {
        const char **text = &chosen->texts[id];
        if (!*text && option_given(chosen, OPTION_AGAINST)) *text = against_defaults[id];
        if (!*text) *text = default_of(chosen->verb, id);
        if (id == OPTION_DRAW && !option_given(chosen, id) &&
            !any_draws_clipped(&chosen->axes.variants))
            *text = name_of(&draw_names, PT_DRAW_WHOLE);
        if (!*text || !**text) continue;
        const pt_status status = interpret_value(chosen, id, takes_list(chosen->verb, id), err);
        if (status) return fail_at(err, status, "--%s", specs[id].name);
    }
    return PT_OK;
}

pt_status options_parse(const command *verb, const char *const *arguments, options *out,
                        pt_error *err) {
    *out = (options){.verb = verb, .arguments = arguments};
    text_list words = {0};
    pt_status status = read_command_line(out, &words, err);
    array_free(&words);
    if (status || option_given(out, OPTION_HELP)) return status;
    status = interpret(out, err);
    if (!status) status = check_combinations(out, err);
    if (!status) status = check_operands(out, err);
    if (!status) status = check_file_name(out, OPTION_OUT, verb->out_extension, err);
    return status ? status : check_file_name(out, OPTION_DEPTH, ".pfm", err);
}

void options_free(options *freed) {
    array_free(&freed->operands);
    array_free(&freed->files);
    array_free(&freed->benchmark_flags);
    arena_free(&freed->storage);
}

static void show_loading(void *context, const char *name, const char *activity, double done) {
    (void)context;
    if (done < 1)
        (void)console_progress(name, activity, done, NULL); // The caller sees an interrupt later.
    else
        console_clear_progress();
}

pt_scene_options options_for_catalog(const options *chosen) {
    return (pt_scene_options){.path = chosen->texts[OPTION_PATH],
                              .iwad = chosen->texts[OPTION_IWAD],
                              .files = chosen->files.items,
                              .file_count = (uint32_t)chosen->files.count,
                              .progress.report = show_loading,
                              .palette = chosen->texts[OPTION_PALETTE]};
}

pt_settings options_for_frame(const options *chosen) {
    const matrix *axes = &chosen->axes;
    return (pt_settings){.variant = axes->variants.values[0].variant,
                         .draw = (pt_draw)axes->draws.values[0].choice,
                         .shading = (pt_shading)axes->shadings.values[0].choice,
                         .isa = (pt_isa)axes->isas.values[0].choice,
                         .tile = axes->tiles.values[0].size,
                         .overlay = (pt_overlay)chosen->overlay,
                         .limits = &chosen->limits};
}
