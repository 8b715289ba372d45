// Memory that is handed out in order and taken back all at once. Addresses stay valid.
#pragma once

#include <stddef.h>

enum { PT_CACHE_LINE = 64 };

typedef struct pt_arena_chunk pt_arena_chunk;

typedef struct pt_arena { // Zeroed means empty.
    char *top;
    size_t room;
    pt_arena_chunk *first, *current;
} pt_arena;

static inline size_t pt_whole_lines(size_t bytes) {
    return (bytes + PT_CACHE_LINE - 1) & ~(size_t)(PT_CACHE_LINE - 1);
}

// Starts to bring memory into the cache, four lines at a time.
static inline void pt_fetch(const void *start, size_t bytes) {
    for (size_t done = 0; done < bytes; done += 4 * PT_CACHE_LINE)
        for (size_t i = 0; i < 4; i++)
            __builtin_prefetch((const char *)start + done + i * PT_CACHE_LINE);
}

// Moves to a chunk with room for `bytes`, and returns its top; NULL if out of memory.
void *pt_arena_extend(pt_arena *arena, size_t bytes);

// Where the next `bytes` will go, without taking them; NULL if out of memory.
static inline void *pt_arena_peek(pt_arena *arena, size_t bytes) {
    return __builtin_expect(bytes < arena->room, 1) ? arena->top : pt_arena_extend(arena, bytes);
}

// Takes bytes that pt_arena_peek found room for.
static inline void pt_arena_advance(pt_arena *arena, size_t bytes) {
    arena->top += pt_whole_lines(bytes);
    arena->room -= pt_whole_lines(bytes);
}

// Uninitialised, and aligned to a cache line; NULL if out of memory.
static inline void *pt_arena_take(pt_arena *arena, size_t bytes) {
    void *memory = pt_arena_peek(arena, bytes);
    if (memory) pt_arena_advance(arena, bytes);
    return memory;
}

// Takes back all that was handed out since the arena was copied to `earlier`.
static inline void pt_arena_rewind(pt_arena *arena, pt_arena earlier) {
    earlier.first = arena->first;
    *arena = earlier;
}

size_t pt_arena_used(const pt_arena *arena); // With the ends of chunks that were too short.

void pt_arena_reset(pt_arena *arena); // Keeps the chunks for reuse.
void pt_arena_free(pt_arena *arena);
