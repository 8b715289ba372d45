#include "bench/measure/budget.h"

#include <math.h>

// Four scenes with the six usual contenders then take under a minute.
static double default_seconds(task job, const group *members) {
    const double usual_seconds = 13, usual_variants = 6;
    return job == TASK_RUN ? 1 : usual_seconds * fmax(members->variant_count / usual_variants, 1);
}

// What one group leaves over or overdraws goes to those after it.
double budget_take_share(budget *limits, task job, const group *members, double now) {
    const double groups = limits->groups_left ? (double)limits->groups_left-- : 1;
    if (limits->seconds_each > 0) return now + limits->seconds_each;
    if (limits->seconds > 0) {
        const double usable = 0.97; // The rest is for the last files and the page.
        return now + (limits->started + usable * limits->seconds - now) / groups;
    }
    const double share = default_seconds(job, members);
    limits->granted += share;
    return fmax(limits->started + limits->granted, now + share / 2);
}

uint32_t budget_rounds(const budget *limits, double seconds_left, double seconds_per_round) {
    if (limits->rounds) return limits->rounds;
    const double affordable = seconds_left / seconds_per_round - 1;
    if (limits->seconds > 0 || limits->seconds_each > 0)
        return (uint32_t)fmin(fmax(affordable, limits->needs_verdict ? limits->fewest_rounds : 1),
                              MAX_BUDGETED_ROUNDS);
    return (uint32_t)fmax(fmin(affordable, MAX_DEFAULT_ROUNDS), limits->fewest_rounds);
}

// About as long is spent drawing as starting. Three passes outvote an interruption, which matters
// less where a pass is long.
uint32_t budget_passes(double start_seconds, double pass_seconds) {
    const double long_pass = 0.25, most = 15;
    const double passes = fmax(start_seconds / pass_seconds, pass_seconds < long_pass ? 3 : 1);
    return (uint32_t)fmin(passes, most) | 1;
}
