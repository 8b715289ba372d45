// The calls of portalscenes.h.
#include "scenes/base/failure.h"
#include "scenes/catalog/catalog.h"

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>

// What the calling thread may have set, and loading must not depend on.
typedef struct host_state {
    fenv_t floating_point;
    locale_t locale;
} host_state;

static host_state use_defaults(void) {
    // glibc hands out its built-in object for this locale: there is nothing to fail or to free.
    host_state host = {.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0))};
    (void)fegetenv(&host.floating_point);
    (void)fesetenv(FE_DFL_ENV);
    return host;
}

static void restore(const host_state *host) {
    (void)fesetenv(&host->floating_point);
    uselocale(host->locale);
}

// ---- Lists ----

pt_status pt_scene_list_create(const char *argument, pt_scene_list **out, pt_error *err) {
    *out = NULL;
    if (!argument) return fail_with(err, PT_BAD_ARGUMENT, "the scene's name is NULL");
    pt_scene_list *list = malloc(sizeof *list);
    if (!list) return fail_no_memory(err);
    const host_state host = use_defaults();
    const pt_status status = catalog_expand(&argument, 1, list, err);
    restore(&host);
    if (status)
        free(list);
    else
        *out = list;
    return status;
}

void pt_scene_list_destroy(pt_scene_list *list) {
    if (list) catalog_free(list);
    free(list);
}

const char *pt_scene_list_at(const pt_scene_list *list, uint32_t index) {
    return index < list->count ? list->entries[index].argument : NULL;
}

// ---- Scenes ----

static pt_status load(const catalog_entry *entry, const pt_scene_options *options, pt_scene **out,
                      pt_error *err) {
    const host_state host = use_defaults();
    const pt_status status = catalog_load(entry, options, out, err);
    restore(&host);
    return status;
}

pt_status pt_scene_open(const char *argument, const pt_scene_options *options, pt_scene **out,
                        pt_error *err) {
    *out = NULL;
    pt_scene_list *list;
    pt_status status = pt_scene_list_create(argument, &list, err);
    if (!list) return status;
    if (list->count == 1)
        status = load(&list->entries[0], options, out, err);
    else
        status = fail_with(err, PT_BAD_ARGUMENT, "%s names %u scenes; choose one, such as %s",
                           argument, list->count, pt_scene_list_at(list, 0));
    pt_scene_list_destroy(list);
    return status;
}

pt_status pt_scene_from_mesh(const pt_mesh *mesh, const pt_scene_options *options, pt_scene **out,
                             pt_error *err) {
    const catalog_entry entry = {.kind = CATALOG_MESH_IN_MEMORY, .name = "mesh", .triangles = mesh};
    return load(&entry, options, out, err);
}

void pt_scene_destroy(pt_scene *opened) { scene_destroy(opened); }

pt_world *pt_scene_world(const pt_scene *opened) { return opened->world; }

pt_scene_info pt_scene_describe(const pt_scene *opened) {
    return (pt_scene_info){.name = opened->name,
                           .desc = &opened->desc,
                           .frame_count = opened->frame_count,
                           .warnings = opened->warnings,
                           .warning_count = opened->warning_count,
                           .left_out = opened->left_out,
                           .left_out_count = opened->left_out_count};
}

pt_camera pt_scene_camera(const pt_scene *opened, uint32_t frame) {
    return opened->frames[frame % opened->frame_count].camera;
}

pt_status pt_scene_pose(pt_scene *opened, uint32_t frame, pt_error *err) {
    return scene_pose(opened, &opened->frames[frame % opened->frame_count], err);
}
