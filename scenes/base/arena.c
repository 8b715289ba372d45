#include "scenes/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_BLOCK = 4 << 10, LARGEST_SHARED_BLOCK = 4 << 20 };

struct arena_block {
    arena_block *older;
    uint64_t words[];
};

static void *take(arena *owner, size_t count, size_t item_size) {
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 2) return NULL;
    size = (size + 7) & ~(size_t)7;
    if (!owner->newest || size > owner->capacity - owner->used) {
        size_t capacity = owner->capacity * 2;
        if (capacity < SMALLEST_BLOCK) capacity = SMALLEST_BLOCK;
        if (capacity > LARGEST_SHARED_BLOCK) capacity = LARGEST_SHARED_BLOCK;
        if (capacity < size) capacity = size;
        arena_block *block = malloc(sizeof *block + capacity);
        if (!block) return NULL;
        block->older = owner->newest;
        *owner = (arena){.newest = block, .capacity = capacity};
    }
    void *taken = (char *)owner->newest->words + owner->used;
    owner->used += size;
    return taken;
}

void *arena_allocate(arena *owner, size_t count, size_t item_size) {
    void *taken = take(owner, count, item_size);
    return taken ? memset(taken, 0, count * item_size) : NULL;
}

void *arena_copy(arena *owner, const void *items, size_t count, size_t item_size) {
    void *taken = take(owner, count, item_size);
    return taken && count ? memcpy(taken, items, count * item_size) : taken;
}

char *arena_copy_text(arena *owner, const char *text) {
    return arena_copy(owner, text, strlen(text) + 1, 1);
}

char *arena_format(arena *owner, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return NULL;
    char *copy = arena_copy_text(owner, text);
    free(text);
    return copy;
}

void arena_free(arena *owner) {
    for (arena_block *block = owner->newest, *older; block; block = older) {
        older = block->older;
        free(block);
    }
    *owner = (arena){0};
}
