#include "bench/cli/slowest.h"

#include "bench/cli/console.h"
#include "bench/measure/statistics.h"
#include "scenes/base/failure.h"

#include <string.h>

// Rows come configuration by configuration, and in each round by round.
static pt_status find_slowest(const results *run, frame_row *slowest, pt_error *err) {
    const frame_row *rows = results_frames(run);
    for (size_t i = 0; i < results_count(run, TABLE_SUMMARY); i++) {
        const summary_row *summary = &results_summary(run)[i];
        const size_t count = (size_t)summary->rounds * summary->frames;
        if (count > results_count(run, TABLE_FRAMES) - (size_t)(rows - results_frames(run))) break;
        double *ms = calloc(summary->rounds, sizeof *ms);
        if (!ms) return fail_no_memory(err);
        for (size_t frame = 0; frame < summary->frames && summary->has_counters; frame++) {
            for (size_t round = 0; round < summary->rounds; round++)
                ms[round] = rows[round * summary->frames + frame].ms;
            const double median = median_of(ms, summary->rounds);
            if (median <= slowest->ms) continue;
            *slowest = rows[frame];
            slowest->ms = median;
        }
        free(ms);
        rows += count;
    }
    return PT_OK;
}

static void print_option(FILE *out, option_id id, const char *value) {
    (void)fprintf(out, " --%s", option_name(id));
    print_shell_word(out, value);
}

// Leaves out what `render` would choose by itself.
static void print_settings(FILE *out, const result_config *config, const options *chosen) {
    (void)fprintf(out, " --variant %.*s", (int)strcspn(config->renderer, "#"), config->renderer);
    if (config->draw != PT_DRAW_CLIPPED)
        print_option(out, OPTION_DRAW, name_of(&draw_names, config->draw));
    if (config->shading != PT_SHADING_NEAREST)
        print_option(out, OPTION_SHADING, name_of(&shading_names, config->shading));
    if (option_given(chosen, OPTION_SIZE))
        (void)fprintf(out, " --size %ux%u", config->size.width, config->size.height);
    if (option_given(chosen, OPTION_TILE))
        (void)fprintf(out, " --tile %ux%u", config->tile.width, config->tile.height);
    if (option_given(chosen, OPTION_THREADS)) (void)fprintf(out, " --threads %u", config->threads);
    if (option_given(chosen, OPTION_ISA))
        print_option(out, OPTION_ISA, name_of(&isa_names, config->isa));
    for (option_id id = OPTION_BIND; id <= OPTION_PALETTE; id++)
        if (id != OPTION_FILE && option_given(chosen, id)) print_option(out, id, chosen->texts[id]);
    for (size_t i = 0; i < chosen->files.count; i++)
        print_option(out, OPTION_FILE, chosen->files.items[i]);
}

pt_status print_slowest_frame(FILE *out, const results *run, const catalog *scenes,
                              const options *chosen, pt_error *err) {
    frame_row slowest = {0};
    const pt_status status = find_slowest(run, &slowest, err);
    if (status || !slowest.config) return status;
    const char *argument = slowest.config->scene;
    for (uint32_t i = 0; i < scenes->count; i++)
        if (strcmp(scenes->entries[i].name, slowest.config->scene) == 0)
            argument = scenes->entries[i].argument;

    (void)fprintf(out, "\nThe slowest frame took %.3f ms (its median). This draws it:\n",
                  slowest.ms);
    (void)fputs("portalbench render", out);
    const bool looks_like_option = *argument == '-';
    if (!looks_like_option) print_shell_word(out, argument);
    (void)fprintf(out, " --frame %u", slowest.frame);
    print_settings(out, slowest.config, chosen);
    (void)fputs(looks_like_option ? " -o slow.png --" : " -o slow.png", out);
    if (looks_like_option) print_shell_word(out, argument);
    (void)fputc('\n', out);
    return PT_OK;
}
