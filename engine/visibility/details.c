#include "engine/visibility/details.h"

#include "engine/visibility/footprints.h"
#include "engine/visibility/trees.h"
#include "engine/visibility/window_sets.h"

void pt_add_details(pt_visibility *state, uint32_t cell, const pt_screen_box *boxes,
                    pt_window window) {
    pt_set_window *added = pt_add_to_set(state, &state->cell_windows, cell, window);
    if (added) added->boxes = boxes;
}

static void find_group_windows(pt_visibility *state) {
    state->group_windows.count = 0;
    for (uint32_t i = 0; i < state->cell_windows.count; i++) {
        const pt_set_window cell = state->cell_windows.items[i];
        const pt_index_list groups = state->world->cells[cell.thing].groups;
        for (uint32_t j = 0; j < groups.count; j++) {
            if (!rects_meet(cell.window.rect, cell.boxes[j].rect)) continue;
            pt_set_window *added =
                pt_add_to_set(state, &state->group_windows, groups.items[j], cell.window);
            if (added) added->box = &cell.boxes[j];
        }
    }
    state->cell_windows.count = 0;
}

// A Shell sort, since most lists are short.
static void sort_by_thing(pt_set_window *items, uint32_t count) {
    uint32_t gap = 1;
    while (gap < count / 9) gap = 3 * gap + 1;
    for (; gap; gap /= 3)
        for (uint32_t i = gap; i < count; i++) {
            const pt_set_window next = items[i];
            uint32_t at = i;
            for (; at >= gap && items[at - gap].thing > next.thing; at -= gap)
                items[at] = items[at - gap];
            items[at] = next;
        }
}

// In the order of their numbers, so that ties in depth do not depend on how a variant walks.
static void queue_groups(pt_visibility *state) {
    const pt_window_sets *windows = &state->group_windows;
    sort_by_thing(windows->items, windows->count);
    PT_RESERVE(state->scratch, &state->queue, windows->count);
    for (uint32_t i = 0; i < windows->count; i++) {
        const pt_set_window *own = &windows->items[i];
        const pt_screen_box box = {rect_overlap(own->window.rect, own->box->rect),
                                   own->box->nearest};
        const pt_detail_tree tree = state->world->groups[own->thing].tree;
        pt_enqueue_tree(&state->queue, box, tree, &own->window);
    }
}

// Each cluster is drawn when the next has been found, so that its fetch has had time.
void pt_draw_details(pt_visibility *state) {
    find_group_windows(state);
    if (!state->group_windows.count) return;
    pt_open_bins(state);
    queue_groups(state);
    pt_queued_tree waiting = {0};
    while (!pt_queue_is_empty(&state->queue)) {
        const pt_queued_tree next = pt_dequeue_tree(&state->queue);
        if (!pt_box_may_show(state, *next.window, next.box)) continue;
        if (!next.is_cluster) {
            pt_queue_children(state, &next);
            continue;
        }
        pt_fetch_cluster(next.root.cluster);
        if (waiting.window)
            pt_draw_cluster(state, waiting.root.cluster, *waiting.window, waiting.box.rect);
        waiting = next;
    }
    if (waiting.window)
        pt_draw_cluster(state, waiting.root.cluster, *waiting.window, waiting.box.rect);
}
