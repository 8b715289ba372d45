#include "engine/traversal/pvs/sets.h"

#include "engine/traversal/pvs/flow.h"

#include <string.h>

// Work is counted, not timed, so that a world has the same sets on any machine.
static const uint64_t USUAL_BUDGET = 1500000000;

enum {
    MAX_CELLS = 1 << 15, // Their sets take 256 MiB.
    BATCHES = 64,        // Each takes every 64th cell, and so is a fair sample of the rest.
    MOST_SHARES = 16,    // A portal may use this many times its share of the budget that is left.
};

typedef struct builder {
    const pt_world *world;
    pt_portal_graph graph;
    pt_flow *flows;  // For each thread.
    uint64_t *cells; // For each cell, a bit for each cell.
    size_t cell_words;
    uint32_t batch;
    uint64_t allowance; // For each portal of the batch.
    pt_visible_sets *sets;
} builder;

static uint64_t *cells_seen_from(const builder *self, uint32_t cell) {
    return &self->cells[cell * self->cell_words];
}

static void search_from_cell(void *context, uint32_t step, uint32_t thread) {
    const builder *self = context;
    const uint32_t cell = step * BATCHES + self->batch, *first = self->graph.first_portal;
    uint64_t *seen = cells_seen_from(self, cell);
    pt_set_bit(seen, cell);
    for (uint32_t i = first[cell]; i < first[cell + 1]; i++) {
        if (pt_flow_from(&self->flows[thread], i, self->allowance, seen)) continue;
        memset(seen, 0xff, self->cell_words * sizeof *seen);
        return;
    }
}

static bool search_from_all(pt_preparation *job, builder *self, uint64_t budget) {
    const uint32_t cell_count = self->world->cell_count;
    for (self->batch = 0; self->batch < BATCHES && self->batch < cell_count; self->batch++) {
        uint64_t left = budget;
        for (uint32_t i = 0; i < job->thread_count; i++)
            left -= self->flows[i].work < left ? self->flows[i].work : left;
        const uint64_t waiting = (uint64_t)self->graph.portal_count * (BATCHES - self->batch);
        self->allowance = left / (waiting / BATCHES + 1) * MOST_SHARES;
        const uint32_t count = (cell_count - self->batch + BATCHES - 1) / BATCHES;
        if (!job->run_steps(job,
                            (pt_steps){search_from_cell, self, count, 0.95 * count / cell_count}))
            return false;
    }
    return true;
}

// Where every portal opens both ways, two cells see each other only if both searches say so.
static void mark_nodes(void *context, uint32_t cell, uint32_t thread) {
    (void)thread;
    const builder *self = context;
    const pt_world *world = self->world;
    uint64_t *row = &self->sets->rows[cell * self->sets->row_words];
    for (uint32_t at = 2 * world->cell_count - 1; at-- > 0;) {
        const pt_bvh_node *node = &world->cell_tree[at];
        const bool shows = node->second_child
                               ? pt_has_bit(row, at + 1) || pt_has_bit(row, node->second_child)
                               : pt_has_bit(cells_seen_from(self, cell), node->item) &&
                                     (world->has_one_sided_portals ||
                                      pt_has_bit(cells_seen_from(self, node->item), cell));
        if (shows) pt_set_bit(row, at);
    }
}

const void *pt_compute_visible_sets(pt_preparation *job, uint64_t budget) {
    const size_t cell_count = job->world->cell_count;
    pt_visible_sets *sets = pt_kept_memory(job, 1, sizeof *sets);
    if (!sets || cell_count > MAX_CELLS) return sets;
    builder self = {job->world, .cell_words = (cell_count + 63) / 64, .sets = sets};
    sets->row_words = (2 * cell_count + 63) / 64;
    sets->rows = pt_kept_memory(job, cell_count * sets->row_words, sizeof *sets->rows);
    self.cells = pt_temporary_memory(job, cell_count * self.cell_words, sizeof *self.cells);
    self.flows = pt_temporary_memory(job, job->thread_count, sizeof *self.flows);
    if (!sets->rows || !self.cells || !self.flows || !pt_build_portal_graph(job, &self.graph))
        return NULL;
    for (uint32_t i = 0; i < job->thread_count; i++) {
        self.flows[i].graph = &self.graph;
        self.flows[i].arrivals =
            pt_temporary_memory(job, self.graph.portal_count, sizeof(pt_arrival));
        if (!self.flows[i].arrivals) return NULL;
    }
    const bool done =
        search_from_all(job, &self, budget) &&
        job->run_steps(job, (pt_steps){mark_nodes, &self, (uint32_t)cell_count, 0.05});
    return done ? sets : NULL;
}

const void *pt_prepare_visible_sets(pt_preparation *job) {
    return pt_compute_visible_sets(job, USUAL_BUDGET);
}
