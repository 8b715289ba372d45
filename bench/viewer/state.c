#include "bench/viewer/state.h"

#include "bench/results/config.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/builder/builder.h"
#include "scenes/formats/path.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

const char *viewer_keys(void) {
    return "  W A S D      fly; with Shift, faster\n"
           "  Space, C     up, down\n"
           "  Arrows       look around\n"
           "  Click        look with the mouse, until Escape\n"
           "  Wheel        change speed\n"
           "  V M T O      next variant, draw mode, shading, overlay\n"
           "  E            open or shut every door\n"
           "  N P          next or previous frame of the scene's path\n"
           "  R            start or stop recording a path\n"
           "  H            show or hide the keys\n"
           "  Q, Escape    quit\n";
}

static pt_status pose(viewer_state *self, const scene_frame *frame, pt_error *err) {
    surface_set_pose(self->surfaces, frame);
    return scene_pose(self->options->source, frame, err);
}

static pt_status go_to_frame(viewer_state *self, uint32_t index, pt_error *err) {
    const scene *source = self->options->source;
    const scene_frame *frame = &source->frames[index];
    self->frame = index;
    self->fly = (fly_camera){source, self->surfaces, frame->camera, false};
    for (uint32_t i = 0; i < source->desc.door_count; i++)
        self->doors[i] = (scene_door_state){i, scene_door_is_open(source, frame, i)};
    return pose(self, frame, err);
}

static void toggle_doors(viewer_state *self) {
    const scene *source = self->options->source;
    scene_frame frame = source->frames[self->frame];
    frame.doors = self->doors;
    frame.door_count = source->desc.door_count;
    bool any_shut = false;
    for (uint32_t i = 0; i < frame.door_count; i++) any_shut |= !self->doors[i].open;
    for (uint32_t i = 0; i < frame.door_count; i++) self->doors[i].open = any_shut;
    pose(self, &frame, &self->notice);
}

static bool variant_draws(const pt_variant *variant, pt_draw draw) {
    return draw == PT_DRAW_WHOLE ? variant->draws_whole : variant->draws_clipped;
}

static void next_draw_mode(viewer_state *self) {
    const pt_draw other = self->settings.draw == PT_DRAW_WHOLE ? PT_DRAW_CLIPPED : PT_DRAW_WHOLE;
    if (variant_draws(self->settings.variant, other)) self->settings.draw = other;
}

static void next_variant(viewer_state *self) {
    uint32_t index = 0;
    while (pt_variant_at(index) != self->settings.variant) index++;
    self->settings.variant = pt_variant_at((index + 1) % pt_variant_count());
    if (!variant_draws(self->settings.variant, self->settings.draw)) next_draw_mode(self);
}

// "path.csv", "path-2.csv", and so on.
static char *unused_name(const char *wanted) {
    const char *dot = strrchr(path_base_name(wanted), '.');
    const int stem = (int)(dot ? (size_t)(dot - wanted) : strlen(wanted));
    char *name = strdup(wanted);
    for (unsigned number = 2; name && access(name, F_OK) == 0; number++) {
        free(name);
        if (asprintf(&name, "%.*s-%u%s", stem, wanted, number, &wanted[stem]) < 0) return NULL;
    }
    return name;
}

// If saving fails the recording goes on, so that it is not lost.
static pt_status stop_recording(viewer_state *self, pt_error *err) {
    const uint32_t count = (uint32_t)self->recorded.count;
    if (count > 0) {
        const char *wanted = self->options->record_path;
        char *name = unused_name(wanted ? wanted : "path.csv");
        const pt_status status =
            name ? camera_path_write(name, self->recorded.items, count, err) : fail_no_memory(err);
        if (status == PT_OK) {
            fail_with(&self->notice, PT_OK, "saved; replay it with --path %s", name);
            fprintf(stderr, "%s\n", self->notice.message);
        }
        free(name);
        if (status != PT_OK) return status;
    }
    self->recording = false;
    self->recorded.count = 0;
    return PT_OK;
}

void viewer_state_press(viewer_state *self, int letter) {
    pt_settings *settings = &self->settings;
    const uint32_t frames = self->options->source->frame_count;
    switch (letter) {
    case 'v': next_variant(self); break;
    case 'm': next_draw_mode(self); break;
    case 't': settings->shading = (settings->shading + 1) % (unsigned)shading_names.count; break;
    case 'o': settings->overlay = (settings->overlay + 1) % (unsigned)overlay_names.count; break;
    case 'e': toggle_doors(self); break;
    case 'n': go_to_frame(self, (self->frame + 1) % frames, &self->notice); break;
    case 'p': go_to_frame(self, (self->frame + frames - 1) % frames, &self->notice); break;
    case 'r':
        if (self->recording)
            stop_recording(self, &self->notice);
        else
            self->recording = true;
        break;
    default: break;
    }
}

static bool same_view(const pt_camera *a, const pt_camera *b) {
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->yaw == b->yaw && a->pitch == b->pitch;
}

static pt_status record_camera(viewer_state *self, pt_error *err) {
    const size_t count = self->recorded.count;
    if (count > 0 && same_view(&self->recorded.items[count - 1], &self->fly.camera)) return PT_OK;
    if (count == SCENE_MAX_FRAMES) return stop_recording(self, err);
    return array_push(&self->recorded, self->fly.camera) ? PT_OK : fail_no_memory(err);
}

pt_status viewer_state_draw(viewer_state *self, const pt_target *target, pt_counters *counters,
                            pt_error *err) {
    const pt_frame frame = {.world = self->options->source->world,
                            .camera = self->fly.camera,
                            .target = *target,
                            .settings = self->settings,
                            .counters = counters};
    const pt_status status = pt_render(self->options->renderer, &frame, err);
    return status == PT_OK && self->recording ? record_camera(self, err) : status;
}

char *viewer_state_describe(const viewer_state *self) {
    const pt_settings *settings = &self->settings;
    char *text;
    const int length = asprintf(
        &text, "%s: %s, %s, %s, overlay %s%s", self->options->source->name, settings->variant->name,
        name_of(&draw_names, (int)settings->draw), name_of(&shading_names, (int)settings->shading),
        name_of(&overlay_names, (int)settings->overlay), self->recording ? ", recording" : "");
    return length < 0 ? NULL : text;
}

pt_status viewer_state_begin(viewer_state *out, const viewer_options *options, pt_error *err) {
    const scene *source = options->source;
    *out = (viewer_state){.options = options,
                          .settings = options->settings,
                          .surfaces = surface_set_create(source),
                          .doors = calloc((size_t)source->desc.door_count + 1, sizeof *out->doors)};
    if (!out->surfaces || !out->doors) return fail_no_memory(err);
    if (!out->settings.variant) out->settings.variant = pt_variant_find("nested");
    if (options->frame >= source->frame_count)
        return fail_with(err, PT_BAD_ARGUMENT, "%s has frames 0 to %u", source->name,
                         source->frame_count - 1);
    const pt_status status = go_to_frame(out, options->frame, err);
    if (options->camera) out->fly.camera = *options->camera;
    out->speed = fly_camera_natural_speed(&out->fly);
    return status;
}

pt_status viewer_state_end(viewer_state *self, pt_error *err) {
    const pt_status status = stop_recording(self, err);
    array_free(&self->recorded);
    free(self->doors);
    surface_set_destroy(self->surfaces);
    return status;
}
