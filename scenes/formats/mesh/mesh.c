#include "scenes/formats/mesh/mesh.h"

#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/formats/mesh/soup.h"
#include "scenes/vector.h"

#include <float.h>
#include <inttypes.h>

enum { NAMES_LISTED = 3 };

mesh_format mesh_format_of(const char *path) {
    static const struct {
        const char *extension;
        mesh_format format;
    } known[] = {{".obj", MESH_OBJ},     {".gltf", MESH_GLTF}, {".glb", MESH_GLTF},
                 {".dae", MESH_COLLADA}, {".fbx", MESH_FBX},   {".ply", MESH_PLY},
                 {".stl", MESH_STL}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (path_has_extension(path, known[i].extension)) return known[i].format;
    return MESH_NO_FORMAT;
}

// ---- What the user is told ----

static void list_names(pt_error *line, const char *heading, const text_list *names) {
    for (size_t i = 0; i < names->count && i < NAMES_LISTED; i++)
        fail_more(line, "%s%.80s", i ? ", " : heading, names->items[i]);
    if (names->count > NAMES_LISTED) fail_more(line, " and %zu more", names->count - NAMES_LISTED);
}

static void warn_of_placeholders(const mesh_model *model, const decoded_image *images,
                                 scene_builder *builder) {
    pt_error causes = {0};
    list_names(&causes, "; missing: ", &model->missing_files);
    list_names(&causes, "; outside the mesh's folder, unless root=FOLDER allows it: ",
               &model->outside_files);
    size_t unreadable = 0;
    for (size_t i = 0; i < model->images.count; i++)
        if (images[i].status && !unreadable++)
            fail_more(&causes, "; %s%s", model->images.items[i].path ? "" : "an embedded image: ",
                      images[i].failure.message);
    if (unreadable > 1) fail_more(&causes, ", and %zu more images cannot be read", unreadable - 1);
    if (causes.message[0]) scene_warn(builder, "drawn with placeholders%s", causes.message);
}

static void note_left_out(const mesh_model *model, soup_summary summary, scene_builder *builder) {
    scene_note_count_left_out(builder, "see-through triangles", summary.see_through);
    scene_note_count_left_out(builder, "triangles without area", summary.without_area);
    for (size_t i = 0; i < model->left_out.count; i++)
        scene_note_left_out(builder, model->left_out.items[i]);
}

// OBJ and glTF files are placed in doubles. The others have passed through Assimp's floats.
static void warn_of_rounding(mesh_format format, const soup_summary *soup, scene_builder *builder) {
    const double step = vec3_length(soup->low) * FLT_EPSILON;
    if (format != MESH_OBJ && format != MESH_GLTF &&
        step > vec3_distance(soup->low, soup->high) / 10000)
        scene_warn(builder,
                   "it is so far from the origin that its points are rounded by up to %.1g; move "
                   "it there, or save it as OBJ",
                   step);
}

// ---- Loading ----

static pt_status add_surfaces(mesh_model *model, scene_builder *builder, mesh_surface *out,
                              pt_error *err) {
    decoded_image *images = arena_allocate(&model->storage, model->images.count, sizeof *images);
    if (!images) return fail_no_memory(err);
    pt_status status = images_decode(model, images, err);
    if (!status && !surfaces_add(model, images, builder, out)) status = fail_no_memory(err);
    if (!status) warn_of_placeholders(model, images, builder);
    for (size_t i = 0; i < model->images.count; i++) free(images[i].picture.pixels);
    return status;
}

pt_status mesh_add_model(mesh_model *model, mesh_format format, const mesh_options *options,
                         scene_builder *builder, pt_error *err) {
    mesh_surface *surfaces =
        arena_allocate(&model->storage, model->materials.count, sizeof *surfaces);
    if (!surfaces) return fail_no_memory(err);
    soup_summary summary;
    pt_status status = add_surfaces(model, builder, surfaces, err);
    if (!status) status = soup_add_model(model, surfaces, options, builder, &summary, err);
    if (status) return status;
    if (!summary.added)
        return fail_with(err, PT_BAD_ARGUMENT,
                         "it has no triangles to draw: %" PRIu64 " are see-through and %" PRIu64
                         " have no area",
                         summary.see_through, summary.without_area);
    note_left_out(model, summary, builder);
    warn_of_rounding(format, &summary, builder);
    scene_limit_cells(builder, options->max_cells);
    return PT_OK;
}

pt_status mesh_load(const char *path, const mesh_options *options, partition_progress progress,
                    scene_builder *builder, pt_error *err) {
    mesh_model model;
    pt_status status = model_read(path, options, progress, &model, err);
    if (!status) status = mesh_add_model(&model, mesh_format_of(path), options, builder, err);
    model_free(&model);
    return status ? fail_at(err, status, "%s", path) : PT_OK;
}
