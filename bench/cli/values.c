#include "bench/cli/values.h"

#include "bench/measure/budget.h"
#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/builder/builder.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

static const char *const requirements[] = {
    [REQUIRE_NOT_SLOWER] = "not-slower", [REQUIRE_FASTER] = "faster"};

const name_list requirement_names = {requirements, sizeof requirements / sizeof *requirements};

enum { MAX_FIELD = 64 };

// Cuts the next field off `*rest`, which becomes NULL after the last. Blanks around it are dropped,
// and one that is too long to be valid ends in "...".
static void next_field(const char **rest, const char *separators, char field[MAX_FIELD]) {
    const char *start = *rest + strspn(*rest, " ");
    size_t length = strcspn(start, separators);
    *rest = start[length] ? start + length + 1 : NULL;
    while (length && start[length - 1] == ' ') length--;
    const size_t room = MAX_FIELD - sizeof "...";
    (void)snprintf(field, MAX_FIELD, "%.*s%s", (int)(length < room ? length : room), start,
                   length > room ? "..." : "");
}

static bool is_word(const char *text, const char *word) { return strcasecmp(text, word) == 0; }

pt_status parse_count(const char *text, uint32_t min, uint32_t max, uint32_t *out, pt_error *err) {
    uint64_t value;
    if (!number_parse_whole(text, &value) || value < min || value > max)
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a whole number from %u to %u", text,
                         min, max);
    *out = (uint32_t)value;
    return PT_OK;
}

// Two whole numbers from 1 up to those of `max`.
static bool parse_pair(const char *text, const char *separators, pt_size max, pt_size *out) {
    char first[MAX_FIELD];
    next_field(&text, separators, first);
    return text && !parse_count(first, 1, max.width, &out->width, NULL) &&
           !parse_count(text + strspn(text, " "), 1, max.height, &out->height, NULL);
}

static bool parse_with_unit(const char *text, const char *unit, double *out) {
    char number[MAX_FIELD];
    next_field(&text, unit, number);
    return (!text || !*text) && number_parse(number, out);
}

pt_status parse_seconds(const char *text, double *out, pt_error *err) {
    if (parse_with_unit(text, "s", out) && *out > 0) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a number of seconds above 0", text);
}

static pt_status parse_percent(const char *text, double *out, pt_error *err) {
    if (parse_with_unit(text, "%", out) && *out >= 0) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a percentage such as 2 or 0.5", text);
}

static pt_status parse_camera(const char *text, pt_camera *out, pt_error *err) {
    enum { REQUIRED = 5, ALL = 7 };
    double numbers[ALL] = {[ALL - 1] = 90};
    const char *rest = text;
    int count = 0;
    for (char field[MAX_FIELD]; rest && count < ALL; count++) {
        next_field(&rest, ",", field);
        if (!number_parse(field, &numbers[count]))
            return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a number", field);
    }
    if (rest || count < REQUIRED)
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not x,y,z,yaw,pitch[,roll[,fov]]", text);
    *out = (pt_camera){
        {numbers[0], numbers[1], numbers[2]}, numbers[3], numbers[4], numbers[5], numbers[6]};
    if (out->fov > 0 && out->fov < 180) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "fov is %g; expected above 0 and under 180", out->fov);
}

static pt_status parse_shard(const char *text, options *chosen, pt_error *err) {
    pt_size pair = {0};
    if (!parse_pair(text, "/", (pt_size){CATALOG_MAX_SCENES, CATALOG_MAX_SCENES}, &pair) ||
        pair.width > pair.height)
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not K/N with 1 <= K <= N <= %d", text,
                         CATALOG_MAX_SCENES);
    chosen->shard = pair.width;
    chosen->shard_count = pair.height;
    return PT_OK;
}

// ---- Values on the axes of a matrix ----

typedef pt_status value_parser(const char *text, axis_value *out, pt_error *err);

static pt_status parse_variant(const char *text, axis_value *out, pt_error *err) {
    const char *names[MAX_AXIS_VALUES];
    name_list known = {names, 0};
    for (const pt_variant *next;
         known.count < MAX_AXIS_VALUES && (next = pt_variant_at((uint32_t)known.count));)
        names[known.count++] = next->name;
    int index;
    const pt_status status = name_parse(&known, text, &index, err);
    if (!status) out->variant = pt_variant_at((uint32_t)index);
    return status;
}

static pt_status parse_peer(const char *text, axis_value *out, pt_error *err) {
    const char *names[MAX_AXIS_VALUES];
    name_list known = {names, 0};
    for (const peer *next;
         known.count < MAX_AXIS_VALUES && (next = peer_at((uint32_t)known.count));)
        names[known.count++] = next->name;
    int index;
    const pt_status status = name_parse(&known, text, &index, err);
    if (status) return status;
    out->peer = peer_at((uint32_t)index);
    if (!out->peer->missing) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "%s is not in this build, which lacked %s",
                     out->peer->name, out->peer->missing);
}

static pt_status parse_draw(const char *text, axis_value *out, pt_error *err) {
    return name_parse(&draw_names, text, &out->choice, err);
}

static pt_status parse_shading(const char *text, axis_value *out, pt_error *err) {
    return name_parse(&shading_names, text, &out->choice, err);
}

static pt_status parse_isa(const char *text, axis_value *out, pt_error *err) {
    const pt_status status = name_parse(&isa_names, text, &out->choice, err);
    if (status || out->choice == PT_ISA_BEST || pt_isa_supported((pt_isa)out->choice))
        return status;
    return fail_with(err, PT_UNSUPPORTED_ISA, "this CPU cannot run %s; its widest is %s", text,
                     name_of(&isa_names, (int)pt_isa_best()));
}

static pt_status parse_size(const char *text, axis_value *out, pt_error *err) {
    if (parse_pair(text, "xX", (pt_size){PT_MAX_FRAME_SIDE, PT_MAX_FRAME_SIDE}, &out->size))
        return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not WxH from 1x1 to %dx%d", text,
                     PT_MAX_FRAME_SIDE, PT_MAX_FRAME_SIDE);
}

static pt_status parse_tile(const char *text, axis_value *out, pt_error *err) {
    if (is_word(text, "auto")) return PT_OK;
    if (is_word(text, "frame")) {
        out->size = (pt_size){PT_MAX_TILE_WIDTH, PT_MAX_TILE_HEIGHT};
        return PT_OK;
    }
    if (parse_pair(text, "xX", (pt_size){PT_MAX_TILE_WIDTH, PT_MAX_TILE_HEIGHT}, &out->size) &&
        out->size.width % PT_TILE_STEP == 0 && out->size.height % PT_TILE_STEP == 0)
        return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT,
                     "\"%s\" is not WxH in multiples of %d, up to %dx%d, or frame", text,
                     PT_TILE_STEP, PT_MAX_TILE_WIDTH, PT_MAX_TILE_HEIGHT);
}

static pt_status parse_threads(const char *text, axis_value *out, pt_error *err) {
    return is_word(text, "auto") ? PT_OK : parse_count(text, 1, PT_MAX_THREADS, &out->threads, err);
}

static pt_status add_value(axis *values, value_parser *parse, const char *text, pt_error *err) {
    axis_value value = {.size = {0, 0}}; // No member is larger.
    const pt_status status = parse(text, &value, err);
    if (status) return status;
    // Only a variant means something when it is named twice: a check of the noise.
    for (uint32_t i = 0; parse != parse_variant && i < values->count; i++)
        if (memcmp(&values->values[i].size, &value.size, sizeof value.size) == 0) return PT_OK;
    if (values->count == MAX_AXIS_VALUES)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d values", MAX_AXIS_VALUES);
    values->values[values->count++] = value;
    return PT_OK;
}

static pt_status add_all_variants(axis *values, pt_error *err) {
    pt_status status = PT_OK;
    for (uint32_t i = 0; !status && i < pt_variant_count(); i++)
        if (!variant_is_twin(pt_variant_at(i)))
            status = add_value(values, parse_variant, pt_variant_at(i)->name, err);
    return status;
}

static pt_status add_all_isas(axis *values, pt_error *err) {
    pt_status status = PT_OK;
    for (int isa = PT_ISA_BASE; !status && isa < isa_names.count; isa++)
        if (pt_isa_supported((pt_isa)isa))
            status = add_value(values, parse_isa, name_of(&isa_names, isa), err);
    return status;
}

static pt_status parse_axis(const char *text, bool as_list, value_parser *parse, axis *values,
                            pt_error *err) {
    if (!as_list && strchr(text, ','))
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is a list; this command takes one", text);
    pt_status status = PT_OK;
    for (char field[MAX_FIELD]; !status && text;) {
        next_field(&text, ",", field);
        const bool all = as_list && is_word(field, "all");
        if (all && parse == parse_variant)
            status = add_all_variants(values, err);
        else if (all && parse == parse_isa)
            status = add_all_isas(values, err);
        else
            status = add_value(values, parse, field, err);
    }
    return status;
}

pt_status interpret_value(options *chosen, option_id id, bool as_list, pt_error *err) {
    const char *text = chosen->texts[id];
    matrix *axes = &chosen->axes;
    switch (id) {
    case OPTION_VARIANT: return parse_axis(text, as_list, parse_variant, &axes->variants, err);
    case OPTION_PEER: return parse_axis(text, as_list, parse_peer, &axes->peers, err);
    case OPTION_DRAW: return parse_axis(text, as_list, parse_draw, &axes->draws, err);
    case OPTION_SHADING: return parse_axis(text, as_list, parse_shading, &axes->shadings, err);
    case OPTION_SIZE: return parse_axis(text, as_list, parse_size, &axes->sizes, err);
    case OPTION_TILE: return parse_axis(text, as_list, parse_tile, &axes->tiles, err);
    case OPTION_THREADS: return parse_axis(text, as_list, parse_threads, &axes->threads, err);
    case OPTION_ISA: return parse_axis(text, as_list, parse_isa, &axes->isas, err);
    case OPTION_VIEWS: return parse_count(text, 1, MAX_VIEWS, &axes->views, err);
    case OPTION_FRAME: return parse_count(text, 0, SCENE_MAX_FRAMES - 1, &chosen->frame, err);
    case OPTION_CAMERA: return parse_camera(text, &chosen->camera, err);
    case OPTION_FRAMES:
        if (is_word(text, "all")) return PT_OK;
        return parse_count(text, 1, SCENE_MAX_FRAMES, &chosen->frames, err);
    case OPTION_OVERLAY: return name_parse(&overlay_names, text, &chosen->overlay, err);
    case OPTION_ROUNDS: return parse_count(text, 1, MAX_ROUNDS, &chosen->rounds, err);
    case OPTION_BUDGET: return parse_seconds(text, &chosen->budget, err);
    case OPTION_THRESHOLD: return parse_percent(text, &chosen->threshold, err);
    case OPTION_SEED:
        if (number_parse_whole(text, &chosen->seed)) return PT_OK;
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a whole number under 2^64", text);
    case OPTION_BIND: return name_parse(&binding_names, text, &chosen->binding, err);
    case OPTION_MAX_DEPTH: return parse_count(text, 0, PT_MAX_DEPTH, &chosen->limits.depth, err);
    case OPTION_MAX_BOUNCES:
        return parse_count(text, 0, PT_MAX_BOUNCES, &chosen->limits.bounces, err);
    case OPTION_REQUIRE: return name_parse(&requirement_names, text, &chosen->requirement, err);
    case OPTION_SHARD: return parse_shard(text, chosen, err);
    default: return PT_OK; // A file's name.
    }
}
