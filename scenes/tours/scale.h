// Guesses how large a person is in a model, whose units could be anything.
#pragma once

#include "scenes/geometry/polygon.h"
#include "scenes/model/scene.h"

typedef struct soup_scale {
    bounding_box built; // Around the walls, which leaves out a wide ground.
    double eye_height;  // 0 if the model has no walls.
} soup_scale;

// Goes by the heights of ceilings, walls and doorways. False if out of memory.
bool soup_measure_scale(const scene_soup *soup, soup_scale *out);
