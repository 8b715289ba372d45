// The reference renderer, and the checks of pictures against it. docs/checking.md has the rules.
//
//     reference_create(scene, 0, &ref, err);
//     reference_set_frame(ref, frame, size, limits, err);       // Once per frame and size.
//     reference_blank(&target);                             // Then pt_render, with ids.
//     reference_check(ref, &target, &settings, &tally, err); // For each picture of it.
#pragma once

#include "scenes/model/scene.h"

// Used by one calling thread at a time. Its own threads exist only during a call.
typedef struct reference reference;

// `source` must outlive *out. A thread_count of 0 means one per CPU that the process may use.
pt_status reference_create(const scene *source, uint32_t thread_count, reference **out,
                           pt_error *err);
void reference_destroy(reference *ref); // Accepts NULL.

// Selects the frame that the calls below are about; the first of them traces it. The frame need
// not be one of the scene's own. `limits` may be NULL, as in pt_settings.
pt_status reference_set_frame(reference *ref, const scene_frame *frame, pt_size size,
                              const pt_limits *limits, pt_error *err);

// Right after that call: replaces the camera's field of view with fx, fy, cx and cy.
void reference_set_intrinsics(reference *ref, const pt_pinhole *intrinsics);

// Marks every pixel, id and depth as unwritten. Without this, an earlier picture would fill the
// holes.
void reference_blank(const pt_target *target);

// Counts of pixels. No pixel is in both of the first two.
typedef struct pixel_tally {
    uint64_t wrong_visibility; // The wrong polygon or depth, or a repair or cut-off without cause.
    uint64_t wrong_color;      // The right polygon in the wrong colour.
    uint64_t tolerated;        // Another polygon than the reference's, at an edge or in a tie.
    uint64_t repaired, cut_off;
    uint64_t holes; // Of wrong_visibility: the walk left them out, and repair filled them in.
} pixel_tally;

void pixel_tally_add(pixel_tally *sum, const pixel_tally *part);

static inline uint64_t wrong_pixels(const pixel_tally *tally) {
    return tally->wrong_visibility + tally->wrong_color;
}

// Adds to `tally`. Of the settings, the shading and the draw mode count. The picture needs ids, and
// pixels unless there is no shading. Its depths are checked if it has any. One that equals an
// earlier one of this frame costs a hash.
pt_status reference_check(reference *ref, const pt_target *picture, const pt_settings *settings,
                          pixel_tally *tally, pt_error *err);

// Fills `image`, which has the frame's size and no padding, with the picture in dim grey, wrong
// visibility in red, wrong colour in yellow and tolerated pixels in blue.
pt_status reference_draw_differences(reference *ref, const pt_target *picture,
                                     const pt_settings *settings, uint32_t *image, pt_error *err);

// The reference's own picture. Any of the target's buffers may be NULL.
pt_status reference_draw(reference *ref, const pt_target *target, pt_shading shading,
                         pt_error *err);

typedef struct peer_tally {
    uint64_t pixels;
    uint64_t unlike;  // Not what the reference has there, at its mip level or one either side.
    uint64_t foreign; // Nor what it has at a neighbouring pixel.
} peer_tally;

// The looser check for other renderers, which have their own rounding and choice of mip level.
// Adds to `tally`. Compares colours (alpha aside), or ids if `shading` is PT_SHADING_NONE.
pt_status reference_check_peer(reference *ref, const pt_target *picture, pt_shading shading,
                               peer_tally *tally, pt_error *err);

// Whether the peer drew the same polygons with the same textures, filter and light.
bool peer_did_the_work(const peer_tally *tally);
