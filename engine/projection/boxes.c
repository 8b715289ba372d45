#include "engine/projection/boxes.h"

static const double MARGIN = 0x1p-4; // Pixels; more than polygons' rectangles have.

// The range of direction . (point - eye) over a box.
typedef struct interval {
    double low, high;
} interval;

PT_INLINE interval interval_along(pt_vec3 direction, pt_vec3 middle, pt_vec3 half) {
    const double centre = dot(direction, middle), radius = dot(absolute(direction), half);
    return (interval){centre - radius, centre + radius};
}

// The pixels from `low` up to `high` along one axis of the screen.
PT_INLINE interval pixels_covered(pt_vec3 axis, pt_vec3 to_w, pt_vec3 middle, pt_vec3 half,
                                  interval w, double size) {
    // Measuring from the pixel that the box's middle lands on keeps the interval tight.
    const double pivot = w.low > 0 ? dot(axis, middle) / dot(to_w, middle) : 0;
    const interval from_pivot = interval_along(mul_add(axis, to_w, -pivot), middle, half);
    if (w.low > 0)
        return (interval){pivot + from_pivot.low / w.low, pivot + from_pivot.high / w.low};
    const interval from_end = interval_along(mul_add(axis, to_w, -size), middle, half);
    return (interval){from_pivot.low > 0 ? from_pivot.low / w.high : 0,
                      from_end.high < 0 ? size + from_end.high / w.high : size};
}

pt_screen_box pt_project_bounds(const pt_viewpoint *viewpoint, const pt_bounds *bounds) {
    const pt_bounds box = {sub(bounds->low, viewpoint->eye), sub(bounds->high, viewpoint->eye)};
    const pt_vec3 middle = middle_of(box), to_w = viewpoint->to_w;
    const pt_vec3 half = scaled(extent_of(padded(box, 0x1p-44 * magnitude_of(*bounds))), 0.5);
    const interval w = interval_along(to_w, middle, half);
    if (w.high <= 0) return (pt_screen_box){PT_NO_RECT, 0};
    const double width = viewpoint->size.width, height = viewpoint->size.height;
    const interval x = pixels_covered(viewpoint->to_x, to_w, middle, half, w, width);
    const interval y = pixels_covered(viewpoint->to_y, to_w, middle, half, w, height);
    const int32_t left = (int32_t)clamped(x.low + 1 - MARGIN, 0, width);
    const int32_t top = (int32_t)clamped(y.low + 1 - MARGIN, 0, height);
    const int32_t right = (int32_t)clamped(x.high + 1 + MARGIN, 0, width);
    const int32_t bottom = (int32_t)clamped(y.high + 1 + MARGIN, 0, height);
    const double least_w = greater(w.low - 0x1p-44 * w.high, 1 / PT_NEAREST_DEPTH);
    return (pt_screen_box){left < right && top < bottom ? pt_rect_of(left, top, right, bottom)
                                                        : PT_NO_RECT,
                           (float)((1 + 2 * PT_DEPTH_BIAS) / least_w)};
}
