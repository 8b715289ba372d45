#include "bench/results/verdict.h"

#include <math.h>

ratio_estimate ratio_with_interval(double ratio, ratio_estimate paired) {
    return (ratio_estimate){ratio, paired.low > ratio ? ratio : paired.low,
                            paired.high < ratio ? ratio : paired.high};
}

double ratio_gap(double ratio) { return (ratio < 1 ? 1 / ratio : ratio) - 1; }

verdict judge_speedup(ratio_estimate speedup, double threshold, double twin_noise) {
    if (isnan(speedup.low)) return VERDICT_UNCLEAR;
    if (ratio_gap(speedup.low) <= threshold && ratio_gap(speedup.high) <= threshold)
        return VERDICT_SAME;
    if (ratio_gap(speedup.ratio) <= fmax(threshold, twin_noise)) return VERDICT_UNCLEAR;
    if (speedup.low > 1) return VERDICT_FASTER;
    return speedup.high < 1 ? VERDICT_SLOWER : VERDICT_UNCLEAR;
}
