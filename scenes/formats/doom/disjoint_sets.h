// Disjoint sets of the numbers below a count, as an array of parents.
#pragma once

#include <stdint.h>
#include <stdlib.h>

// Each number on its own. The caller frees the array; NULL if out of memory.
static inline uint32_t *sets_create(size_t count) {
    uint32_t *parents = calloc(count + 1, sizeof *parents);
    for (size_t i = 0; parents && i < count; i++) parents[i] = (uint32_t)i;
    return parents;
}

static inline uint32_t sets_root(uint32_t *parents, uint32_t member) {
    for (; parents[member] != member; member = parents[member])
        parents[member] = parents[parents[member]];
    return member;
}

// The root of `kept` stays the root.
static inline void sets_join(uint32_t *parents, uint32_t kept, uint32_t other) {
    const uint32_t root = sets_root(parents, kept);
    parents[sets_root(parents, other)] = root;
}
