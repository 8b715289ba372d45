// What a worker knows of the pixels of a pass while it finds out which polygon shows at each.
//
// There is no depth buffer. Polygons become fragments: the pixels that they cover in a strip, less
// those that the occlusion buffer shows to be hidden. A pixel in several fragments goes to the
// last. Where the buffer could not tell that this one is in front, their depths are compared first.
// So each pixel is shaded once.
#pragma once

#include "engine/base/scratch.h"
#include "engine/projection/boxes.h"
#include "engine/raster/image.h"

// The occlusion buffer is a grid of bins. A bin has two columns of four strips, in reading order,
// and a lane for each half of a strip: 16x2 pixels.
enum { PT_BIN_WIDTH = 32, PT_BIN_HEIGHT = 16, PT_BIN_LANES = 16 };

// As in Hasselgren, Andersson and Akenine-Moller's masked occlusion culling, each lane has two
// layers, with a far bound for each. Small polygons add to the partial layer until it covers the
// lane, and it then becomes the whole one. The near bounds tell when a polygon is surely in front.
typedef struct pt_bin {
    float whole[PT_BIN_LANES];             // No pixel is farther. Negative until all are covered.
    float partial[PT_BIN_LANES];           // No pixel of `covered` is farther.
    uint32_t covered[PT_BIN_LANES];        // While `whole` is negative, it has all that are.
    float nearest[PT_BIN_LANES];           // No pixel is nearer.
    float nearest_uncovered[PT_BIN_LANES]; // No pixel outside `covered` is nearer.
} pt_bin;

// Inverse depth across the screen; larger is nearer. Rounding never takes it out of its range.
typedef struct pt_depth_plane {
    pt_gradient gradient;
    float nearest, farthest;
} pt_depth_plane;

typedef enum __attribute__((packed)) pt_primitive_kind {
    PT_LARGE_POLYGON,
    PT_SMALL_POLYGON,   // Textured block by block, together with others.
    PT_PAINTED_POLYGON, // Got its texels when its holes were cut.
    PT_SKY_SIDE,
    PT_OPENING,  // A mirror or teleport, which a later pass fills.
    PT_OCCLUDER, // A wall whose pixels are done.
} pt_primitive_kind;

// What fragments belong to.
typedef struct pt_primitive {
    const pt_surface *surface;
    pt_depth_plane depth;
    uint32_t face; // Of an opening: its place in the walk's list.
    uint32_t id_flags;
    pt_primitive_kind kind;
    uint8_t sky_side;
} pt_primitive;

// Those of one primitive follow each other.
typedef struct pt_fragments {
    pt_strips strips;
    uint32_t *owners; // Primitives.
    uint32_t capacity;
} pt_fragments;

// A tree or a cluster that waits to be drawn through a window.
typedef struct pt_queued_tree {
    pt_screen_box box; // Within the window's rectangle.
    pt_node_child root;
    const pt_window *window;
    uint32_t next;
    bool is_cluster;
} pt_queued_tree;

// Hands out the nearest first. Each bucket is a sixteenth of a doubling in depth.
typedef struct pt_tree_queue {
    pt_queued_tree *items;
    uint32_t count, capacity;
    uint64_t filled_words, filled[64]; // A bit for each word, and for each bucket.
    uint32_t heads[64 * 64];
} pt_tree_queue;

// A window onto a cell or a group of details.
typedef struct pt_set_window {
    pt_window window;
    uint32_t thing;
    uint32_t previous; // The thing's window before this one.
    union {
        const pt_screen_box *boxes; // Of a cell's groups.
        const pt_screen_box *box;   // Of a group.
    };
    bool is_copy; // It has spans of its own, for all the rows of the tile.
} pt_set_window;

typedef struct pt_set_head {
    uint64_t pass;
    uint32_t latest;
} pt_set_head;

typedef struct pt_window_sets {
    pt_set_window *items;
    uint32_t count, capacity;
    pt_set_head *heads; // By thing. Only the pages that a view touches cost memory.
    uint32_t head_capacity;
} pt_window_sets;

enum { PT_MAX_FOOTPRINTS = 32 };

typedef struct pt_footprints {
    pt_rect rects[PT_MAX_FOOTPRINTS];
    float farthest[PT_MAX_FOOTPRINTS]; // No pixel that was drawn in each is farther.
    uint32_t count;
} pt_footprints;

typedef struct pt_visibility {
    pt_scratch *scratch;
    const pt_world *world;
    pt_counters *counters; // NULL unless they are wanted.
    pt_image early_colors; // Has pixels if masked polygons may be painted as their holes are cut.
    pt_rect tile;
    uint32_t columns, strip_count; // Of the tile's bins, and of the strips in those.

    const pt_viewpoint *viewpoint;
    uint64_t pass;
    bool only_lists;    // Nothing hides anything, for the overdraw overlay.
    bool joins_windows; // Which ones join depends on the tile, and that overlay must not.
    void (*take_listed)(struct pt_visibility *); // Empties the lists while `only_lists` is set.
    bool has_stencil, has_overlap;
    pt_footprints footprints;
    // Each pass clears what it has drawn into the bins, so that the next need not clear them all.
    pt_bin *bins;
    uint32_t bin_capacity;
    uint32_t clear_bins; // The first so many have been cleared since they were allocated.
    bool bins_are_open;
    // Masks for each strip of the bins.
    uint64_t *stencil;   // The pixels that belong to the pass.
    uint64_t *undecided; // Those at which the bounds could not order the fragments.
    uint64_t *awarded;   // While they are resolved: those that later fragments have.

    pt_fragments fragments;
    uint32_t crowded_count; // With more fragments than this, the hidden ones are dropped.
    struct {
        pt_primitive *items;
        uint32_t count, capacity;
    } primitives;
    uint32_t *workspace; // For the lists that resolving makes: two words for each fragment.
    // A strip in which depths are compared gets a slot of 64. Those of slot 0 are behind
    // everything.
    uint32_t *depth_slots; // For each strip of the bins.
    float *depths;

    pt_tree_queue queue;
    pt_window_sets cell_windows, group_windows;
} pt_visibility;

// Readies it for the tiles of a view.
void pt_visibility_prepare(pt_visibility *state, pt_scratch *scratch, const pt_world *world,
                           pt_size tile);
void pt_visibility_free(pt_visibility *state);

void pt_visibility_begin_tile(pt_visibility *state, pt_rect tile);

// With a stencil, the pass has only its pixels. They lie within `bounds`.
void pt_visibility_begin_pass(pt_visibility *state, const pt_viewpoint *viewpoint, pt_rect bounds,
                              const pt_strips *stencil);

void pt_grow_fragments(pt_visibility *state, size_t needed);

PT_INLINE uint32_t pt_bin_index(const pt_visibility *state, int32_t x, int32_t y) {
    return (uint32_t)(y - top_of(state->tile)) / PT_BIN_HEIGHT * state->columns +
           (uint32_t)(x - left_of(state->tile)) / PT_BIN_WIDTH;
}

// A strip's number among those of the bins.
PT_INLINE uint32_t pt_strip_index(const pt_visibility *state, uint32_t place) {
    const uint32_t x = place_x(place), y = place_y(place);
    return pt_bin_index(state, (int32_t)x, (int32_t)y) * 8 + y / 4 % 4 * 2 +
           (x - (uint32_t)left_of(state->tile)) / 16 % 2;
}

// Leaves only the pixels that belong to the pass.
PT_INLINE void pt_apply_stencil(const pt_visibility *state, pt_strips strips) {
    for (uint32_t i = 0; state->has_stencil && i < strips.count; i++)
        strips.masks[i] &= state->stencil[pt_strip_index(state, strips.places[i])];
}
