// Points and rays in a cell.
#pragma once

#include "engine/world/world.h"

// The face by which a ray leaves a cell. In a crack, it is the front face that the ray misses
// least.
// It never leads back into `previous`, as a sliver that rounding has turned could, for ever.
uint32_t pt_exit_face(const pt_world *world, uint32_t previous, uint32_t cell, pt_vec3 eye,
                      pt_vec3 ray);

// pt_world_find_exit, which also gives the face.
bool pt_find_exit(const pt_world *world, uint32_t cell, pt_vec3 origin, pt_vec3 direction,
                  pt_exit *out, uint32_t *found);

// How far a point is outside a cell, measured from the face that lies between it and the cell's
// middle; negative inside. Other faces play no part: rounding can tilt a narrow face so that its
// plane cuts through the cell.
double pt_distance_outside(const pt_world *world, uint32_t cell, pt_vec3 point);
