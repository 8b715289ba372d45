// Chooses the island of a floor graph that a walk takes, and the places that it visits there.
#pragma once

#include "scenes/base/random.h"
#include "scenes/tours/floors.h"

enum { MAX_WALK_GOALS = 14 };

// The goals are spread over the largest island indoors, or if there is none, over a wide ground.
// With player rules, every island counts as indoors. Returns their number, which is 0 if there is
// no floor worth a walk.
uint32_t goals_choose(const floor_graph *graph, random_source *random,
                      uint32_t goals[MAX_WALK_GOALS]);
