// The steps of a walk through trees of boxes, from near to far.
#pragma once

#include "engine/projection/node_boxes.h"
#include "engine/visibility/bins.h"
#include "engine/visibility/clusters.h"
#include "engine/visibility/queue.h"

PT_INLINE void pt_queue_children(pt_visibility *state, const pt_queued_tree *parent) {
    const pt_detail_node *node = parent->root.node;
    pt_node_boxes boxes;
    PT_RESERVE(state->scratch, &state->queue, PT_NODE_WIDTH);
    uint32_t seen = pt_project_node(state->viewpoint, node, parent->box.rect, &boxes);
    for (uint32_t nodes = seen & ~node->clusters; nodes; nodes &= nodes - 1)
        pt_fetch(node->children[__builtin_ctz(nodes)].node, sizeof *node);
    for (; seen; seen &= seen - 1) {
        const uint32_t i = (uint32_t)__builtin_ctz(seen);
        pt_enqueue_tree(&state->queue, pt_node_box(&boxes, i), pt_subtree(node, i), parent->window);
    }
}

// Details seldom fit the caches, and each is read once a tile.
PT_INLINE void pt_fetch_cluster(const pt_cluster *cluster) {
    pt_fetch(cluster, pt_cluster_bytes(PT_CLUSTER_SIZE, 3));
}
