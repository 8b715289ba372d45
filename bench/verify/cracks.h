// Finds out whether a ray runs through a crack that rounding has opened in the scene.
#pragma once

#include "bench/verify/tracer.h"

// The width on the screen, in pixels, of the widest crack that a single ray passes through before
// it ends. 0 if there is none.
double widest_crack_on_ray(const tracer *with, const ray_search *ray);
