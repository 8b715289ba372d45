// The commands `info` and `export`.
#include "bench/cli/commands.h"
#include "bench/cli/console.h"
#include "bench/cli/single_scene.h"
#include "bench/measure/culling.h"
#include "bench/measure/scaling.h"
#include "bench/verify/overlaps.h"
#include "scenes/base/failure.h"
#include "scenes/formats/json.h"

#include <inttypes.h>
#include <math.h>

typedef struct census {
    uint32_t faces, details, most_faces, teleports, light_maps;
    uint32_t faces_of_kind[PT_MIRROR + 1];
    uint64_t texels;
    pt_vec3 low, high;
} census;

static void count_face(census *found, const pt_polygon *face) {
    found->faces++;
    found->faces_of_kind[face->kind]++;
    found->teleports += face->teleport != NULL;
    for (uint32_t i = 0; i < face->point_count; i++) {
        const pt_vec3 point = face->points[i], low = found->low, high = found->high;
        found->low = (pt_vec3){fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)};
        found->high =
            (pt_vec3){fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)};
    }
}

static census take_census(const pt_world_desc *desc) {
    census found = {.low = {INFINITY, INFINITY, INFINITY},
                    .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < desc->cell_count; i++) {
        const pt_cell *cell = &desc->cells[i];
        for (uint32_t k = 0; k < cell->faces.count; k++)
            count_face(&found, &desc->polygons[cell->faces.first + k]);
        found.details += cell->details.count;
        if (cell->faces.count > found.most_faces) found.most_faces = cell->faces.count;
    }
    for (uint32_t i = 0; i < desc->polygon_count; i++)
        found.light_maps += desc->polygons[i].light_map != NULL;
    for (uint32_t i = 0; i < desc->texture_count; i++)
        found.texels += (uint64_t)desc->textures[i].width * desc->textures[i].height;
    return found;
}

static void print_count(const char *what, uint32_t count) { printf("%-14s%u\n", what, count); }

static void print_if_any(const char *what, uint32_t count) {
    if (count) print_count(what, count);
}

static void describe(const scene *source) {
    const pt_world_desc *desc = &source->desc;
    const census found = take_census(desc);
    printf("%-14s%s\n", "scene", source->name);
    print_if_any("as read", source->soup.count);
    print_count("cells", desc->cell_count);
    print_count("polygons", desc->polygon_count);
    print_count("walls", found.faces_of_kind[PT_WALL]);
    print_count("portals", found.faces_of_kind[PT_PORTAL]);
    print_if_any("grates", found.faces_of_kind[PT_GRATE]);
    print_if_any("mirrors", found.faces_of_kind[PT_MIRROR]);
    print_if_any("teleports", found.teleports);
    print_if_any("doors", desc->door_count);
    print_count("details", found.details);
    print_if_any("objects", desc->object_count);
    print_if_any("sprites", desc->sprite_count);
    print_if_any("light maps", found.light_maps);
    printf("%-14s%.1f on average, %u at most\n", "faces a cell",
           (double)found.faces / desc->cell_count, found.most_faces);
    print_count("materials", desc->material_count);
    printf("%-14s%u, with %" PRIu64 " texels\n", "textures", desc->texture_count, found.texels);
    // The cells of a soup reach far past it.
    const pt_vec3 low = source->soup.count ? source->soup.low : found.low;
    const pt_vec3 high = source->soup.count ? source->soup.high : found.high;
    printf("%-14s%.8g,%.8g,%.8g to %.8g,%.8g,%.8g\n", "bounds", low.x, low.y, low.z, high.x, high.y,
           high.z);
    for (uint32_t i = 0; i < source->left_out_count; i++)
        printf("%-14s%s\n", "left out", source->left_out[i]);
    print_count("frames", source->frame_count);
    const pt_camera *first = &source->frames[0].camera;
    printf("%-14s%.8g,%.8g,%.8g,%g,%g,%g,%g\n", "first camera", first->position.x,
           first->position.y, first->position.z, first->yaw, first->pitch, first->roll, first->fov);
    printf("%-14sxxh3:%016" PRIx64 "\n", "scene_hash", scene_hash(source));
}

static pt_status print_estimates(const workload *work, pt_renderer *renderer, pt_frame job,
                                 uint32_t views, pt_error *err) {
    scaling_estimate found[SCALING_ESTIMATES] = {
        {.workers = 1}, {.workers = 8}, {.workers = 32}, {.workers = 128}};
    const pt_status status = estimate_scaling(work, renderer, job, views, found, err);
    if (status) return status;
    printf("\nScaling ESTIMATE at %ux%u, not a measurement: tile costs from one thread, replayed\n"
           "through the scheduler as if workers shared no memory bandwidth and woke at no cost.\n"
           "%7s %11s %13s %19s\n",
           job.target.size.width, job.target.size.height, "workers", "tile", "estimated ms",
           "estimated speed-up");
    for (const scaling_estimate *row = found; row < found + SCALING_ESTIMATES; row++)
        printf("%7u %7ux%-3u %13.4f %18.1fx\n", row->workers, row->tile.width, row->tile.height,
               row->mean_ms, found[0].mean_ms / row->mean_ms);
    if (views > 1) printf("Each call has %u views; the times are per view.\n", views);
    return PT_OK;
}

static pt_status print_culling(const workload *work, pt_renderer *renderer, pt_frame job,
                               pt_error *err) {
    culling_result found;
    const pt_status status = measure_culling(work, renderer, job, &found, err);
    if (status) return status;
    printf("\nVisibility query for %d cubes of side %g, on one thread; means over %u frames:\n",
           CULLING_BOXES, found.box_side, work->frame_count);
    printf("%-14s%.4f ms\n", "query", found.query_ms);
    printf("%-14s%.4f ms at %ux%u, without shading\n", "frame", found.frame_ms,
           job.target.size.width, job.target.size.height);
    printf("%-14s%.2f boxes\n", "reported", found.reported);
    printf("%-14s%.2f of those, or seen only in a mirror or teleport\n", "hidden", found.hidden);
    return PT_OK;
}

static pt_status print_measurements(const options *chosen, scene *source, pt_error *err) {
    bench_context machine;
    workload work = {0};
    pt_frame job = {.settings = options_for_frame(chosen)};
    pt_status status = bench_context_open(&machine, PT_BIND_CORES, err);
    if (!status) status = workload_create(source, chosen->frames, &work, err);
    if (!status)
        status =
            target_allocate(chosen->axes.sizes.values[0].size, TARGET_DEPTHS, &job.target, err);
    pt_frame replayed = job;
    if (!chosen->axes.with_depth) replayed.target.depths = NULL;
    const uint32_t views = chosen->axes.views ? chosen->axes.views : 1;
    if (!status && option_given(chosen, OPTION_SCALING))
        status = print_estimates(&work, machine.renderer, replayed, views, err);
    if (!status && option_given(chosen, OPTION_CULLING))
        status = print_culling(&work, machine.renderer, job, err);
    target_free(&job.target);
    workload_free(&work);
    bench_context_close(&machine);
    return status;
}

pt_status perform_info(options *chosen, pt_error *err) {
    const pt_scene_options sources = options_for_catalog(chosen);
    catalog scenes = {0};
    pt_status status = check_combination(chosen, err);
    if (!status)
        status = catalog_expand(chosen->operands.items, chosen->operands.count, &scenes, err);
    for (uint32_t i = 0; !status && i < scenes.count; i++) {
        scene *source;
        status = catalog_load(&scenes.entries[i], &sources, &source, err);
        if (status) break;
        console_clear_progress();
        if (i) putchar('\n');
        describe(source);
        (void)fflush(stdout);
        print_scene_warnings(source);
        cell_overlap overlap;
        status = find_cell_overlap(source, &overlap, err);
        if (overlap.found) console_tell("warning: %s: %s", source->name, overlap.description);
        if (!status &&
            (option_given(chosen, OPTION_SCALING) || option_given(chosen, OPTION_CULLING)))
            status = print_measurements(chosen, source, err);
        scene_destroy(source);
    }
    catalog_free(&scenes);
    return status;
}

pt_status perform_export(options *chosen, pt_error *err) {
    const pt_scene_options sources = options_for_catalog(chosen);
    scene *source;
    pt_status status = pt_scene_open(chosen->operands.items[0], &sources, &source, err);
    if (status) return status;
    print_scene_warnings(source);
    status = scene_write_json(source, chosen->texts[OPTION_OUT], err);
    scene_destroy(source);
    return status;
}
