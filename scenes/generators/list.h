// Every generator, in the order of `portalbench list`. NAME.c defines NAME_generator.
#pragma once

#include "scenes/generators/generators.h"

// clang-format off
#define FOR_EACH_GENERATOR(X) \
    X(room) \
    X(corridor) \
    X(maze) \
    X(grid) \
    X(pillars) \
    X(honeycomb) \
    X(clutter) \
    X(building) \
    X(mirrors) \
    X(teleports) \
    X(doors) \
    X(objects) \
    X(grates) \
    X(sky) \
    X(lightmaps)
// clang-format on

#define DECLARE_GENERATOR(name) extern const generator name##_generator;
FOR_EACH_GENERATOR(DECLARE_GENERATOR)
#undef DECLARE_GENERATOR
