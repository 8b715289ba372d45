// Orders the trees of details from near to far. The order of two does not depend on what else is in
// the queue, so every tile draws its share of the clusters in the same order, and ties in depth
// come out the same.
#pragma once

#include "engine/visibility/state.h"
#include <string.h>

// There must be room for it.
PT_INLINE void pt_enqueue_tree(pt_tree_queue *queue, pt_screen_box box, pt_detail_tree tree,
                               const pt_window *window) {
    uint32_t bits;
    memcpy(&bits, &box.nearest, sizeof bits);
    const uint32_t bucket = ~bits >> 19 & 0xfff, word = bucket / 64;
    const uint64_t bit = UINT64_C(1) << bucket % 64;
    // Field by field: a copy of the whole would have to wait for the stores that made it.
    pt_queued_tree *own = &queue->items[queue->count];
    own->box.rect = box.rect;
    own->box.nearest = box.nearest;
    own->root = tree.root;
    own->window = window;
    own->next = queue->heads[bucket] | -(uint32_t) !(queue->filled[word] & bit);
    own->is_cluster = tree.is_cluster;
    queue->heads[bucket] = queue->count++;
    queue->filled[word] |= bit;
    queue->filled_words |= UINT64_C(1) << word;
}

PT_INLINE bool pt_queue_is_empty(const pt_tree_queue *queue) { return !queue->filled_words; }

PT_INLINE pt_queued_tree pt_dequeue_tree(pt_tree_queue *queue) {
    const int word = __builtin_ctzll(queue->filled_words),
              bit = __builtin_ctzll(queue->filled[word]);
    const pt_queued_tree tree = queue->items[queue->heads[word * 64 + bit]];
    queue->heads[word * 64 + bit] = tree.next;
    queue->filled[word] ^= (uint64_t)(tree.next == UINT32_MAX) << bit;
    queue->filled_words ^= (uint64_t)(queue->filled[word] == 0) << word;
    return tree;
}
