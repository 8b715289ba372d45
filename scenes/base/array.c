#include "scenes/base/array.h"

#include <stdint.h>

void *array_regrown(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size) {
    if (extra > SIZE_MAX / 2 - count) return items;
    size_t wanted = *capacity + *capacity / 2 + 8;
    if (wanted < count + extra) wanted = count + extra;
    void *grown = reallocarray(items, wanted, item_size);
    if (!grown) return items;
    *capacity = wanted;
    return grown;
}
