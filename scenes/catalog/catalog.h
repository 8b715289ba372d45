// From SCENE arguments to scenes: generators, meshes, sweeps over both, levels and sets.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/formats/mesh/mesh.h"

#include <portalscenes.h>

enum { CATALOG_MAX_SCENES = 10000 };

typedef enum catalog_kind {
    CATALOG_GENERATOR,
    CATALOG_JSON,
    CATALOG_DOOM,
    CATALOG_QUAKE,
    CATALOG_MESH,
    CATALOG_MESH_IN_MEMORY,
} catalog_kind;

// One scene, not yet loaded.
typedef struct catalog_entry {
    catalog_kind kind;
    const char *name;        // Canonical, and unique within its catalog.
    const char *argument;    // A SCENE argument that names just this scene, from the same folder.
    const char *path;        // NULL for a generator.
    const char *map;         // NULL unless it is in a WAD or an archive.
    const char *generator;   // With its parameters, as generator_parse takes it. Otherwise NULL.
    const char *camera_path; // From the parameter `path`, or NULL.
    mesh_options mesh;
    const pt_mesh *triangles; // For CATALOG_MESH_IN_MEMORY.
    // The sweep that it came from. The two texts are NULL if there is none.
    const char *sweep_series; // The canonical name without the parameter, shared by the sweep.
    const char *sweep_parameter;
    uint32_t sweep_value;
} catalog_entry;

typedef struct pt_scene_list {
    const catalog_entry *entries;
    uint32_t count;
    arena storage;
} catalog;

// Lists the scenes in the order given; one that is named twice comes once. Two different files
// with one canonical name are an error. Checks that files exist and that parameters are in range.
// *out is empty on failure.
pt_status catalog_expand(const char *const *arguments, size_t argument_count, catalog *out,
                         pt_error *err);
void catalog_free(catalog *doomed); // Accepts a zeroed catalog.

// `options` may be NULL. The caller owns *out, which is NULL on failure.
pt_status catalog_load(const catalog_entry *entry, const pt_scene_options *options, scene **out,
                       pt_error *err);

typedef struct catalog_set {
    const char *name, *summary;
    const char *text; // As a .set file has it.
} catalog_set;

const catalog_set *catalog_set_at(uint32_t index); // The built-in sets. NULL past the end.
