#include "scenes/base/random.h"

void random_shuffle(random_source *source, void *items, uint32_t count, size_t item_size) {
    for (uint32_t left = count; left > 1; left--) {
        unsigned char *last = (unsigned char *)items + (left - 1) * item_size;
        unsigned char *chosen = (unsigned char *)items + random_below(source, left) * item_size;
        for (size_t i = 0; i < item_size; i++) {
            const unsigned char kept = last[i];
            last[i] = chosen[i];
            chosen[i] = kept;
        }
    }
}
