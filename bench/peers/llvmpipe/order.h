// The orders in which a frame's polygons can be handed to llvmpipe.
#pragma once

#include "bench/peers/llvmpipe/visible_set.h"

typedef enum draw_order {
    ORDER_BACK_TO_FRONT, // Only polygons that hide each other in a cycle test depth.
    ORDER_FRONT_TO_BACK, // The depth test spares hidden pixels their shading.
    ORDER_BY_TEXTURE,    // The fewest draw calls; near before far within each.
    ORDER_AS_READ,       // By texture, then as in the scene, where neighbours share vertices.
} draw_order;

typedef struct draw_step {
    uint32_t polygon;
    bool tests_depth;
} draw_step;

// One step for each polygon. The caller frees them; NULL if out of memory.
draw_step *order_polygons(const visible_set *visible, draw_order order);

int draw_state_compare(const draw_state *a, const draw_state *b);
