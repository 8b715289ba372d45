// Cuts a face into triangles by ear clipping. Assimp's own step loses parts of concave faces that
// have collinear or repeated points, such as a wall with windows.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// `face` has `count` indices, at least 3, into `positions`, which holds x, y and z for each vertex.
// Writes count - 2 triangles that are wound as the face is; some may have no area. False if out of
// memory.
bool triangulate_face(const float *positions, const uint32_t *face, uint32_t count, uint32_t *out);
