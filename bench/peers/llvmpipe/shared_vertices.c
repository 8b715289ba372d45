#include "bench/peers/llvmpipe/shared_vertices.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// llvmpipe remembers this many vertices, by their index modulo that number. An older one would be
// shaded again anyway, and would displace a recent one.
enum { VERTEX_CACHE_SIZE = 256, TABLE_SIZE = 4096 };
static const uint32_t no_vertex = UINT32_MAX;

// The colour is left out: it is flat, so only a triangle's last vertex supplies it.
enum { INTERPOLATED_BYTES = offsetof(vertex, color) };
_Static_assert(INTERPOLATED_BYTES + sizeof(uint32_t) == sizeof(vertex), "the colour comes last");

typedef struct vertex_table {
    vertex *shared;
    uint32_t count;
    uint32_t latest[TABLE_SIZE]; // By hash: an index plus 1, or 0.
} vertex_table;

static uint32_t *slot_of(vertex_table *table, const vertex *wanted) {
    return &table->latest[XXH3_64bits(wanted, INTERPOLATED_BYTES) % TABLE_SIZE];
}

static uint32_t find_recent(vertex_table *table, const vertex *wanted) {
    const uint32_t slot = *slot_of(table, wanted);
    if (!slot || table->count - slot >= VERTEX_CACHE_SIZE) return no_vertex;
    const bool is_equal = memcmp((const char *)&table->shared[slot - 1], (const char *)wanted,
                                 INTERPOLATED_BYTES) == 0;
    return is_equal ? slot - 1 : no_vertex;
}

static uint32_t add_vertex(vertex_table *table, const vertex *added) {
    table->shared[table->count] = *added;
    *slot_of(table, added) = ++table->count;
    return table->count - 1;
}

static void share_triangle(vertex_table *table, const vertex *vertices, uint32_t *triangle) {
    const uint32_t color = vertices[triangle[2]].color;
    uint32_t found[3];
    int last = -1; // A corner that has the triangle's colour, or is new and so gets it.
    for (int i = 0; i < 3; i++) {
        found[i] = find_recent(table, &vertices[triangle[i]]);
        if (found[i] == no_vertex) found[i] = add_vertex(table, &vertices[triangle[i]]);
        if (table->shared[found[i]].color == color) last = i;
    }
    if (last < 0) {
        last = 2;
        found[last] = add_vertex(table, &vertices[triangle[last]]);
    }
    for (int i = 0; i < 3; i++) triangle[i] = found[(last + 1 + i) % 3];
}

uint32_t share_vertices(const vertex *vertices, uint32_t *indices, size_t index_count,
                        vertex *shared) {
    vertex_table table = {.shared = shared};
    for (size_t i = 0; i < index_count; i += 3) share_triangle(&table, vertices, &indices[i]);
    return table.count;
}
