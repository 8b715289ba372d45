// Chooses where a camera of a tour looks.
#pragma once

#include "scenes/base/random.h"

#include <portaltile.h>

// How far one can see from the camera along a unit vector.
typedef double depth_function(void *context, pt_vec3 direction);

// Looks into open space, and rather along `travel` than back.
pt_camera view_choose(pt_vec3 position, pt_vec3 travel, random_source *random,
                      depth_function *depth_towards, void *context);
