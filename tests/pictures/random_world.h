// Seeded worlds and cameras that are valid but awkward.
#pragma once

#include "scenes/base/random.h"
#include "scenes/model/scene.h"

// A box cut into cells by random planes, with T-junctions and slivers; level or tilted, at any
// scale, near the origin or far from it. With `features` it also has every kind of opening,
// material and loose polygon.
scene *random_world(uint64_t seed, bool features);

// One without features, near the origin, whose points are rounded to six digits.
scene *random_rounded_world(uint64_t seed);

// Usually on a plane, an edge or a corner, or just beside one.
pt_camera random_camera(const scene *world, random_source *rng);
