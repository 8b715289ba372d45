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

// A Portable Float Map: the bottom row comes first, and a negative scale means little-endian.
static pt_status save_depths(const pt_target *target, const char *path, pt_error *err) {
    file_writer file;
    const pt_status status = file_writer_open(&file, path, err);
    if (status) return status;
    (void)fprintf(file.stream, "Pf\n%u %u\n-1.0\n", target->size.width, target->size.height);
    for (size_t y = target->size.height; y-- > 0;)
        (void)fwrite(&target->depths[y * target->stride], sizeof(float), target->size.width,
                     file.stream);
    return file_writer_commit(&file, err);
}

// Either may be NULL.
typedef struct output_names {
    const char *picture, *depths;
} output_names;

static bool has_pattern(const char *path) { return path && cut_name(path).has_pattern; }

// In a path, a name without a pattern gets the number too. False if memory runs out.
static bool number_name(const char **path, uint32_t frame, bool is_path, arena *storage) {
    if (!*path || !(is_path || has_pattern(*path))) return true;
    *path = name_of_frame(cut_name(*path), frame, storage);
    return *path;
}

static pt_status name_outputs(options *chosen, uint32_t frame, bool is_path, output_names *out,
                              pt_error *err) {
    *out = (output_names){chosen->texts[OPTION_OUT], chosen->texts[OPTION_DEPTH]};
    return number_name(&out->picture, frame, is_path, &chosen->storage) &&
                   number_name(&out->depths, frame, is_path, &chosen->storage)
               ? PT_OK
               : fail_no_memory(err);
}

static pt_status save_frame(const single_scene *set, const scene_frame *frame, pt_frame job,
                            output_names names, pt_error *err) {
    job.world = set->source->world;
    job.camera = frame->camera;
    pt_status status = scene_pose(set->source, frame, err);
    if (!status) status = pt_render(set->machine.renderer, &job, err);
    if (status) return status;
    pt_renderer_rest(set->machine.renderer);
    if (names.depths) status = save_depths(&job.target, names.depths, err);
    if (status || !names.picture) return status;
    if (job.target.ids) paint_ids(&job.target);
    return image_write_png(names.picture, job.target.pixels, job.target.size, job.target.stride,
                           err);
}

static pt_status create_folder_of(const char *path, arena *storage, pt_error *err) {
    if (!path) return PT_OK;
    const char *folder = arena_format(storage, "%.*s.", (int)(path_base_name(path) - path), path);
    return folder ? folder_create(folder, err) : fail_no_memory(err);
}

static pt_status save_path(options *chosen, const single_scene *set, pt_frame job, pt_error *err) {
    workload work = {0};
    pt_status status = create_folder_of(chosen->texts[OPTION_OUT], &chosen->storage, err);
    if (!status) status = create_folder_of(chosen->texts[OPTION_DEPTH], &chosen->storage, err);
    if (!status) status = workload_create(set->source, chosen->frames, &work, err);
    console_catch_interrupts();
    for (uint32_t i = 0; !status && i < work.frame_count; i++) {
        output_names names;
        status = name_outputs(chosen, workload_frame_number(&work, i), true, &names, err);
        if (!status)
            status = console_progress(names.picture ? names.picture : names.depths, "drawing",
                                      (double)i / work.frame_count, err);
        if (!status) status = save_frame(set, &work.frames[i], job, names, err);
    }
    workload_free(&work);
    return status;
}

static pt_status save_plan(const options *chosen, pt_error *err) {
    single_scene set;
    pt_target target = {0};
    pt_status status = single_scene_open(chosen, &set, err);
    if (!status)
        status = target_allocate(chosen->axes.sizes.values[0].size, TARGET_PLAIN, &target, err);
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
    const bool is_numbered =
        has_pattern(chosen->texts[OPTION_OUT]) || has_pattern(chosen->texts[OPTION_DEPTH]);
    const bool is_single =
        option_given(chosen, OPTION_FRAME) || option_given(chosen, OPTION_CAMERA);
    const bool is_path = option_given(chosen, OPTION_FRAMES) || (is_numbered && !is_single);
    output_names names;
    pt_status status = name_outputs(chosen, chosen->frame, false, &names, err);
    if (status) return status;
    pt_counters counters = {0};
    pt_frame job = {.settings = options_for_frame(chosen), .counters = &counters};
    const bool shows_ids = job.settings.shading == PT_SHADING_NONE;
    if (shows_ids && job.settings.overlay != PT_OVERLAY_NONE)
        return fail_with(err, PT_BAD_ARGUMENT, "--overlay needs a --shading other than none");

    single_scene set;
    status = single_scene_open(chosen, &set, err);
    if (!status) scene_keep_only_world(set.source);
    const unsigned planes = (shows_ids ? TARGET_IDS : 0U) | (names.depths ? TARGET_DEPTHS : 0U);
    if (!status)
        status = target_allocate(chosen->axes.sizes.values[0].size, planes, &job.target, err);
    if (!status)
        status = is_path ? save_path(chosen, &set, job, err)
                         : save_frame(&set, &set.frame, job, names, err);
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
