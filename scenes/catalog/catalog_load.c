#include "scenes/catalog/catalog.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/doom/doom.h"
#include "scenes/formats/json.h"
#include "scenes/formats/mesh/memory.h"
#include "scenes/formats/path.h"
#include "scenes/formats/quake/quake.h"
#include "scenes/generators/generators.h"

#include <stdlib.h>

static pt_status build_generator(const catalog_entry *entry, scene_builder *builder,
                                 pt_error *err) {
    generator_request request;
    pt_status status = generator_parse(entry->generator, &request, err);
    if (!status) status = generator_build(&request, builder, err);
    return status ? fail_at(err, status, "%s", entry->name) : PT_OK;
}

static pt_status build_level(const catalog_entry *entry, const pt_scene_options *options,
                             scene_builder *builder, pt_error *err) {
    const size_t count = options->file_count;
    char **found = calloc(count + 1, sizeof *found); // The resources, then the IWAD.
    if (!found) return fail_no_memory(err);
    pt_status status = options->iwad && entry->kind == CATALOG_DOOM
                           ? file_find(options->iwad, &found[count], err)
                           : PT_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = file_find(options->files[i], &found[i], err);
    const char *const *files = (const char *const *)found;
    if (!status && entry->kind == CATALOG_DOOM)
        status = doom_load_map(&(doom_source){entry->path, entry->map, found[count], files, count},
                               builder, err);
    else if (!status)
        status = quake_load(
            &(quake_source){entry->path, entry->map, options->palette, files, count}, builder, err);
    for (size_t i = 0; i <= count; i++) free(found[i]);
    free(found);
    return status;
}

typedef struct load_step {
    pt_progress progress;
    const char *scene, *activity;
} load_step;

static void report_step(void *context, double share_done) {
    const load_step *step = context;
    if (step->progress.report)
        step->progress.report(step->progress.context, step->scene, step->activity, share_done);
}

static pt_status build_mesh(const catalog_entry *entry, const pt_scene_options *options,
                            scene_builder *builder, pt_error *err) {
    load_step reading = {options->progress, entry->name, "reading"};
    return mesh_load(entry->path, &entry->mesh, (partition_progress){report_step, &reading},
                     builder, err);
}

static pt_status build(const catalog_entry *entry, const pt_scene_options *options,
                       scene_builder *builder, pt_error *err) {
    switch (entry->kind) {
    case CATALOG_GENERATOR: return build_generator(entry, builder, err);
    case CATALOG_JSON: return scene_read_json(entry->path, builder, err);
    case CATALOG_MESH: return build_mesh(entry, options, builder, err);
    case CATALOG_MESH_IN_MEMORY: return mesh_add_from_memory(entry->triangles, builder, err);
    case CATALOG_DOOM:
    case CATALOG_QUAKE: break;
    }
    return build_level(entry, options, builder, err);
}

pt_status catalog_load(const catalog_entry *entry, const pt_scene_options *options, scene **out,
                       pt_error *err) {
    static const pt_scene_options no_options;
    if (!options) options = &no_options;
    *out = NULL;
    scene_builder *builder = scene_builder_create();
    if (!builder) return fail_no_memory(err);
    camera_path path = {0};
    const char *path_file = options->path ? options->path : entry->camera_path;
    pt_status status = path_file ? camera_path_read(path_file, &path, err) : PT_OK;
    load_step cutting = {options->progress, entry->name, "cutting into cells"};
    scene_report_progress(builder, (partition_progress){report_step, &cutting});
    if (options->eye) scene_enclose_eye(builder, *options->eye);
    if (!status) status = build(entry, options, builder, err);
    if (!status) {
        if (path.count) scene_clear_frames(builder);
        for (uint32_t i = 0; i < path.count; i++)
            scene_add_frame(builder, &(scene_frame){.camera = path.cameras[i]});
        status = scene_builder_finish(builder, entry->name, out, err);
    }
    free(path.cameras);
    scene_builder_destroy(builder);
    return status;
}
