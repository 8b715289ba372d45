#include "scenes/partition/partition.h"

#include "scenes/base/failure.h"
#include "scenes/partition/borders.h"

// Has the engine compile the bare cells, which is quick.
static pt_status check_cells(const partition *cut, pt_error *err) {
    pt_cell *cells = calloc(cut->cells.count, sizeof *cells);
    pt_polygon *faces = calloc(cut->faces.count, sizeof *faces);
    pt_status status = cells && faces ? PT_OK : fail_no_memory(err);
    if (!status) {
        for (size_t i = 0; i < cut->cells.count; i++) cells[i].faces = cut->cells.items[i];
        for (size_t i = 0; i < cut->faces.count; i++) {
            faces[i] = cut->faces.items[i];
            faces[i].material = 0;
            faces[i].light_map = NULL;
        }
        const pt_world_desc desc = {.cells = cells,
                                    .cell_count = (uint32_t)cut->cells.count,
                                    .polygons = faces,
                                    .polygon_count =
                                        (uint32_t)cut->faces.count - cut->remainder_count,
                                    .materials = &(pt_material){0},
                                    .material_count = 1};
        pt_world *world;
        status = pt_world_create(&desc, &world, err);
        pt_world_destroy(world);
    }
    free(cells);
    free(faces);
    return status;
}

// A cut can run past a limit, such as the faces of one cell. Any prefix of the splits is as right,
// so it then takes fewer.
static pt_status make_cells_within_limits(border_plan *plan, partition *out, pt_error *err) {
    for (uint32_t retries = 0;; retries++) {
        pt_status status = borders_make_cells(plan, out, err);
        if (!status && plan->split_count) status = check_cells(out, err);
        out->retries = retries;
        if (status != PT_BAD_ARGUMENT || !plan->split_count) return status;
        partition_free(out);
        plan->split_count /= 2;
    }
}

pt_status partition_soup(const partition_request *request, partition *out, pt_error *err) {
    *out = (partition){0};
    occluder_set set = {0};
    sight_lines sample = {0};
    split_list splits = {0};
    bool fits = true;
    if (request->polygon_count && request->max_cells != 1) {
        partition_report(request->progress, 0);
        fits = occluders_find(request, &set);
        partition_report(request->progress, 0.15);
        fits = fits && sight_lines_sample(request, &set, &sample);
        partition_report(request->progress, 0.3);
        fits = fits && splits_choose(&set, &sample, request->max_cells, &splits);
        partition_report(request->progress, 0.45);
    }
    border_plan plan = {request, &set, sample.min_wall_area, splits.items, (uint32_t)splits.count};
    const pt_status status = fits ? make_cells_within_limits(&plan, out, err) : fail_no_memory(err);
    partition_report(request->progress, 0.6);
    array_free(&splits);
    sight_lines_free(&sample);
    occluders_free(&set);
    return status;
}

void partition_free(partition *cut) {
    array_free(&cut->cells);
    array_free(&cut->faces);
    arena_free(&cut->points);
    free(cut->homes);
    *cut = (partition){0};
}
