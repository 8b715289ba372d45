#include "bench/report/thumbnail.h"

#include "bench/results/layout.h"
#include "bench/results/text.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <inttypes.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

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

typedef struct darkroom {
    uint32_t large[PIXELS * SAMPLES * SAMPLES];
    uint32_t ids[PIXELS];
    uint8_t colors[PIXELS][3];
    uint8_t indices[PIXELS], palette[COLORS][3];
    uint8_t bins[LEVELS * LEVELS * LEVELS]; // An index plus 1, or 0.
    uint8_t png[2 * PIXELS];
} darkroom;

char *thumbnail_path(const char *folder_path, const char *scene_name) {
    // Result files spell a name as UTF-8, and both spellings must lead here.
    json_t *name = json_from_text(scene_name);
    if (!name) return NULL;
    const uint64_t hash = XXH3_64bits(json_string_value(name), json_string_length(name));
    json_decref(name);
    char *path;
    if (asprintf(&path, "%s/" RESULT_THUMBNAILS_FOLDER "/%016" PRIx64 ".png", folder_path, hash) <
        0)
        return NULL;
    return path;
}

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
static pt_status draw_liveliest_frame(scene *shown, pt_renderer *renderer, darkroom *room,
                                      pt_error *err) {
    const scene_frame *best = shown->frames;
    size_t most_edges = 0;
    for (size_t i = 0; i < CANDIDATE_FRAMES; i++) {
        const scene_frame *frame = &shown->frames[i * shown->frame_count / CANDIDATE_FRAMES];
        const pt_target small = {.pixels = room->large, .ids = room->ids, .size = {WIDTH, HEIGHT}};
        const pt_status status = draw(shown, frame, renderer, small, err);
        if (status) return status;
        size_t edges = 0;
        for (size_t at = 1; at < PIXELS; at++)
            if (room->ids[at] != room->ids[at - 1]) edges += room->large[at] >> 8 & 255;
        if (edges > most_edges) {
            most_edges = edges;
            best = frame;
        }
    }
    const pt_target large = {.pixels = room->large, .size = {WIDTH * SAMPLES, HEIGHT * SAMPLES}};
    return draw(shown, best, renderer, large, err);
}

static void shrink(darkroom *room) {
    for (size_t at = 0; at < PIXELS; at++) {
        const uint32_t *block = &room->large[(at / WIDTH * WIDTH * SAMPLES + at % WIDTH) * SAMPLES];
        for (unsigned channel = 0; channel < 3; channel++) {
            unsigned sum = 0;
            for (size_t i = 0; i < (size_t)SAMPLES * SAMPLES; i++)
                sum +=
                    block[i / SAMPLES * WIDTH * SAMPLES + i % SAMPLES] >> (16 - 8 * channel) & 255;
            room->colors[at][channel] = (uint8_t)(sum / (SAMPLES * SAMPLES));
        }
    }
}

// Gives each occupied cube of colours, `step` wide, its mean. False if there are too many.
static bool fit_palette(darkroom *room, unsigned step) {
    unsigned sums[COLORS][3] = {0}, counts[COLORS] = {0}, used = 0;
    memset(room->bins, 0, sizeof room->bins);
    for (size_t at = 0; at < PIXELS; at++) {
        const uint8_t *color = room->colors[at];
        uint8_t *bin =
            &room->bins[(color[0] / step * LEVELS + color[1] / step) * LEVELS + color[2] / step];
        if (!*bin && used == COLORS) return false;
        if (!*bin) *bin = (uint8_t)++used;
        const uint8_t index = room->indices[at] = (uint8_t)(*bin - 1);
        counts[index]++;
        for (size_t channel = 0; channel < 3; channel++) sums[index][channel] += color[channel];
    }
    for (size_t index = 0; index < COLORS; index++)
        for (size_t channel = 0; counts[index] && channel < 3; channel++)
            room->palette[index][channel] = (uint8_t)(sums[index][channel] / counts[index]);
    return true;
}

static pt_status develop(darkroom *room, const char *path, pt_error *err) {
    shrink(room);
    for (unsigned step = FINEST_STEP; !fit_palette(room, step);) step++;
    png_image format = {.version = PNG_IMAGE_VERSION,
                        .width = WIDTH,
                        .height = HEIGHT,
                        .format = PNG_FORMAT_RGB_COLORMAP,
                        .colormap_entries = COLORS};
    png_alloc_size_t size = sizeof room->png;
    if (!png_image_write_to_memory(&format, room->png, &size, 0, room->indices, 0, room->palette))
        return fail_with(err, PT_SYSTEM_ERROR, "%s: %s", path, format.message);
    return file_write(path, room->png, size, err);
}

pt_status thumbnail_save(const char *folder_path, scene *shown, pt_renderer *renderer,
                         pt_error *err) {
    darkroom *room = calloc(1, sizeof *room);
    char *path = thumbnail_path(folder_path, shown->name);
    pt_status status =
        room && path ? draw_liveliest_frame(shown, renderer, room, err) : fail_no_memory(err);
    if (!status) status = folder_create(path_join(folder_path, RESULT_THUMBNAILS_FOLDER).text, err);
    if (!status) status = develop(room, path, err);
    free(path);
    free(room);
    return status;
}
