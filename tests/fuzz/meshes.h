// Our own part of reading meshes, without Assimp and without a second process.
#pragma once

#include <portaltile.h>

// What the reader process does to a file before Assimp sees it. That code leaves its memory to the
// end of the process, so these leak.
pt_status read_obj(const uint8_t *bytes, size_t size, pt_error *err);
pt_status read_mtl(const uint8_t *bytes, size_t size, pt_error *err);
pt_status read_ply(const uint8_t *bytes, size_t size, pt_error *err);
pt_status read_gltf(const uint8_t *bytes, size_t size, pt_error *err);

// What the parent does with the records of the reader process, up to a scene of one cell.
pt_status read_records(const uint8_t *bytes, size_t size, pt_error *err);
