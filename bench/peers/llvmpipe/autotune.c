#include "bench/peers/llvmpipe/autotune.h"

#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#include <math.h>

enum { ORDERS = ORDER_AS_READ + 1, CANDIDATES = ORDERS * DEPTH_FORMATS };
enum { SAMPLES = 6, PASSES = 2 };
enum { PIXELS_PER_MISMATCH = 2000 }; // Order alone moves a few pixels at seams and in ties.

// After each pass, those slower than this times the best are out.
static const double slowest_kept = 1.15;

typedef struct candidate {
    gl_setup setup;
    bool out;
    double seconds[SAMPLES]; // The least so far.
} candidate;

typedef struct autotuner {
    framebuffer *target;
    uint32_t sample_count;
    recording samples[SAMPLES][ORDERS];
    // The first is right by construction: it orders by the engine's picture, and has the finest
    // depth for the rest.
    candidate candidates[CANDIDATES];
} autotuner;

static pt_status record_samples(autotuner *self, visible_set *visible, pt_error *err) {
    const uint64_t frame_count = visible->job->frame_count;
    pt_status status = PT_OK;
    for (uint32_t i = 0; status == PT_OK && i < self->sample_count; i++) {
        status = visible_set_build(
            visible, (uint32_t)((2 * i + 1) * frame_count / 2 / self->sample_count), err);
        for (uint32_t order = 0; status == PT_OK && !visible->cut_off && order < ORDERS; order++)
            status =
                framebuffer_record(self->target, visible, order, &self->samples[i][order], err);
    }
    return status;
}

static void draw_sample(const autotuner *self, const candidate *tried, uint32_t sample) {
    framebuffer_draw(self->target, &self->samples[sample][tried->setup.order], tried->setup.format);
}

// Where no sample needs depth, the formats cannot be told apart, and the finest stands for them.
static void exclude_untried_formats(autotuner *self) {
    for (candidate *tried = self->candidates; tried < &self->candidates[CANDIDATES]; tried++) {
        tried->out = tried->setup.format != DEPTH_FLOAT;
        for (uint32_t i = 0; i < self->sample_count; i++)
            if (self->samples[i][tried->setup.order].tests_depth) tried->out = false;
    }
}

// This also compiles every shader variant, before anything is timed.
static bool exclude_wrong_pictures(autotuner *self) {
    const size_t pixels = (size_t)self->target->size.width * self->target->size.height;
    uint32_t *right = calloc(2 * pixels, sizeof *right);
    if (!right) return false;
    uint32_t *picture = &right[pixels];
    for (uint32_t sample = 0; sample < self->sample_count; sample++) {
        for (int i = 0; i < CANDIDATES; i++) {
            candidate *tried = &self->candidates[i];
            if (tried->out) continue;
            const double start = seconds_now();
            draw_sample(self, tried, sample);
            tried->seconds[sample] = seconds_now() - start;
            framebuffer_read(self->target, i == 0 ? right : picture);
            size_t mismatches = 0;
            for (size_t k = 0; i > 0 && k < pixels; k++) mismatches += picture[k] != right[k];
            tried->out = mismatches > pixels / PIXELS_PER_MISMATCH;
        }
    }
    free(right);
    return true;
}

static double total_seconds(const candidate *tried) {
    double total = tried->out ? INFINITY : 0;
    for (int i = 0; i < SAMPLES; i++) total += tried->seconds[i];
    return total;
}

static const candidate *time_candidates(autotuner *self) {
    for (uint32_t sample = 0; sample < self->sample_count; sample++) {
        for (candidate *tried = self->candidates; tried < &self->candidates[CANDIDATES]; tried++) {
            if (tried->out) continue;
            const double start = seconds_now();
            draw_sample(self, tried, sample);
            tried->seconds[sample] = fmin(tried->seconds[sample], seconds_now() - start);
        }
    }
    const candidate *best = self->candidates;
    for (int i = 1; i < CANDIDATES; i++)
        if (total_seconds(&self->candidates[i]) < total_seconds(best)) best = &self->candidates[i];
    for (int i = 0; i < CANDIDATES; i++)
        self->candidates[i].out =
            total_seconds(&self->candidates[i]) > slowest_kept * total_seconds(best);
    return best;
}

pt_status autotune(framebuffer *target, visible_set *visible, gl_setup *chosen, pt_error *err) {
    const uint32_t frame_count = visible->job->frame_count;
    autotuner self = {.target = target,
                      .sample_count = frame_count < SAMPLES ? frame_count : SAMPLES};
    for (uint32_t i = 0; i < CANDIDATES; i++)
        self.candidates[i].setup = (gl_setup){i / DEPTH_FORMATS, i % DEPTH_FORMATS};
    pt_status status = record_samples(&self, visible, err);
    pt_renderer_rest(visible->job->renderer);
    if (status == PT_OK && !visible->cut_off) {
        exclude_untried_formats(&self);
        if (!exclude_wrong_pictures(&self)) status = fail_no_memory(err);
        for (int pass = 0; status == PT_OK && pass < PASSES; pass++)
            *chosen = time_candidates(&self)->setup;
    }
    for (int i = 0; i < SAMPLES; i++)
        for (int order = 0; order < ORDERS; order++) recording_free(&self.samples[i][order]);
    return status == PT_OK ? gl_status(err) : status;
}
