// A growable array of any type. Zeroed, it is empty. The macros take a pointer to one and evaluate
// it more than once.
//
//     ARRAY(pt_vec3) points = {0};
//     if (!array_push(&points, (pt_vec3){1, 2, 3})) return fail_no_memory(err);
//     array_free(&points);
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesized. */     \
        size_t count, capacity;                                                                    \
    }

// Makes room for `extra` more items. False if memory runs out, which leaves the array as it was.
#define array_reserve(array, extra)                                                                \
    ((size_t)(extra) <= (array)->capacity - (array)->count ||                                      \
     ((array)->items = array_regrown((array)->items, &(array)->capacity, (array)->count, (extra),  \
                                     sizeof((array)->items[0])),                                   \
      (size_t)(extra) <= (array)->capacity - (array)->count))

// Appends a value, which must not lie in the array. False if memory runs out.
#define array_push(array, ...)                                                                     \
    (array_reserve(array, 1) && ((array)->items[(array)->count++] = (__VA_ARGS__), true))

#define array_free(array)                                                                          \
    (free((void *)(array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

// For array_reserve. If memory runs out, returns `items` and leaves *capacity alone.
void *array_regrown(void *items, size_t *capacity, size_t count, size_t extra, size_t item_size);
