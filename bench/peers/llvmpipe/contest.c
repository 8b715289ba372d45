#include "bench/peers/llvmpipe/contest.h"

#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#include <math.h>

enum { ORDERS = ORDER_BY_TEXTURE + 1, ENTRANTS = ORDERS * DEPTH_FORMATS };
enum { SAMPLES = 6, HEATS = 2 };
enum { PIXELS_PER_SLIP = 2000 }; // Order alone moves a few pixels at seams and in ties.

// After each heat, those slower than this times the best are out.
static const double cut_line = 1.15;

typedef struct entrant {
    gl_setup setup;
    bool out;
    double seconds[SAMPLES]; // The least so far.
} entrant;

typedef struct contest {
    canvas *target;
    uint32_t sample_count;
    recording samples[SAMPLES][ORDERS];
    // The first is right by construction: it orders by the engine's picture, and has the finest
    // depth for the rest.
    entrant entrants[ENTRANTS];
} contest;

static pt_status record_samples(contest *self, sight *seen, pt_error *err) {
    const uint64_t frame_count = seen->job->frame_count;
    pt_status status = PT_OK;
    for (uint32_t i = 0; status == PT_OK && i < self->sample_count; i++) {
        status =
            sight_take(seen, (uint32_t)((2 * i + 1) * frame_count / 2 / self->sample_count), err);
        for (uint32_t order = 0; status == PT_OK && !seen->cut_off && order < ORDERS; order++)
            status = canvas_record(self->target, seen, order, &self->samples[i][order], err);
    }
    return status;
}

static void play(const contest *self, const entrant *player, uint32_t sample) {
    canvas_play(self->target, &self->samples[sample][player->setup.order], player->setup.format);
}

// Where no sample needs depth, the formats cannot be told apart, and the finest stands for them.
static void exclude_untried_formats(contest *self) {
    for (entrant *player = self->entrants; player < &self->entrants[ENTRANTS]; player++) {
        player->out = player->setup.format != DEPTH_FLOAT;
        for (uint32_t i = 0; i < self->sample_count; i++)
            if (self->samples[i][player->setup.order].tests_depth) player->out = false;
    }
}

// This also compiles every shader variant, before anything is timed.
static bool exclude_wrong_pictures(contest *self) {
    const size_t pixels = (size_t)self->target->size.width * self->target->size.height;
    uint32_t *right = calloc(2 * pixels, sizeof *right);
    if (!right) return false;
    uint32_t *picture = &right[pixels];
    for (uint32_t sample = 0; sample < self->sample_count; sample++) {
        for (int i = 0; i < ENTRANTS; i++) {
            entrant *player = &self->entrants[i];
            if (player->out) continue;
            const double start = seconds_now();
            play(self, player, sample);
            player->seconds[sample] = seconds_now() - start;
            canvas_read(self->target, i == 0 ? right : picture);
            size_t slips = 0;
            for (size_t k = 0; i > 0 && k < pixels; k++) slips += picture[k] != right[k];
            player->out = slips > pixels / PIXELS_PER_SLIP;
        }
    }
    free(right);
    return true;
}

static double total_seconds(const entrant *player) {
    double total = player->out ? INFINITY : 0;
    for (int i = 0; i < SAMPLES; i++) total += player->seconds[i];
    return total;
}

static const entrant *run_heat(contest *self) {
    for (uint32_t sample = 0; sample < self->sample_count; sample++) {
        for (entrant *player = self->entrants; player < &self->entrants[ENTRANTS]; player++) {
            if (player->out) continue;
            const double start = seconds_now();
            play(self, player, sample);
            player->seconds[sample] = fmin(player->seconds[sample], seconds_now() - start);
        }
    }
    const entrant *best = self->entrants;
    for (int i = 1; i < ENTRANTS; i++)
        if (total_seconds(&self->entrants[i]) < total_seconds(best)) best = &self->entrants[i];
    for (int i = 0; i < ENTRANTS; i++)
        self->entrants[i].out = total_seconds(&self->entrants[i]) > cut_line * total_seconds(best);
    return best;
}

pt_status contest_pick(canvas *target, sight *seen, gl_setup *winner, pt_error *err) {
    const uint32_t frame_count = seen->job->frame_count;
    contest self = {.target = target,
                    .sample_count = frame_count < SAMPLES ? frame_count : SAMPLES};
    for (uint32_t i = 0; i < ENTRANTS; i++)
        self.entrants[i].setup = (gl_setup){i / DEPTH_FORMATS, i % DEPTH_FORMATS};
    pt_status status = record_samples(&self, seen, err);
    pt_renderer_rest(seen->job->renderer);
    if (status == PT_OK && !seen->cut_off) {
        exclude_untried_formats(&self);
        if (!exclude_wrong_pictures(&self)) status = fail_no_memory(err);
        for (int heat = 0; status == PT_OK && heat < HEATS; heat++)
            *winner = run_heat(&self)->setup;
    }
    for (int i = 0; i < SAMPLES; i++)
        for (int order = 0; order < ORDERS; order++) recording_free(&self.samples[i][order]);
    return status == PT_OK ? gl_status(err) : status;
}
