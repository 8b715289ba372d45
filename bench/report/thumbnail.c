#include "bench/report/thumbnail.h"

#include "bench/results/layout.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDTH = 192,
    HEIGHT = 108,
    PIXELS = WIDTH * HEIGHT,
    SAMPLES = 3, // For each pixel, across and down.
    CANDIDATE_FRAMES = 8,
    // A page holds a hundred of these, so they are stored with a palette.
    COLORS = 192,
    FINEST_STEP = 4,
    LEVELS = 255 / FINEST_STEP + 1,
};

typedef struct thumbnail_buffers {
    uint32_t large[PIXELS * SAMPLES * SAMPLES];
    uint32_t ids[PIXELS];
    uint8_t colors[PIXELS][3];
    uint8_t indices[PIXELS], palette[COLORS][3];
    uint8_t bins[LEVELS * LEVELS * LEVELS]; // An index plus 1, or 0.
    uint8_t png[2 * PIXELS];
} thumbnail_buffers;

static pt_status draw(scene *shown, const scene_frame *frame, pt_renderer *renderer,
                      pt_target target, pt_error *err) {
    const pt_frame job = {.world = shown->world,
                          .camera = frame->camera,
                          .target = target,
                          .settings.shading = PT_SHADING_BILINEAR};
    const pt_status status = scene_pose(shown, frame, err);
    return status ? status : pt_render(renderer, &job, err);
}

// A frame with many bright outlines says more about a scene than one that faces a wall.
static pt_status draw_most_detailed_frame(scene *shown, pt_renderer *renderer,
                                          thumbnail_buffers *buffers, pt_error *err) {
    const scene_frame *best = shown->frames;
    size_t most_edges = 0;
    for (size_t i = 0; i < CANDIDATE_FRAMES; i++) {
        const scene_frame *frame = &shown->frames[i * shown->frame_count / CANDIDATE_FRAMES];
        const pt_target small = {
            .pixels = buffers->large, .ids = buffers->ids, .size = {WIDTH, HEIGHT}};
        const pt_status status = draw(shown, frame, renderer, small, err);
        if (status) return status;
        size_t edges = 0;
        for (size_t at = 1; at < PIXELS; at++)
            if (buffers->ids[at] != buffers->ids[at - 1]) edges += buffers->large[at] >> 8 & 255;
        if (edges > most_edges) {
            most_edges = edges;
            best = frame;
        }
    }
    const pt_target large = {.pixels = buffers->large, .size = {WIDTH * SAMPLES, HEIGHT * SAMPLES}};
    return draw(shown, best, renderer, large, err);
}

static void downsample(thumbnail_buffers *buffers) {
    for (size_t at = 0; at < PIXELS; at++) {
        const uint32_t *block =
            &buffers->large[(at / WIDTH * WIDTH * SAMPLES + at % WIDTH) * SAMPLES];
        for (unsigned channel = 0; channel < 3; channel++) {
            unsigned sum = 0;
            for (size_t i = 0; i < (size_t)SAMPLES * SAMPLES; i++)
                sum +=
                    block[i / SAMPLES * WIDTH * SAMPLES + i % SAMPLES] >> (16 - 8 * channel) & 255;
            buffers->colors[at][channel] = (uint8_t)(sum / (SAMPLES * SAMPLES));
        }
    }
}

// Gives each occupied cube of colours, `step` wide, its mean. False if there are too many.
static bool fit_palette(thumbnail_buffers *buffers, unsigned step) {
    unsigned sums[COLORS][3] = {0}, counts[COLORS] = {0}, used = 0;
    memset(buffers->bins, 0, sizeof buffers->bins);
    for (size_t at = 0; at < PIXELS; at++) {
        const uint8_t *color = buffers->colors[at];
        uint8_t *bin =
            &buffers->bins[(color[0] / step * LEVELS + color[1] / step) * LEVELS + color[2] / step];
        if (!*bin && used == COLORS) return false;
        if (!*bin) *bin = (uint8_t)++used;
        const uint8_t index = buffers->indices[at] = (uint8_t)(*bin - 1);
        counts[index]++;
        for (size_t channel = 0; channel < 3; channel++) sums[index][channel] += color[channel];
    }
    for (size_t index = 0; index < COLORS; index++)
        for (size_t channel = 0; counts[index] && channel < 3; channel++)
            buffers->palette[index][channel] = (uint8_t)(sums[index][channel] / counts[index]);
    return true;
}

static pt_status write_png(thumbnail_buffers *buffers, const char *path, pt_error *err) {
    downsample(buffers);
    for (unsigned step = FINEST_STEP; !fit_palette(buffers, step);) step++;
    png_image format = {.version = PNG_IMAGE_VERSION,
                        .width = WIDTH,
                        .height = HEIGHT,
                        .format = PNG_FORMAT_RGB_COLORMAP,
                        .colormap_entries = COLORS};
    png_alloc_size_t size = sizeof buffers->png;
    if (!png_image_write_to_memory(&format, buffers->png, &size, 0, buffers->indices, 0,
                                   buffers->palette))
        return fail_with(err, PT_SYSTEM_ERROR, "%s: %s", path, format.message);
    return file_write(path, buffers->png, size, err);
}

pt_status thumbnail_save(const char *folder_path, scene *shown, pt_renderer *renderer,
                         pt_error *err) {
    thumbnail_buffers *buffers = calloc(1, sizeof *buffers);
    const path_text path = layout_thumbnail_path(folder_path, shown->name);
    pt_status status =
        buffers ? draw_most_detailed_frame(shown, renderer, buffers, err) : fail_no_memory(err);
    if (!status) status = folder_create(path_join(folder_path, RESULT_THUMBNAILS_FOLDER).text, err);
    if (!status) status = write_png(buffers, path.text, err);
    free(buffers);
    return status;
}
