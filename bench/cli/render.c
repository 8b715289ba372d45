// The commands `render` and `view`.
#include "bench/cli/commands.h"
#include "bench/cli/console.h"
#include "bench/cli/floor_plan.h"
#include "bench/cli/single_scene.h"
#include "bench/measure/findings.h"
#include "bench/viewer/viewer.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/png.h"
#include "scenes/base/random.h"

#include <string.h>

// A file's name, cut where the frame's number goes.
typedef struct numbered_name {
    const char *head, *dash, *tail;
    int head_length, digits;
    bool has_pattern;
} numbered_name;

// The name is never used as a format: only %d and %0Nd mean anything in it.
static numbered_name cut_name(const char *path) {
    const char *name = path_base_name(path);
    for (const char *mark = name; (mark = strchr(mark, '%')); mark++) {
        const bool padded = mark[1] == '0' && mark[2] >= '1' && mark[2] <= '9';
        const char *letter = mark + (padded ? 3 : 1);
        if (*letter == 'd')
            return (numbered_name){
                path, "", letter + 1, (int)(mark - path), padded ? mark[2] - '0' : 1, true};
    }
    const char *tail = strrchr(name, '.') ? strrchr(name, '.') : strchr(name, '\0');
    return (numbered_name){path, "-", tail, (int)(tail - path), 4, false};
}

// NULL if memory runs out.
static const char *name_of_frame(numbered_name name, uint32_t frame, arena *storage) {
    return arena_format(storage, "%.*s%s%0*u%s", name.head_length, name.head, name.dash,
                        name.digits, frame, name.tail);
}

static void paint_ids(const pt_target *target) {
    for (uint32_t y = 0; y < target->size.height; y++) {
        for (size_t i = y * target->stride; i < y * target->stride + target->size.width; i++) {
            const uint32_t id = target->ids[i] & ~PT_ID_REPAIRED;
            const uint32_t color = id == PT_ID_CUTOFF ? 0 : (uint32_t)random_mix(id + 1);
            target->pixels[i] = color | UINT32_C(0xff000000);
        }
    }
}

static pt_status save_frame(const single_scene *set, const scene_frame *frame, pt_frame job,
                            const char *path, pt_error *err) {
    job.world = set->source->world;
    job.camera = frame->camera;
    pt_status status = scene_pose(set->source, frame, err);
    if (!status) status = pt_render(set->machine.renderer, &job, err);
    if (status) return status;
    pt_renderer_rest(set->machine.renderer);
    if (job.target.ids) paint_ids(&job.target);
    return image_write_png(path, job.target.pixels, job.target.size, job.target.stride, err);
}

static pt_status save_path(options *chosen, const single_scene *set, pt_frame job,
                           numbered_name name, pt_error *err) {
    const char *folder = arena_format(&chosen->storage, "%.*s.",
                                      (int)(path_base_name(name.head) - name.head), name.head);
    workload work = {0};
    pt_status status = folder ? folder_create(folder, err) : fail_no_memory(err);
    if (!status) status = workload_create(set->source, chosen->frames, &work, err);
    console_catch_interrupts();
    for (uint32_t i = 0; !status && i < work.frame_count; i++) {
        const char *path = name_of_frame(name, workload_frame_number(&work, i), &chosen->storage);
        status = path ? console_progress(path, "drawing", (double)i / work.frame_count, err)
                      : fail_no_memory(err);
        if (!status) status = save_frame(set, &work.frames[i], job, path, err);
    }
    workload_free(&work);
    return status;
}

static pt_status save_plan(const options *chosen, pt_error *err) {
    single_scene set;
    pt_target target = {0};
    pt_status status = single_scene_open(chosen, &set, err);
    if (!status) status = target_allocate(chosen->axes.sizes.values[0].size, false, &target, err);
    if (!status) {
        const bool has_height =
            option_given(chosen, OPTION_FRAME) || option_given(chosen, OPTION_CAMERA);
        const floor_heights floors = has_height ? (floor_heights){{set.frame.camera.position.z}, 1}
                                                : floor_plan_find_floors(set.source);
        floor_plan_draw(set.source, &floors, &target);
        status = image_write_png(chosen->texts[OPTION_OUT], target.pixels, target.size,
                                 target.stride, err);
        pt_error heights = {0};
        for (uint32_t i = 0; i < floors.count; i++)
            fail_more(&heights, "%s%g", i ? ", " : "", floors.items[i]);
        if (!status) console_tell("sections at z = %s", heights.message);
    }
    target_free(&target);
    single_scene_close(&set);
    return status;
}

pt_status perform_render(options *chosen, pt_error *err) {
    if (option_given(chosen, OPTION_PLAN)) return save_plan(chosen, err);
    const char *path = chosen->texts[OPTION_OUT];
    const numbered_name name = cut_name(path);
    const bool is_single =
        option_given(chosen, OPTION_FRAME) || option_given(chosen, OPTION_CAMERA);
    const bool is_path = option_given(chosen, OPTION_FRAMES) || (name.has_pattern && !is_single);
    if (name.has_pattern && !is_path) path = name_of_frame(name, chosen->frame, &chosen->storage);
    if (!path) return fail_no_memory(err);
    pt_counters counters = {0};
    pt_frame job = {.settings = options_for_frame(chosen), .counters = &counters};
    const bool shows_ids = job.settings.shading == PT_SHADING_NONE;
    if (shows_ids && job.settings.overlay != PT_OVERLAY_NONE)
        return fail_with(err, PT_BAD_ARGUMENT, "--overlay needs a --shading other than none");

    single_scene set;
    pt_status status = single_scene_open(chosen, &set, err);
    if (!status)
        status = target_allocate(chosen->axes.sizes.values[0].size, shows_ids, &job.target, err);
    if (!status)
        status = is_path ? save_path(chosen, &set, job, name, err)
                         : save_frame(&set, &set.frame, job, path, err);
    if (!status && counters.cutoffs)
        console_tell("warning: " CUTOFF_WARNING, set.source->name, chosen->limits.depth,
                     chosen->limits.bounces);
    target_free(&job.target);
    single_scene_close(&set);
    return status;
}

pt_status perform_view(options *chosen, pt_error *err) {
    if (viewer_missing())
        return fail_with(err, PT_BAD_ARGUMENT, "the viewer is not in this build, which lacked %s",
                         viewer_missing());
    single_scene set;
    pt_status status = single_scene_open(chosen, &set, err);
    if (!status)
        status = viewer_show(&(viewer_options){.source = set.source,
                                               .renderer = set.machine.renderer,
                                               .settings = options_for_frame(chosen),
                                               .size = chosen->axes.sizes.values[0].size,
                                               .frame = chosen->frame,
                                               .camera = &set.frame.camera,
                                               .record_path = chosen->texts[OPTION_RECORD]},
                             err);
    single_scene_close(&set);
    return status;
}
