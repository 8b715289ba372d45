// Fills what the walk has recorded.
#pragma once

#include "engine/raster/strips.h"

typedef enum pt_depth_rule {
    PT_CLIPPED_WALL, // Tested only where a detail has been drawn.
    PT_WHOLE_WALL,
    PT_DETAIL,
} pt_depth_rule;

typedef enum pt_outputs { PT_IDS = 1, PT_COLORS = 2, PT_IDS_AND_COLORS = 3 } pt_outputs;

typedef struct pt_brush {
    pt_depth_rule rule;
    pt_outputs outputs; // Each is written only if the frame wants it.
    uint32_t id_flags;
} pt_brush;

// A polygon to fill.
typedef struct pt_stroke {
    const pt_viewpoint *viewpoint;
    const pt_surface *surface;
    uint32_t face;
    pt_brush brush;
} pt_stroke;

#define pt_paint_polygon PT_KERNEL(pt_paint_polygon)
void pt_paint_polygon(pt_worker *worker, const pt_stroke *polygon, pt_window window);

#define pt_paint_walls PT_KERNEL(pt_paint_walls)
void pt_paint_walls(pt_worker *worker, const pt_draw_list *walls, pt_brush brush);

// Depth-tests a mirror or teleport as a wall, and leaves the pixels that it wins in the canvas.
#define pt_claim_opening PT_KERNEL(pt_claim_opening)
void pt_claim_opening(pt_worker *worker, const pt_draw_item *opening);

// Under PT_DRAW_CLIPPED: forgets the depth of the details that lie behind a mirror or teleport.
#define pt_clear_opening PT_KERNEL(pt_clear_opening)
void pt_clear_opening(pt_worker *worker, const pt_draw_item *opening);
