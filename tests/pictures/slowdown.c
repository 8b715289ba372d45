// Makes each frame of the variant `nested-slow` take longer, by PORTALBENCH_SLOWDOWN percent or
// else by 4. In an engine without that variant it slows them all. The linker sends the program's
// calls of pt_render here.
#include "engine/base/clock.h"

#include <portaltile.h>
#include <stdlib.h>

pt_status __real_pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err);
pt_status __wrap_pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err);

static const pt_variant *slow_variant;
static double share;

// Ahead of time, so that no variant's frames pay for it.
__attribute__((constructor)) static void read_settings(void) {
    const char *percent = getenv("PORTALBENCH_SLOWDOWN");
    share = (percent ? strtod(percent, NULL) : 4) / 100;
    slow_variant = pt_variant_find("nested-slow");
}

pt_status __wrap_pt_render(pt_renderer *renderer, const pt_frame *frame, pt_error *err) {
    const double start = pt_seconds();
    const pt_status status = __real_pt_render(renderer, frame, err);
    const double end = pt_seconds();
    const bool is_slowed = !slow_variant || frame->settings.variant == slow_variant;
    const double delay = is_slowed ? share * (end - start) : 0;
    while (pt_seconds() < end + delay) continue;
    return status;
}
