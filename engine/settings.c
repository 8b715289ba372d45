#include "engine/settings.h"

#include "engine/base/error.h"
#include "engine/projection/camera.h"
#include "engine/tile/registry.h"

static uint32_t parts_of(uint32_t whole, uint32_t part) { return (whole + part - 1) / part; }

// The side that cuts `whole` into as many parts as `side` would, but evenly.
static uint32_t evened(uint32_t whole, uint32_t side) {
    return parts_of(parts_of(whole, parts_of(whole, side)), PT_TILE_STEP) * PT_TILE_STEP;
}

// Each tile walks the cells near the eye again, so tiles are as large as the other needs allow: the
// pixels stay in the level 2 cache, and each worker gets several. They are cut across last, since a
// CPU fetches past the end of a row, and so takes pixels from the core that draws next to it.
static pt_size tile_for(const pt_renderer *renderer, pt_size frame_size, uint64_t least_tiles) {
    enum {
        USUAL_CACHE = 512 << 10,
        LOWEST = 48, // The walk of a lower tile costs more than that of a narrower one.
        NARROWEST = 32,
        WIDEST = 4096,
        HIGHEST = 256,
    };
    const pt_size frame = {(uint32_t)clamped(frame_size.width, 1, PT_MAX_FRAME_SIDE),
                           (uint32_t)clamped(frame_size.height, 1, PT_MAX_FRAME_SIDE)};
    const uint64_t cache = pt_renderer_topology(renderer).l2_bytes;
    const uint64_t most_pixels = (cache ? cache : USUAL_CACHE) / sizeof(uint32_t);
    pt_size tile = {evened(frame.width, WIDEST), HIGHEST};
    while (tile.height > LOWEST && (tile.width * tile.height > most_pixels ||
                                    parts_of(frame.height, tile.height) < least_tiles))
        tile.height -= PT_TILE_STEP;
    tile.height = evened(frame.height, tile.height);
    const uint32_t rows = parts_of(frame.height, tile.height);
    while (tile.width > NARROWEST && (tile.width * tile.height > most_pixels ||
                                      rows * parts_of(frame.width, tile.width) < least_tiles))
        tile.width = evened(frame.width, (tile.width + 1) / 2);
    return tile;
}

// A view is cut no finer than the workers need to even out their load. One that is a small part of
// a worker's share is not shared out by tile at all, so that its cells are projected only once.
static pt_sharing sharing_of(const pt_renderer *renderer, pt_size size, double workers_per_view,
                             uint32_t thread_count) {
    enum { TILES_PER_WORKER = 4, WHOLE_VIEWS_PER_WORKER = 16 };
    const double least_tiles = thread_count > 1 ? ceil(workers_per_view * TILES_PER_WORKER) : 1;
    return (pt_sharing){tile_for(renderer, size, (uint64_t)least_tiles),
                        workers_per_view * WHOLE_VIEWS_PER_WORKER <= 1};
}

pt_sharing pt_share_frames(const pt_renderer *renderer, pt_size frame_size, uint32_t frame_count,
                           uint32_t thread_count) {
    return sharing_of(renderer, frame_size, thread_count / greater(frame_count, 1), thread_count);
}

pt_size pt_default_tile(const pt_renderer *renderer, pt_size frame_size, uint32_t thread_count) {
    return pt_share_frames(renderer, frame_size, 1, thread_count).tile;
}

static pt_status resolve_target(const pt_frame *frame, pt_view *view, pt_error *err) {
    const pt_size size = frame->target.size, tile = view->tile;
    view->target = frame->target;
    if (!view->target.stride) view->target.stride = size.width;
    if (view->target.stride < size.width)
        return PT_REFUSE(err, "the stride is %zu pixels, less than the width of %u",
                         view->target.stride, size.width);
    if (!view->target.pixels && view->shading != PT_SHADING_NONE)
        return PT_REFUSE(err, "the target has no pixels");
    if (tile.width - 1 >= PT_MAX_TILE_WIDTH || tile.height - 1 >= PT_MAX_TILE_HEIGHT ||
        tile.width % PT_TILE_STEP || tile.height % PT_TILE_STEP)
        return PT_REFUSE(err, "the tile is %ux%u; expected multiples of %d, up to %dx%d",
                         tile.width, tile.height, PT_TILE_STEP, PT_MAX_TILE_WIDTH,
                         PT_MAX_TILE_HEIGHT);
    // Buffers are sized by the tile, so it is cut to the frame.
    if (tile.width > size.width) view->tile.width = evened(size.width, tile.width);
    if (tile.height > size.height) view->tile.height = evened(size.height, tile.height);
    return PT_OK;
}

static pt_status resolve_camera(const pt_frame *frame, pt_view *view, pt_error *err) {
    pt_placed_camera placed;
    const pt_status status = pt_place_camera(frame->world, &frame->camera, frame->pinhole,
                                             frame->target.size, &placed, err);
    if (status) return status;
    view->eye_cell = placed.cell;
    view->viewpoint = placed.viewpoint;
    return PT_OK;
}

static pt_status resolve_kernels(const pt_settings *settings, pt_view *view, pt_error *err) {
    if ((unsigned)settings->draw > PT_DRAW_WHOLE || (unsigned)settings->shading > PT_SHADING_NONE ||
        (unsigned)settings->overlay > PT_OVERLAY_REPAIRS)
        return PT_REFUSE(err, "the draw mode, shading or overlay is not one of its enum's values");
    if (!pt_isa_supported(settings->isa))
        return PT_FAIL(err, PT_UNSUPPORTED_ISA, "this CPU cannot run that instruction set");
    const pt_registered_variant *variant =
        pt_registration_of(settings->variant ? settings->variant : pt_variant_find("nested"));
    if (!variant) return PT_REFUSE(err, "the variant is not one that this library listed");
    const pt_build_isa isa = pt_build_for(settings->isa);
    view->render_tile = pt_tile_renderer_for(isa);
    view->traversal = variant->builds[isa][settings->draw][view->counting];
    if (view->traversal) return PT_OK;
    return PT_REFUSE(err, "the variant %s cannot draw %s", variant->variant.name,
                     settings->draw == PT_DRAW_WHOLE ? "whole" : "clipped");
}

pt_status pt_view_from_frame(const pt_renderer *renderer, const pt_frame *frame, double all_pixels,
                             pt_view *out, pt_error *err) {
    const pt_settings *settings = &frame->settings;
    if (!frame->world) return PT_REFUSE(err, "the frame has no world");
    const pt_size size = frame->target.size;
    const uint32_t threads = pt_renderer_topology(renderer).thread_count;
    const pt_sharing sharing =
        sharing_of(renderer, size,
                   (double)size.width * size.height * threads / greater(all_pixels, 1), threads);
    *out = (pt_view){
        .world = frame->world,
        .tile = settings->tile.width || settings->tile.height ? settings->tile : sharing.tile,
        .is_whole = sharing.whole,
        .draw = settings->draw,
        .shading = settings->shading,
        .overlay = settings->shading == PT_SHADING_NONE ? PT_OVERLAY_NONE : settings->overlay,
        .counting = frame->counters || settings->overlay == PT_OVERLAY_PORTALS,
        .counters = frame->counters,
        .tile_seconds = frame->tile_seconds,
    };
    pt_status status = pt_resolve_limits(settings->limits, &out->limits, err);
    if (!status) status = resolve_kernels(settings, out, err);
    if (!status) status = resolve_camera(frame, out, err);
    return status ? status : resolve_target(frame, out, err);
}
