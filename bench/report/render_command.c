#include "bench/report/render_command.h"

#include "bench/results/overall.h"
#include "bench/results/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// A blank and then the word, quoted if a shell needs that.
static void write_word(FILE *out, const char *word) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+.,:/=@%";
    if (*word && *word != '=' && !word[strspn(word, plain)]) {
        fprintf(out, " %s", word);
        return;
    }
    fputs(" '", out);
    for (; *word; word++) fprintf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputc('\'', out);
}

// The first release did not list the names, but a file's argument ends with its name.
static const char *scene_argument(const json_t *run, const char *name) {
    for (size_t i = 0; *run_word(run, "scenes", i); i++) {
        const char *argument = run_word(run, "scenes", i), *slash = strrchr(argument, '/');
        const char *listed = run_word(run, "scene_names", i);
        if (strcmp(*listed || !slash ? listed : slash + 1, name) == 0) return argument;
    }
    return name;
}

static bool names_option(const char *word, const char *name) {
    const size_t length = strlen(name);
    return !strncmp(word, "--", 2) && !strncmp(word + 2, name, length) &&
           strchr("=", word[2 + length]);
}

static bool was_typed(const json_t *run, const char *name) {
    for (size_t i = 0; *run_word(run, "command", i); i++)
        if (names_option(run_word(run, "command", i), name)) return true;
    return false;
}

// Leaves out what `render` would choose by itself.
static void write_settings(FILE *out, const json_t *run, const result_config *config) {
    fputs(" --variant", out);
    char variant[128];
    snprintf(variant, sizeof variant, "%.*s", (int)strcspn(config->renderer, "#"),
             config->renderer);
    write_word(out, variant);
    if (config->draw != PT_DRAW_CLIPPED)
        fprintf(out, " --draw %s", name_of(&draw_names, config->draw));
    if (config->shading != PT_SHADING_NEAREST)
        fprintf(out, " --shading %s", name_of(&shading_names, config->shading));
    if (!run || was_typed(run, "size"))
        fprintf(out, " --size %ux%u", config->size.width, config->size.height);
    if (strcmp(run_option_value(run, "tile"), "frame") == 0)
        fputs(" --tile frame", out);
    else if (was_typed(run, "tile"))
        fprintf(out, " --tile %ux%u", config->tile.width, config->tile.height);
    if (was_typed(run, "threads")) fprintf(out, " --threads %u", config->threads);
    if (was_typed(run, "isa")) fprintf(out, " --isa %s", name_of(&isa_names, config->isa));

    static const char *const passed_on[] = {"bind", "max-depth", "max-bounces", "path",
                                            "iwad", "file",      "palette"};
    for (size_t k = 0; k < sizeof passed_on / sizeof *passed_on; k++) {
        for (size_t i = 0; was_typed(run, passed_on[k]) && *run_word(run, "options", i); i++)
            if (names_option(run_word(run, "options", i), passed_on[k]))
                write_word(out, run_word(run, "options", i));
    }
}

bool row_has_render_command(const summary_row *row) {
    return row->slowest_ms > 0 && !config_is_peer(row->config) &&
           !renderer_is_of_other_build(row->config->renderer);
}

char *render_command(const results *run, const summary_row *row) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out) return NULL;
    const char *argument = scene_argument(run->run, row->config->scene);
    const bool looks_like_option = *argument == '-';
    fputs("portalbench render", out);
    if (!looks_like_option) write_word(out, argument);
    fprintf(out, " --frame %" PRId64, row->slowest_frame);
    write_settings(out, run->run, row->config);
    fputs(looks_like_option ? " -o slow.png --" : " -o slow.png", out);
    if (looks_like_option) write_word(out, argument);
    if (fclose(out) == 0) return text;
    free(text);
    return NULL;
}
