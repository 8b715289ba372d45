#include "engine/visibility/details.h"

#include "engine/projection/node_boxes.h"
#include "engine/visibility/bins.h"
#include "engine/visibility/clusters.h"
#include "engine/visibility/queue.h"

void pt_queue_details(pt_visibility *state, uint32_t cell, const pt_screen_box *boxes,
                      const pt_window *window) {
    const pt_index_list *groups = &state->world->cells[cell].groups;
    PT_RESERVE(state->scratch, &state->queue, groups->count);
    for (uint32_t i = 0; i < groups->count; i++) {
        if (!rects_meet(window->rect, boxes[i].rect)) continue;
        const pt_screen_box box = {rect_overlap(window->rect, boxes[i].rect), boxes[i].nearest};
        const pt_detail_tree tree = state->world->groups[groups->items[i]].tree;
        pt_use_bins(state, box.rect);
        pt_enqueue_tree(&state->queue,
                        (pt_queued_tree){box, tree.root, window, 0, tree.is_cluster});
    }
}

PT_INLINE void queue_children(pt_visibility *state, const pt_queued_tree *parent) {
    const pt_detail_node *node = parent->root.node;
    pt_node_boxes boxes;
    PT_RESERVE(state->scratch, &state->queue, PT_NODE_WIDTH);
    for (uint32_t seen = pt_project_node(state->viewpoint, node, parent->box.rect, &boxes); seen;
         seen &= seen - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(seen);
        pt_enqueue_tree(&state->queue,
                        (pt_queued_tree){pt_node_box(&boxes, i), node->children[i], parent->window,
                                         0, node->clusters >> i & 1});
    }
}

// Details seldom fit the caches, and each is read once a tile.
PT_INLINE void fetch_cluster(const pt_cluster *cluster) {
    PT_UNROLLED_FOR (size_t i = 0; i < pt_cluster_bytes(PT_CLUSTER_SIZE, 3); i += PT_CACHE_LINE)
        __builtin_prefetch((const char *)cluster + i);
}

// Each cluster is drawn when the next has been found, so that its fetch has had time.
void pt_draw_details(pt_visibility *state) {
    pt_queued_tree waiting = {0};
    while (!pt_queue_is_empty(&state->queue)) {
        const pt_queued_tree next = pt_dequeue_tree(&state->queue);
        if (!pt_box_may_show(state, *next.window, next.box)) continue;
        if (!next.is_cluster) {
            queue_children(state, &next);
            continue;
        }
        fetch_cluster(next.root.cluster);
        if (waiting.window)
            pt_draw_cluster(state, waiting.root.cluster, *waiting.window, waiting.box.rect);
        waiting = next;
    }
    if (waiting.window)
        pt_draw_cluster(state, waiting.root.cluster, *waiting.window, waiting.box.rect);
}
