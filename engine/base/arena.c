#include "engine/base/arena.h"

#include <stdlib.h>
#include <sys/mman.h>

// Chunks double up to this, so a small arena stays small and a large one seldom allocates.
enum { FIRST_CHUNK_BYTES = 64 << 10, CHUNK_BYTES = 32 << 20, HUGE_PAGE = 2 << 20 };

struct pt_arena_chunk {
    pt_arena_chunk *next;
    size_t size;
    _Alignas(PT_CACHE_LINE) char bytes[];
};

// A frame reads from all over a large world, and finding small pages costs more than reading.
static void *allocate(size_t bytes) {
    if (bytes < 2 * HUGE_PAGE) return aligned_alloc(PT_CACHE_LINE, bytes);
    void *memory = aligned_alloc(HUGE_PAGE, (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE);
    if (memory) (void)madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

void *pt_arena_extend(pt_arena *arena, size_t bytes) {
    pt_arena_chunk **link = arena->current ? &arena->current->next : &arena->first;
    while (*link && (*link)->size < bytes) link = &(*link)->next;
    if (!*link) {
        const size_t doubled = arena->current ? 2 * arena->current->size : FIRST_CHUNK_BYTES;
        const size_t usual = doubled < CHUNK_BYTES ? doubled : CHUNK_BYTES;
        const size_t size = bytes > usual ? pt_whole_lines(bytes) : usual;
        pt_arena_chunk *chunk = allocate(sizeof *chunk + size);
        if (!chunk) return NULL;
        chunk->next = NULL;
        chunk->size = size;
        *link = chunk;
    }
    arena->current = *link;
    arena->top = arena->current->bytes;
    arena->room = arena->current->size;
    return arena->top;
}

size_t pt_arena_used(const pt_arena *arena) {
    if (!arena->current) return 0;
    size_t bytes = arena->current->size - arena->room;
    for (const pt_arena_chunk *chunk = arena->first; chunk != arena->current; chunk = chunk->next)
        bytes += chunk->size;
    return bytes;
}

void pt_arena_reset(pt_arena *arena) { *arena = (pt_arena){.first = arena->first}; }

void pt_arena_free(pt_arena *arena) {
    for (pt_arena_chunk *chunk = arena->first, *next; chunk; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = (pt_arena){0};
}
