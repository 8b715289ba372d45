// How many rounds there are. It is settled before the first, from the clock alone.
#pragma once

#include "bench/measure/plan.h"

enum {
    MAX_ROUNDS = 100000,
    MAX_BUDGETED_ROUNDS = 1000, // More would only swell frames.csv.
    MAX_DEFAULT_ROUNDS = 60,
    MAX_TIMES_PER_SCENE = 10000000,
};

// At most one of the first three is above 0. With none, each group gets a default time.
typedef struct budget {
    uint32_t rounds;
    double seconds; // For the whole run.
    double seconds_each;
    double started;
    uint32_t fewest_rounds; // What the default gives at least.
    bool needs_verdict;     // Then a time limit gives that many too.
    size_t groups_left;
    double granted; // The default times of the groups so far.
} budget;

// Takes a group's share, and gives the time by which it should be done.
double budget_take_share(budget *limits, task job, const group *members, double now);

// At least 1. Leaves time for the instrumented pass.
uint32_t budget_rounds(const budget *limits, double seconds_left, double seconds_per_round);

// With two builds: how many timed passes follow each start of their processes. The number is odd.
uint32_t budget_passes(double start_seconds, double pass_seconds);
