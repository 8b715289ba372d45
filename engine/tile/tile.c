#include "engine/tile/tile.h"

#include <string.h>

void pt_tile_prepare(pt_tile *tile, const pt_view *view, pt_scratch *scratch) {
    const size_t pixels = (size_t)view->tile.width * view->tile.height;
    tile->most_strips = (uint32_t)(pixels / 64);
    const size_t strips = 2 * tile->most_strips + PT_LIST_SLACK;
    tile->strips.places = pt_view_memory(scratch, strips * sizeof *tile->strips.places);
    tile->strips.masks = pt_view_memory(scratch, strips * sizeof *tile->strips.masks);
    tile->spare_spans = pt_view_memory(scratch, view->tile.height * sizeof(pt_span));
    tile->overlay_marks = view->overlay ? pt_view_memory(scratch, pixels) : NULL;
    tile->spare_colors = pt_view_memory(scratch, pixels * sizeof(uint32_t));
    tile->spare_ids = pt_view_memory(scratch, pixels * sizeof(uint32_t));
    tile->spare_depths =
        view->target.depths ? pt_view_memory(scratch, pixels * sizeof(float)) : NULL;
}

static ptrdiff_t offset_of(const pt_target *target, pt_rect tile) {
    return top_of(tile) * (ptrdiff_t)target->stride + left_of(tile);
}

// Kernels read and write whole strips, so those that would stick out of the frame are drawn aside.
static bool overhangs(pt_rect tile) { return right_of(tile) % 16 || bottom_of(tile) % 4; }

static pt_image image_for(const pt_view *view, pt_rect tile, uint32_t *frame, uint32_t *spare) {
    if (!frame) return (pt_image){0};
    pt_image image = {.stride = view->tile.width,
                      .origin = (uint32_t)(left_of(tile) | top_of(tile) << 16)};
    image.pixels = spare;
    if (!overhangs(tile)) {
        image.pixels = frame + offset_of(&view->target, tile);
        image.stride = view->target.stride;
    }
    return pt_fetching(image, 4, bottom_of(tile));
}

void pt_tile_open(pt_tile *tile, const pt_view *view, pt_rect rect) {
    tile->rect = rect;
    uint32_t *colors = view->shading == PT_SHADING_NONE ? NULL : view->target.pixels;
    tile->colors = image_for(view, rect, colors, tile->spare_colors);
    tile->ids = image_for(view, rect, view->target.ids, tile->spare_ids);
    tile->depths = image_for(view, rect, (uint32_t *)view->target.depths, tile->spare_depths);
    if (view->overlay) memset(tile->overlay_marks, 0, (size_t)view->tile.width * view->tile.height);
}

static void copy_to_frame(const pt_target *target, pt_rect tile, const pt_image *image,
                          uint32_t *frame) {
    for (size_t y = 0; image->pixels && y < (size_t)(bottom_of(tile) - top_of(tile)); y++)
        memcpy(frame + offset_of(target, tile) + y * target->stride,
               image->pixels + y * image->stride,
               (size_t)(right_of(tile) - left_of(tile)) * sizeof *frame);
}

void pt_tile_close(const pt_tile *tile, const pt_view *view) {
    if (!overhangs(tile->rect)) return;
    copy_to_frame(&view->target, tile->rect, &tile->colors, view->target.pixels);
    copy_to_frame(&view->target, tile->rect, &tile->ids, view->target.ids);
    copy_to_frame(&view->target, tile->rect, &tile->depths, (uint32_t *)view->target.depths);
}
