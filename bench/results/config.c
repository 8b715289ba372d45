#include "bench/results/config.h"

#include "scenes/base/failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const draws[] = {[PT_DRAW_CLIPPED] = "clipped", [PT_DRAW_WHOLE] = "whole"};
static const char *const shadings[] = {
    [PT_SHADING_NEAREST] = "nearest",
    [PT_SHADING_BILINEAR] = "bilinear",
    [PT_SHADING_FLAT] = "flat",
    [PT_SHADING_NONE] = "none",
};
static const char *const overlays[] = {
    [PT_OVERLAY_NONE] = "none",         [PT_OVERLAY_PORTALS] = "portals",
    [PT_OVERLAY_OVERDRAW] = "overdraw", [PT_OVERLAY_TILES] = "tiles",
    [PT_OVERLAY_THREADS] = "threads",   [PT_OVERLAY_REPAIRS] = "repairs",
};
static const char *const isas[] = {
    [PT_ISA_BEST] = "auto",     [PT_ISA_BASE] = "base", [PT_ISA_AVX2] = "avx2",
    [PT_ISA_AVX512] = "avx512", [PT_ISA_NEON] = "neon",
};
static const char *const bindings[] = {
    [PT_BIND_CORES] = "cores", [PT_BIND_HARDWARE_THREADS] = "threads", [PT_BIND_NONE] = "none"};
static const char *const verdicts[VERDICT_COUNT] = {
    [VERDICT_BASELINE] = "baseline", [VERDICT_FASTER] = "faster",   [VERDICT_SLOWER] = "slower",
    [VERDICT_SAME] = "same",         [VERDICT_UNCLEAR] = "unclear", [VERDICT_WRONG] = "wrong",
};

const name_list draw_names = {draws, sizeof draws / sizeof *draws};
const name_list shading_names = {shadings, sizeof shadings / sizeof *shadings};
const name_list overlay_names = {overlays, sizeof overlays / sizeof *overlays};
const name_list isa_names = {isas, sizeof isas / sizeof *isas};
const name_list binding_names = {bindings, sizeof bindings / sizeof *bindings};
const name_list verdict_names = {verdicts, VERDICT_COUNT};

__attribute__((format(printf, 2, 3))) static void add_part(config_label *label, const char *format,
                                                           ...) {
    char part[sizeof label->text / 3];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(part, sizeof part, format, arguments);
    va_end(arguments);
    size_t used = strlen(label->text);
    if (*part) snprintf(label->text + used, sizeof label->text - used, used ? ", %s" : "%s", part);
}

const char *name_of(const name_list *list, int value) {
    return value >= 0 && value < list->count ? list->names[value] : "";
}

pt_status name_parse(const name_list *list, const char *name, int *value, pt_error *err) {
    for (int i = 0; i < list->count; i++) {
        if (strcasecmp(name, list->names[i]) == 0) {
            *value = i;
            return PT_OK;
        }
    }
    config_label choices = {0};
    for (int i = 0; i < list->count; i++) add_part(&choices, "%s", list->names[i]);
    return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not one of %s", name, choices.text);
}

static int compare_numbers(int64_t a, int64_t b) { return (a > b) - (a < b); }

static int compare_sizes(pt_size a, pt_size b) {
    return a.width != b.width ? compare_numbers(a.width, b.width)
                              : compare_numbers(a.height, b.height);
}

int config_compare(const result_config *a, const result_config *b, unsigned parts) {
    int order = parts & CONFIG_SCENE ? strcmp(a->scene, b->scene) : 0;
    if (!order && parts & CONFIG_RENDERER) order = strcmp(a->renderer, b->renderer);
    if (!order && parts & CONFIG_DRAW) order = compare_numbers(a->draw, b->draw);
    if (!order && parts & CONFIG_SHADING) order = compare_numbers(a->shading, b->shading);
    if (!order && parts & CONFIG_ISA) order = compare_numbers(a->isa, b->isa);
    if (!order && parts & CONFIG_THREADS) order = compare_numbers(a->threads, b->threads);
    if (!order && parts & CONFIG_SIZE) order = compare_sizes(a->size, b->size);
    if (!order && parts & CONFIG_TILE) order = compare_sizes(a->tile, b->tile);
    if (!order && parts & CONFIG_CALL) order = compare_numbers(a->views, b->views);
    if (!order && parts & CONFIG_CALL) order = (a->with_depth > 0) - (b->with_depth > 0);
    return order;
}

config_label config_describe(const result_config *config, unsigned parts) {
    config_label label = {0};
    if (parts & CONFIG_SCENE) add_part(&label, "%s", config->scene);
    if (parts & CONFIG_RENDERER) add_part(&label, "%s", config->renderer);
    if (parts & CONFIG_DRAW) add_part(&label, "%s", name_of(&draw_names, config->draw));
    if (parts & CONFIG_SHADING) add_part(&label, "%s", name_of(&shading_names, config->shading));
    if (parts & CONFIG_ISA) add_part(&label, "%s", name_of(&isa_names, config->isa));
    if (parts & CONFIG_THREADS && config->threads)
        add_part(&label, "%u thread%s", config->threads, config->threads == 1 ? "" : "s");
    if (parts & CONFIG_SIZE) add_part(&label, "%ux%u", config->size.width, config->size.height);
    if (parts & CONFIG_TILE && config->tile.width)
        add_part(&label, "tile %ux%u", config->tile.width, config->tile.height);
    if (parts & CONFIG_CALL && config->views)
        add_part(&label, "%u view%s a call", config->views, config->views == 1 ? "" : "s");
    if (parts & CONFIG_CALL && config->with_depth > 0) add_part(&label, "with depth");
    return label;
}
