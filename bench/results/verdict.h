// From a speed-up and its interval to a verdict. docs/method.md gives the reasons.
#pragma once

#include "bench/results/config.h"

typedef struct ratio_estimate {
    double ratio;
    double low, high; // NAN if there are too few rounds.
} ratio_estimate;

// `ratio` with the interval of `paired`, which is widened to hold it if need be.
ratio_estimate ratio_with_interval(double ratio, ratio_estimate paired);

// By what fraction the larger side of a ratio exceeds the smaller: 0.25 for both 1.25 and 0.8.
double ratio_gap(double ratio);

// `threshold` and `twin_noise` are such gaps. The noise may be NAN.
verdict judge_speedup(ratio_estimate speedup, double threshold, double twin_noise);
