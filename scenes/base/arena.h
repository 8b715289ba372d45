// Many small allocations that never move and are freed together. Zeroed, an arena is empty.
#pragma once

#include <stddef.h>

typedef struct arena_block arena_block;

typedef struct arena {
    arena_block *newest;
    size_t used, capacity; // Of the newest block.
} arena;

// These return memory aligned to 8 bytes, or NULL if it runs out; never NULL for an empty request.
void *arena_allocate(arena *owner, size_t count, size_t item_size); // Zeroed.
void *arena_copy(arena *owner, const void *items, size_t count, size_t item_size);
char *arena_copy_text(arena *owner, const char *text);
__attribute__((format(printf, 2, 3))) char *arena_format(arena *owner, const char *format, ...);

void arena_free(arena *owner); // Leaves it empty.
