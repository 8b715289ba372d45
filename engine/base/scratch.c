#include "engine/base/scratch.h"

#include <stdlib.h>

uint32_t pt_next_capacity(pt_scratch *scratch, size_t needed) {
    enum { LEAST = 1 << 12 };
    if (needed > UINT32_MAX / 2) pt_needed(scratch, NULL);
    return needed < LEAST ? LEAST : 2 * (uint32_t)needed;
}

void *pt_resized(pt_scratch *scratch, void *items, uint32_t capacity, size_t item_size) {
    return pt_needed(scratch, reallocarray(items, capacity, item_size));
}
