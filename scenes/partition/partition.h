// Cuts a polygon soup into convex cells with portals between them. See docs/meshes.md.
#pragma once

#include "scenes/base/arena.h"
#include "scenes/base/array.h"
#include "scenes/model/scene.h"

enum { PARTITION_MAX_CELLS = 1 << 16 };

typedef struct partition_progress {
    void (*report)(void *context, double share_done); // Optional. From 0 to 1.
    void *context;
} partition_progress;

static inline void partition_report(partition_progress progress, double share_done) {
    if (progress.report) progress.report(progress.context, share_done);
}

typedef struct partition_request {
    const pt_polygon *polygons;
    uint32_t polygon_count;
    const pt_material *materials;
    pt_vec3 low, high;           // The box to fill with cells. The polygons are well inside it.
    uint32_t background;         // The material of the box's sides.
    uint32_t max_cells;          // 0: as many as pay.
    partition_progress progress; // It gets to 0.6. The rest is for compiling the world.
} partition_request;

// The home of a polygon that has become walls.
#define PARTITION_WALL UINT32_MAX

typedef struct partition {
    ARRAY(pt_range) cells; // Each cell's run of `faces`.
    // The cells' faces, and then the remainders: details for the parts of the polygons that have
    // become walls which lie on no border.
    ARRAY(pt_polygon) faces;
    uint32_t remainder_count;
    uint32_t *homes;  // For each polygon of the soup: the cell that has it as a detail.
    arena points;     // Of the faces. Their mappings are those of the soup.
    uint32_t retries; // How often it took fewer cells, since the engine would refuse them.
} partition;

// Free *out after a failure too.
pt_status partition_soup(const partition_request *request, partition *out, pt_error *err);
void partition_free(partition *cut);
