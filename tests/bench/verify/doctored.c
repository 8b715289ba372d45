#include "tests/bench/verify/doctored.h"

static pt_target trace_within(fixture *in, pt_shading shading, const pt_limits *limits) {
    pt_error err;
    const pt_target canvas = canvas_create(SIZE);
    expect_ok(reference_set_frame(in->ref, in->source->frames, SIZE, limits, &err), &err);
    expect_ok(reference_draw(in->ref, &canvas, shading, &err), &err);
    return canvas;
}

pt_target trace(fixture *in, pt_shading shading) { return trace_within(in, shading, NULL); }

static const uint32_t MAGENTA = 0xffff00ff; // In no scene here.

bool scene_passes(scene *world, doctored_pixel pixel, pt_settings settings) {
    fixture in = fixture_open(world);
    pt_target canvas = trace_within(&in, settings.shading, settings.limits);
    canvas.ids[canvas_at(&canvas, pixel.x, pixel.y)] = pixel.id;
    canvas.pixels[canvas_at(&canvas, pixel.x, pixel.y)] = MAGENTA;
    pixel_tally tally = {0};
    pt_error err;
    settings.draw = pixel.draw;
    pt_target without_depths = canvas; // They are those of the polygon that was there.
    without_depths.depths = NULL;
    expect_ok(reference_check(in.ref, &without_depths, &settings, &tally, &err), &err);
    canvas_destroy(&canvas);
    fixture_close(&in);
    return wrong_pixels(&tally) == 0;
}

bool passes(scene_builder *builder, doctored_pixel pixel) {
    return scene_passes(rooms_finish(builder, (pt_camera){0}), pixel,
                        (pt_settings){.shading = PT_SHADING_NONE});
}

bool passes_in_any_colour(scene_builder *builder, doctored_pixel pixel) {
    return scene_passes(rooms_finish(builder, (pt_camera){0}), pixel, (pt_settings){0});
}

scene_builder *cube_with(const room *panels, uint32_t count) {
    scene_builder *builder = rooms_begin();
    rooms_add(builder, &CUBE, 1, NULL);
    for (uint32_t i = 0; i < count; i++) rooms_add_panel(builder, 0, &panels[i]);
    return builder;
}

room panel_at(double x) { return (room){{x, -1, -1}, {x, 1, 1}, RED, 0}; }
