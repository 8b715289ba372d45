#include "tests/pictures/fixture.h"

#include "scenes/base/random.h"
#include "tests/testing.h"

#include <inttypes.h>

static const pt_size TILES[] = {{0, 0}, {16, 16}, {32, 16}, {16, 48}, {64, 64}, {2048, 128}};

fixture fixture_open(scene *source) {
    fixture opened = {.source = source};
    pt_error err;
    expect_ok(reference_create(source, 0, &opened.ref, &err), &err);
    expect_ok(pt_renderer_create(&(pt_options){.thread_count = 1, .binding = PT_BIND_NONE},
                                 &opened.single, &err),
              &err);
    expect_ok(pt_renderer_create(&(pt_options){.thread_count = 3, .binding = PT_BIND_NONE},
                                 &opened.threaded, &err),
              &err);
    return opened;
}

void fixture_close(fixture *self) {
    pt_renderer_destroy(self->single);
    pt_renderer_destroy(self->threaded);
    reference_destroy(self->ref);
    scene_destroy(self->source);
}

static void render(fixture *in, pt_renderer *renderer, const shot *taken, pt_frame frame) {
    frame.world = in->source->world;
    frame.camera = taken->frame.camera;
    frame.settings.shading = taken->shading;
    frame.settings.limits = taken->limits;
    pt_error err;
    expect_ok(pt_render(renderer, &frame, &err), &err);
    pt_renderer_rest(renderer);
    in->pictures++;
}

static void prepare(fixture *in, const shot *taken) {
    pt_error err;
    expect_ok(scene_pose(in->source, &taken->frame, &err), &err);
    expect_ok(reference_set_frame(in->ref, &taken->frame, taken->size, taken->limits, &err), &err);
}

pt_target fixture_draw(fixture *in, const shot *taken, pt_settings settings,
                       pt_counters *counters) {
    prepare(in, taken);
    const pt_target canvas = canvas_create(taken->size);
    render(in, in->single, taken,
           (pt_frame){.target = canvas, .settings = settings, .counters = counters});
    return canvas;
}

static pixel_tally check(fixture *in, const shot *taken, pt_draw draw, const pt_target *canvas) {
    const pt_settings settings = {.draw = draw, .shading = taken->shading};
    pixel_tally tally = {0};
    pt_error err;
    expect_ok(reference_check(in->ref, canvas, &settings, &tally, &err), &err);
    pixel_tally_add(&in->tally, &tally);
    in->checked_pixels += (uint64_t)taken->size.width * taken->size.height;
    return tally;
}

pixel_tally fixture_check(fixture *in, const shot *taken, pt_settings settings) {
    pt_target canvas = fixture_draw(in, taken, settings, NULL);
    const pixel_tally tally = check(in, taken, settings.draw, &canvas);
    canvas_destroy(&canvas);
    return tally;
}

typedef struct frame_check {
    fixture *in;
    const shot *taken;
    pt_settings settings;
    pt_target first_clipped;
    bool passed;
} frame_check;

static void expect_none(frame_check *run, uint64_t pixels, const char *fault) {
    if (pixels == 0) return;
    const pt_settings *used = &run->settings;
    const shot *taken = run->taken;
    const pt_camera *camera = &taken->frame.camera;
    print_error("%" PRIu64 " pixels %s: %s, %s, %s, isa %d, shading %d, %ux%u, tile %ux%u, "
                "camera %.17g,%.17g,%.17g,%.17g,%.17g,%.17g,%.17g\n",
                pixels, fault, run->in->source->name, used->variant->name,
                used->draw == PT_DRAW_WHOLE ? "whole" : "clipped", used->isa, taken->shading,
                taken->size.width, taken->size.height, used->tile.width, used->tile.height,
                camera->position.x, camera->position.y, camera->position.z, camera->yaw,
                camera->pitch, camera->roll, camera->fov);
    run->passed = false;
}

// The second picture comes from the code that is timed: no counters, and often no ids or depths.
static void check_instruction_sets(frame_check *run, const pt_target *first) {
    for (pt_isa isa = PT_ISA_BASE; isa <= PT_ISA_NEON; isa++) {
        if (!pt_isa_supported(isa)) continue;
        const uint64_t rng = random_mix(run->in->pictures);
        pt_target canvas = canvas_create(first->size), target = canvas;
        if (rng % 2 && run->taken->shading != PT_SHADING_NONE) target.ids = NULL;
        if (rng / 16 % 2) target.depths = NULL;
        run->settings.isa = isa;
        render(run->in, rng / 2 % 8 ? run->in->single : run->in->threaded, run->taken,
               (pt_frame){.target = target, .settings = run->settings});
        expect_none(run,
                    canvas_differences(first, first->pixels, target.pixels) +
                        (target.ids ? canvas_differences(first, first->ids, target.ids) : 0) +
                        (target.depths ? canvas_depth_differences(first, &target) : 0),
                    "depend on the instruction set or the threads");
        canvas_destroy(&canvas);
    }
}

// Such as details, which are drawn over what lies behind them.
static bool has_layers(const pt_world_desc *desc) {
    uint32_t plain_faces = 0;
    for (uint32_t cell = 0; cell < desc->cell_count; cell++) {
        const pt_range faces = desc->cells[cell].faces;
        for (uint32_t i = faces.first; i < faces.first + faces.count; i++)
            plain_faces += desc->polygons[i].kind != PT_GRATE;
    }
    return plain_faces < desc->polygon_count + desc->sprite_count;
}

static void check_clipped(frame_check *run, const pt_target *canvas, const pt_counters *counted) {
    const uint64_t pixels = (uint64_t)canvas->size.width * canvas->size.height;
    if (counted->pixels_written > pixels && !has_layers(&run->in->source->desc))
        expect_none(run, counted->pixels_written - pixels, "are written twice");
    const pt_target *first = &run->first_clipped;
    if (!first->ids) return;
    expect_none(run,
                canvas_differences(first, first->pixels, canvas->pixels) +
                    canvas_differences(first, first->ids, canvas->ids) +
                    canvas_depth_differences(first, canvas),
                "depend on the variant or the tile");
}

static void check_mode(frame_check *run, const pt_variant *variant, pt_draw draw) {
    const pt_size tile = TILES[random_mix(run->in->pictures) % (sizeof TILES / sizeof *TILES)];
    // Under `whole` the picture may depend on the tile, and the default tile on the threads.
    const pt_size size = run->taken->size;
    run->settings = (pt_settings){
        .variant = variant,
        .draw = draw,
        .tile = tile.width ? tile : pt_default_tile(run->in->single, size, 1),
    };
    pt_target canvas = canvas_create(size);
    pt_counters counted = {0};
    render(run->in, run->in->single, run->taken,
           (pt_frame){.target = canvas, .settings = run->settings, .counters = &counted});
    const pixel_tally tally = check(run->in, run->taken, draw, &canvas);
    expect_none(run, tally.wrong_visibility, "show the wrong polygon or depth");
    expect_none(run, tally.wrong_color, "have the wrong colour");
    if (!counted.cutoffs) expect_none(run, tally.cut_off, "are cut off, but none is counted");
    if (!counted.pixels_repaired) expect_none(run, tally.repaired, "are repaired, but uncounted");
    if (draw == PT_DRAW_CLIPPED) check_clipped(run, &canvas, &counted);
    check_instruction_sets(run, &canvas);
    if (draw == PT_DRAW_CLIPPED && !run->first_clipped.ids)
        run->first_clipped = canvas;
    else
        canvas_destroy(&canvas);
}

bool fixture_check_all(fixture *in, const shot *taken) {
    prepare(in, taken);
    frame_check run = {.in = in, .taken = taken, .passed = true};
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        const pt_variant *variant = pt_variant_at(i);
        if (variant->draws_clipped) check_mode(&run, variant, PT_DRAW_CLIPPED);
        if (variant->draws_whole) check_mode(&run, variant, PT_DRAW_WHOLE);
    }
    canvas_destroy(&run.first_clipped);
    return run.passed;
}
