// What the user must hear about a trial's untimed pass.
#pragma once

#include "bench/measure/experiment.h"

// Takes the scene's name and the two limits.
#define CUTOFF_WARNING                                                                             \
    "%s: --max-depth %u or --max-bounces %u cut off portals; what lies behind them is black"

// Warns of refused binding, cut-offs, peers that do other work and wrong pictures, whose
// differences it saves.
pt_status report_findings(const experiment *setup, const trial *current, reference *ref,
                          pt_error *err);

// Warns if two cells share space, which the reference cannot draw.
pt_status report_overlap(const experiment *setup, const scene *source, pt_error *err);
