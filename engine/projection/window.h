// Sets of pixels: rectangles, and windows, which are the frusta of the exact traversals.
#pragma once

#include "engine/base/geometry.h"

// Four 16-bit fields: left, top, PT_RECT_LIMIT - right and PT_RECT_LIMIT - bottom, the last two
// exclusive. Each grows as the rectangle shrinks, so one subtraction compares all four.
typedef uint64_t pt_rect;
enum { PT_RECT_LIMIT = 0x7fff };
#define PT_NO_RECT UINT64_C(0x7fff7fff7fff7fff)

PT_INLINE pt_rect pt_rect_of(int32_t left, int32_t top, int32_t right, int32_t bottom) {
    return (uint64_t)left | (uint64_t)top << 16 | (uint64_t)(PT_RECT_LIMIT - right) << 32 |
           (uint64_t)(PT_RECT_LIMIT - bottom) << 48;
}
PT_INLINE int32_t left_of(pt_rect rect) { return (uint16_t)rect; }
PT_INLINE int32_t top_of(pt_rect rect) { return (uint16_t)(rect >> 16); }
PT_INLINE int32_t right_of(pt_rect rect) { return PT_RECT_LIMIT - (uint16_t)(rect >> 32); }
PT_INLINE int32_t bottom_of(pt_rect rect) { return PT_RECT_LIMIT - (int32_t)(rect >> 48); }

// `near` is not empty.
PT_INLINE bool rects_meet(pt_rect near, pt_rect other) {
    const uint64_t signs = 0x8000800080008000;
    return ((0xfffefffefffefffe - (near << 32 | near >> 32) - other) & signs) == signs;
}

// All ones in the fields where a is at least b.
PT_INLINE uint64_t fields_not_less(pt_rect a, pt_rect b) {
    const uint64_t signs = ((a | 0x8000800080008000) - b) & 0x8000800080008000;
    return signs - (signs >> 15);
}
PT_INLINE pt_rect rect_overlap(pt_rect a, pt_rect b) {
    return b ^ ((a ^ b) & fields_not_less(a, b));
}
PT_INLINE pt_rect rect_around(pt_rect a, pt_rect b) {
    return a ^ ((a ^ b) & fields_not_less(a, b));
}

// A row of a window: its first pixel, and in the high half the pixel after its last.
typedef uint32_t pt_span;
// As unsigned it loses every minimum and as signed every maximum, so extents ignore it.
#define PT_NO_SPAN UINT32_MAX
PT_INLINE pt_span pt_span_of(int32_t first, int32_t end) { return (pt_span)(first | end << 16); }
PT_INLINE int32_t first_of(pt_span span) { return (uint16_t)span; }
PT_INLINE int32_t end_of(pt_span span) { return (int16_t)(span >> 16); }

enum { PT_ROW_GROUP = 16 };

// The spans start at the row group that holds the top row. Only the vectors of rows that meet
// `rect` are set. `rect` may be wider than the spans, but its top and bottom rows are open.
typedef struct pt_window {
    const pt_span *spans;
    pt_rect rect;
} pt_window;

PT_INLINE int32_t group_of(int32_t row) { return row & -PT_ROW_GROUP; }
PT_INLINE size_t span_bytes(pt_rect rect) {
    return (size_t)(bottom_of(rect) - group_of(top_of(rect)) + PT_ROW_GROUP) * sizeof(pt_span);
}
PT_INLINE const pt_span *spans_at(pt_window window, int32_t row) {
    return &window.spans[row - group_of(top_of(window.rect))];
}
