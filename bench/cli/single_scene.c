#include "bench/cli/single_scene.h"

#include "bench/cli/console.h"
#include "scenes/base/failure.h"

pt_status check_combination(const options *chosen, pt_error *err) {
    const pt_settings settings = options_for_frame(chosen);
    if (variant_draws(settings.variant, settings.draw)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "%s has no --draw %s", settings.variant->name,
                     name_of(&draw_names, (int)settings.draw));
}

void print_scene_warnings(const scene *source) {
    console_clear_progress();
    for (uint32_t i = 0; i < source->warning_count; i++)
        console_tell("warning: %s: %s", source->name, source->warnings[i]);
}

static pt_status select_frame(const options *chosen, single_scene *opened, pt_error *err) {
    const scene *source = opened->source;
    if (chosen->frame >= source->frame_count)
        return fail_with(err, PT_BAD_ARGUMENT, "--frame %u: the path of %s has frames 0 to %u",
                         chosen->frame, source->name, source->frame_count - 1);
    opened->frame = source->frames[chosen->frame];
    if (!option_given(chosen, OPTION_CAMERA)) return PT_OK;
    opened->frame.camera = chosen->camera;
    pt_location place;
    if (pt_world_locate(source->world, chosen->camera.position, &place)) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "--camera %s: frame %u is in no cell of %s",
                     chosen->texts[OPTION_CAMERA], chosen->frame, source->name);
}

static pt_status show_preparation(void *context, double done, pt_error *err) {
    return console_progress(context, "preparing", done, err);
}

// The first frame would do it too, but without a sign of life.
static pt_status prepare_variant(const options *chosen, const single_scene *opened, pt_error *err) {
    const pt_variant *variant = options_for_frame(chosen).variant;
    const pt_preparation_progress progress = {show_preparation, (void *)variant->name};
    const pt_status status = pt_prepare_variant(opened->machine.renderer, opened->source->world,
                                                variant, &progress, NULL, err);
    console_clear_progress();
    return status;
}

pt_status single_scene_open(const options *chosen, single_scene *out, pt_error *err) {
    *out = (single_scene){0};
    pt_scene_options sources = options_for_catalog(chosen);
    if (option_given(chosen, OPTION_CAMERA)) sources.eye = &chosen->camera.position;
    pt_status status = check_combination(chosen, err);
    if (!status) status = pt_scene_open(chosen->operands.items[0], &sources, &out->source, err);
    if (!status) status = select_frame(chosen, out, err);
    if (!status) print_scene_warnings(out->source);
    if (!status) status = bench_context_open(&out->machine, (pt_binding)chosen->binding, err);
    if (!status)
        status =
            bench_context_use_threads(&out->machine, chosen->axes.threads.values[0].threads, err);
    return status ? status : prepare_variant(chosen, out, err);
}

void single_scene_close(single_scene *closed) {
    bench_context_close(&closed->machine);
    scene_destroy(closed->source);
}
