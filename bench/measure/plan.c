#include "bench/measure/plan.h"

#include "bench/measure/protocol.h"
#include "bench/results/overall.h"
#include "scenes/base/failure.h"

#include <string.h>

typedef struct planner {
    const matrix *asked;
    task job;
    const bench_context *machine;
    arena *storage;
    plan *made;
    uint32_t group_start;
    bool has_default_tile; // The contenders that are being added.
    pt_error *err;
} planner;

bool variant_draws(const pt_variant *variant, pt_draw draw) {
    return draw == PT_DRAW_CLIPPED ? variant->draws_clipped : variant->draws_whole;
}

bool variant_is_twin(const pt_variant *variant) { return strcmp(variant->name, TWIN_VARIANT) == 0; }

static bool is_planned(const plan *made, const result_config *config, unsigned parts) {
    for (uint32_t i = 0; i < made->contender_count; i++)
        if (config_compare(&made->contenders[i].config, config, parts) == 0) return true;
    return false;
}

static pt_status add_contender(planner *self, contender added) {
    plan *made = self->made;
    if (made->contender_count == MAX_CONFIGURATIONS)
        return fail_with(self->err, PT_BAD_ARGUMENT,
                         "the options make more than %d configurations for each scene; shorten "
                         "the lists",
                         MAX_CONFIGURATIONS);
    added.has_default_tile = self->has_default_tile;
    if (self->job == TASK_RUN) added.baseline = 0;
    if (self->job == TASK_RUN || made->contender_count == self->group_start)
        made->groups[made->group_count++] =
            (group){.contenders = &made->contenders[made->contender_count],
                    .threads = added.config.threads};
    group *joined = &made->groups[made->group_count - 1];
    made->comparison_count += added.baseline != joined->count;
    joined->variant_count += added.variant != NULL;
    joined->count++;
    made->contenders[made->contender_count++] = added;
    return PT_OK;
}

// Counts the contenders from `start` on that are this variant of one build, and finds the first.
static uint32_t count_variant(const planner *self, uint32_t start, const pt_variant *variant,
                              bool in_other_build, uint32_t *first) {
    uint32_t count = 0;
    for (uint32_t i = start; i < self->made->contender_count; i++) {
        const contender *next = &self->made->contenders[i];
        if (next->variant == variant && next->in_other_build == in_other_build && count++ == 0)
            *first = i - self->group_start;
    }
    return count;
}

// Finds or adds a variant's baseline in the other build: the same variant, or `nested` if it is
// new.
static pt_status add_other_build(planner *self, uint32_t start, result_config config,
                                 const pt_variant *variant, uint32_t *baseline) {
    if (!greeting_has_variant(self->asked->other_build, variant->name, (pt_draw)config.draw))
        variant = pt_variant_find(ORIGINAL_VARIANT);
    if (count_variant(self, start, variant, true, baseline)) return PT_OK;
    *baseline = self->made->contender_count - self->group_start;
    config.renderer = arena_format(self->storage, "%s" OTHER_BUILD_SUFFIX, variant->name);
    if (!config.renderer) return fail_no_memory(self->err);
    return add_contender(self, (contender){.config = config,
                                           .variant = variant,
                                           .baseline = *baseline,
                                           .in_other_build = true});
}

static pt_status add_variant(planner *self, uint32_t start, result_config config,
                             const pt_variant *variant) {
    uint32_t first, baseline = start - self->group_start;
    if (self->asked->other_build) {
        const pt_status status = add_other_build(self, start, config, variant, &baseline);
        if (status) return status;
    }
    const uint32_t earlier = count_variant(self, start, variant, false, &first);
    config.renderer =
        earlier ? arena_format(self->storage, "%s#%u", variant->name, earlier + 1) : variant->name;
    if (!config.renderer) return fail_no_memory(self->err);
    return add_contender(self,
                         (contender){.config = config, .variant = variant, .baseline = baseline});
}

static pt_status add_twins(planner *self, uint32_t start, result_config config) {
    const pt_variant *pair[] = {pt_variant_find(ORIGINAL_VARIANT), pt_variant_find(TWIN_VARIANT)};
    uint32_t places[2];
    for (int i = 0; i < 2; i++) {
        places[i] = self->made->contender_count - self->group_start;
        if (count_variant(self, start, pair[i], false, &places[i])) continue;
        const pt_status status = add_variant(self, start, config, pair[i]);
        if (status) return status;
    }
    for (uint32_t i = start; i < self->made->contender_count; i++) {
        self->made->contenders[i].original = places[0];
        self->made->contenders[i].twin = places[1];
    }
    return PT_OK;
}

// Adds the variants that differ in nothing else, and so share a baseline.
static pt_status add_rivals(planner *self, result_config config) {
    if (is_planned(self->made, &config, CONFIG_ALL & ~CONFIG_RENDERER)) return PT_OK;
    const uint32_t start = self->made->contender_count;
    const axis *variants = &self->asked->variants;
    for (uint32_t i = 0; i < variants->count; i++) {
        if (!variant_draws(variants->values[i].variant, (pt_draw)config.draw)) continue;
        const pt_status status = add_variant(self, start, config, variants->values[i].variant);
        if (status) return status;
    }
    const bool wants_twins = self->job == TASK_COMPARE && !self->asked->other_build &&
                             self->made->contender_count > start;
    return wants_twins ? add_twins(self, start, config) : PT_OK;
}

static pt_status add_peer(planner *self, result_config config, const peer *added) {
    config.renderer = added->name;
    config.draw = config.isa = NO_VALUE;
    if (is_planned(self->made, &config, CONFIG_ALL)) return PT_OK;
    return add_contender(self, (contender){.config = config, .peer = added});
}

// What `--tile frame` stands for.
static pt_size tile_around(pt_size frame) {
    return (pt_size){(frame.width + PT_TILE_STEP - 1) / PT_TILE_STEP * PT_TILE_STEP,
                     (frame.height + PT_TILE_STEP - 1) / PT_TILE_STEP * PT_TILE_STEP};
}

static pt_status add_group(planner *self, result_config shared) {
    if (is_planned(self->made, &shared, CONFIG_SHADING | CONFIG_SIZE | CONFIG_THREADS))
        return PT_OK;
    const matrix *asked = self->asked;
    self->group_start = self->made->contender_count;
    pt_status status = PT_OK;
    if ((uint64_t)asked->views * shared.size.width * shared.size.height > MAX_PIXELS_PER_CALL)
        return fail_with(self->err, PT_BAD_ARGUMENT,
                         "%u views of %ux%u are over %d pixels; lower --views or --size",
                         asked->views, shared.size.width, shared.size.height, MAX_PIXELS_PER_CALL);
    const uint32_t draws = asked->draws.count, isas = asked->isas.count;
    for (uint32_t i = 0; !status && i < asked->tiles.count * isas * draws; i++) {
        result_config config = shared;
        config.draw = asked->draws.values[i % draws].choice;
        config.isa = asked->isas.values[i / draws % isas].choice;
        config.tile = asked->tiles.values[i / draws / isas].size;
        if (config.isa == PT_ISA_BEST) config.isa = (int)pt_isa_best();
        self->has_default_tile = !config.tile.width;
        if (self->has_default_tile)
            config.tile =
                pt_share_frames(self->machine->renderer, config.size, asked->views, config.threads)
                    .tile;
        if (config.tile.width == PT_MAX_TILE_WIDTH && config.tile.height == PT_MAX_TILE_HEIGHT)
            config.tile = tile_around(config.size);
        status = add_rivals(self, config);
    }
    for (uint32_t i = 0; !status && i < asked->peers.count; i++)
        status = add_peer(self, shared, asked->peers.values[i].peer);
    if (!status && asked->peers.count && self->job != TASK_VERIFY)
        status = add_peer(self, shared, peer_find("floor"));
    return status;
}

static pt_status find_skipped(const matrix *asked, arena *storage, plan *made, pt_error *err) {
    bool any_exists = false;
    for (uint32_t i = 0; i < asked->draws.count * asked->variants.count; i++) {
        const int draw = asked->draws.values[i / asked->variants.count].choice;
        const pt_variant *variant = asked->variants.values[i % asked->variants.count].variant;
        if (variant_draws(variant, (pt_draw)draw)) {
            any_exists = true;
            continue;
        }
        made->skipped =
            arena_format(storage, "%s%s%s has no --draw %s", made->skipped ? made->skipped : "",
                         made->skipped ? ", " : "", variant->name, name_of(&draw_names, draw));
        if (!made->skipped) return fail_no_memory(err);
    }
    return any_exists ? PT_OK
                      : fail_with(err, PT_BAD_ARGUMENT, "nothing to draw: %s", made->skipped);
}

pt_status plan_create(const matrix *asked, task job, const bench_context *machine, arena *storage,
                      plan *out, pt_error *err) {
    *out = (plan){.contenders = arena_allocate(storage, MAX_CONFIGURATIONS, sizeof(contender)),
                  .groups = arena_allocate(storage, MAX_CONFIGURATIONS, sizeof(group))};
    if (!out->contenders || !out->groups) return fail_no_memory(err);
    planner self = {asked, job, machine, storage, out, .err = err};
    pt_status status = find_skipped(asked, storage, out, err);
    const uint32_t shadings = asked->shadings.count, sizes = asked->sizes.count;
    for (uint32_t i = 0; !status && i < asked->threads.count * sizes * shadings; i++) {
        const uint32_t threads = asked->threads.values[i / shadings / sizes].threads;
        status = add_group(&self,
                           (result_config){.scene = "",
                                           .shading = asked->shadings.values[i % shadings].choice,
                                           .size = asked->sizes.values[i / shadings % sizes].size,
                                           .threads = threads ? threads : machine->default_threads,
                                           .views = asked->views,
                                           .with_depth = asked->with_depth});
    }
    return status;
}
