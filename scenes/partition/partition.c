#include "scenes/partition/partition.h"

#include "scenes/base/failure.h"
#include "scenes/geometry/bsp.h"

pt_status partition_soup(const partition_request *request, arena *memory, partition *out,
                         pt_error *err) {
    *out = (partition){.homes = calloc(request->polygon_count + 1UL, sizeof *out->homes)};
    const bsp_tree tree = {.root = bsp_leaf_child(0), .low = request->low, .high = request->high};
    bsp_boundaries box;
    const pt_status status = bsp_find_boundaries(&tree, &box, err);
    if (status) return status;
    const pt_vec3 *points = arena_copy(memory, box.points, box.point_count, sizeof *points);
    bool fits = points && out->homes && array_push(&out->cells, (pt_range){0, box.piece_count});
    for (uint32_t i = 0; fits && i < box.piece_count; i++)
        fits = array_push(&out->faces, (pt_polygon){.points = points + box.pieces[i].first_point,
                                                    .point_count = box.pieces[i].point_count,
                                                    .material = request->background,
                                                    .light = 1});
    bsp_boundaries_free(&box);
    return fits ? PT_OK : fail_no_memory(err);
}

void partition_free(partition *cut) {
    array_free(&cut->cells);
    array_free(&cut->faces);
    free(cut->homes);
    cut->homes = NULL;
}
