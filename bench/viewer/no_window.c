// Stands in for window.c in a build without SDL2.
#include "bench/viewer/viewer.h"

#include "scenes/base/failure.h"

const char *viewer_missing(void) { return "SDL2 (libsdl2-dev)"; }

pt_status viewer_show(const viewer_options *options, pt_error *err) {
    (void)options;
    return fail_with(err, PT_BAD_ARGUMENT, "the viewer is not built in; it needs %s",
                     viewer_missing());
}
