#include "scenes/tours/scale.h"

#include "scenes/tours/heightfield.h"
#include "scenes/vector.h"

enum {
    WALL_SAMPLES = 256,
    OUTLYING_SAMPLES = WALL_SAMPLES / 20,
    COLUMNS_ACROSS = 128,
    MAX_HEIGHT = 1024, // In widths of a column, as are all heights here.
    BINS_PER_UNIT = 16,
    MIN_RESOLVED_HEIGHT = 6,
    MAX_ZOOMS = 3,
};

// A person's eye, as a share of a room and of a doorway, and in metres.
#define EYE_IN_ROOM 0.6
#define EYE_IN_DOORWAY 0.76
#define EYE_IN_METRES 1.6

#define INVERTED_WEIGHT 0.02 // Of a gap behind a floor or a ceiling, which is seldom a room.

// About the area of a tall polygon, and little for a long low one such as the edge of a ground.
static double wall_weight(const pt_polygon *polygon) {
    const pt_vec3 area = polygon_area_vector(polygon->points, polygon->point_count);
    const double upright = area.x * area.x + area.y * area.y;
    if (upright <= 4 * area.z * area.z) return 0;
    const bounding_box box =
        polygon_bounds((convex_polygon){polygon->points, polygon->point_count});
    return fmin(sqrt(upright), (box.high.z - box.low.z) * (box.high.z - box.low.z));
}

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

// False if there are none.
static bool find_walls(const scene_soup *soup, bounding_box *out) {
    double total = 0;
    for (uint32_t i = 0; i < soup->count; i++) total += wall_weight(&soup->polygons[i]);
    if (!(total > 0)) return false;
    double limits[4][WALL_SAMPLES], passed = 0;
    for (uint32_t k = 0, next = 0; k < WALL_SAMPLES; k++) {
        while (next == 0 || (passed < total * (k + 0.5) / WALL_SAMPLES && next < soup->count))
            passed += wall_weight(&soup->polygons[next++]);
        const pt_polygon *wall = &soup->polygons[next - 1];
        const bounding_box box = polygon_bounds((convex_polygon){wall->points, wall->point_count});
        limits[0][k] = box.low.x;
        limits[1][k] = box.low.y;
        limits[2][k] = box.high.x;
        limits[3][k] = box.high.y;
    }
    for (int i = 0; i < 4; i++) qsort(limits[i], WALL_SAMPLES, sizeof(double), ascending);
    const int first = OUTLYING_SAMPLES, last = WALL_SAMPLES - 1 - OUTLYING_SAMPLES;
    const pt_vec3 low = {limits[0][first], limits[1][first], soup->low.z};
    const pt_vec3 high = {limits[2][last], limits[3][last], soup->high.z};
    const double reach = 0.3 * fmax(high.x - low.x, high.y - low.y);
    const pt_vec3 margin = {reach, reach, 0};
    *out = (bounding_box){vec3_max(vec3_sub(low, margin), soup->low),
                          vec3_min(vec3_add(high, margin), soup->high)};
    return true;
}

typedef struct histogram {
    double weights[MAX_HEIGHT * BINS_PER_UNIT + 1], total;
} histogram;

static void histogram_add(histogram *heights, double height, double weight) {
    heights->weights[(size_t)(fmin(height, MAX_HEIGHT) * BINS_PER_UNIT)] += weight;
    heights->total += weight;
}

static double histogram_quantile(const histogram *heights, double share) {
    size_t bin = 0;
    for (double passed = heights->weights[0]; passed < share * heights->total;)
        passed += heights->weights[++bin];
    return ((double)bin + 0.5) / BINS_PER_UNIT;
}

typedef struct measurement {
    heightfield field;
    histogram walls, rooms, doorways;
} measurement;

// Halls and shafts hold most of a building's volume, so this goes by floor area, and takes a lowish
// room. What is far lower than most of the volume is no room.
static double ordinary_room(histogram *rooms) {
    const double lowest = histogram_quantile(rooms, 0.5) / 5;
    rooms->total = 0;
    for (size_t bin = 0; bin < sizeof rooms->weights / sizeof *rooms->weights; bin++) {
        const double height = ((double)bin + 0.5) / BINS_PER_UNIT;
        rooms->weights[bin] = height < lowest ? 0 : rooms->weights[bin] / height;
        rooms->total += rooms->weights[bin];
    }
    return histogram_quantile(rooms, 0.35);
}

// Ceilings tell it, unless most of the model has none. Weighting each height by itself makes the
// many low gaps, under furniture and within floors, count for little.
static double room_height(measurement *model) {
    const heightfield *field = &model->field;
    size_t used_columns = 0;
    double covered_volume = 0;
    for (size_t column = 0; column < (size_t)field->size[0] * field->size[1]; column++) {
        used_columns += field->columns[column] != NO_SPAN;
        for (uint32_t i = field->columns[column]; i != NO_SPAN; i = field->spans.items[i].above) {
            const solid_span *span = &field->spans.items[i];
            const double height = span->top - span->bottom;
            const double gap = heightfield_ceiling(field, i) - span->top;
            if (height > 1) histogram_add(&model->walls, height, height);
            if (span->above == NO_SPAN) continue;
            const bool is_inverted = facing_is_back(span->top_facing) ||
                                     facing_is_back(field->spans.items[span->above].bottom_facing);
            histogram_add(&model->rooms, gap, gap * (is_inverted ? INVERTED_WEIGHT : 1));
            covered_volume += gap;
        }
    }
    const double wall = histogram_quantile(&model->walls, 0.5);
    const bool is_roofed = covered_volume > 0.2 * wall * (double)used_columns;
    return is_roofed ? ordinary_room(&model->rooms) : wall;
}

// Whether a few steps from under a lintel, the same floor has a higher ceiling.
static bool opens_out(const heightfield *field, pt_vec3 middle, double gap, pt_vec3 step) {
    for (int steps = 1; steps <= 1 + gap / 3; steps++) {
        const uint32_t span = heightfield_floor_at(field, vec3_add_scaled(middle, step, steps));
        if (span == NO_SPAN || fabs(middle.z - gap / 2 - field->spans.items[span].top) > gap / 10)
            return false;
        if (heightfield_ceiling(field, span) > middle.z + 0.6 * gap) return true;
    }
    return false;
}

// A gap under something that reaches the ceiling, with a room on each side.
static bool is_doorway(const heightfield *field, uint32_t x, uint32_t y, uint32_t span,
                       double room) {
    const solid_span *floor = &field->spans.items[span];
    const double gap = heightfield_ceiling(field, span) - floor->top;
    if (gap < 0.18 * room || gap > 0.95 * room ||
        field->spans.items[floor->above].top < floor->top + 0.85 * room)
        return false;
    const pt_vec3 middle = {x + 0.5, y + 0.5, floor->top + gap / 2};
    for (int along_x = 0; along_x < 2; along_x++)
        if (opens_out(field, middle, gap, (pt_vec3){along_x, !along_x, 0}) &&
            opens_out(field, middle, gap, (pt_vec3){-along_x, -!along_x, 0}))
            return true;
    return false;
}

// INFINITY if they differ, or add up to less than the width of one, as under a hanging lamp.
static double doorway_height(measurement *model, double room) {
    const heightfield *field = &model->field;
    for (uint32_t y = 0; y < field->size[1]; y++)
        for (uint32_t x = 0; x < field->size[0]; x++)
            for (uint32_t i = field->columns[(size_t)y * field->size[0] + x]; i != NO_SPAN;
                 i = field->spans.items[i].above)
                if (is_doorway(field, x, y, i, room))
                    histogram_add(&model->doorways,
                                  heightfield_ceiling(field, i) - field->spans.items[i].top, 1);
    const double height = histogram_quantile(&model->doorways, 0.5);
    const bool agree =
        histogram_quantile(&model->doorways, 0.7) < 1.2 * histogram_quantile(&model->doorways, 0.3);
    return agree && model->doorways.total > 0.25 * height ? height : (double)INFINITY;
}

// Most models are in metres, centimetres or millimetres, and their rooms are more often lofty than
// low.
static double snapped_to_metric(double eye_height) {
    double unit = 1;
    while (eye_height >= 10 * unit) unit *= 10;
    while (eye_height < unit) unit /= 10;
    const double metres = eye_height / unit;
    return metres > 0.9 * EYE_IN_METRES && metres < 1.8 * EYE_IN_METRES ? EYE_IN_METRES * unit
                                                                        : eye_height;
}

bool soup_measure_scale(const scene_soup *soup, soup_scale *out) {
    *out = (soup_scale){.built = {soup->low, soup->high}};
    if (!find_walls(soup, &out->built)) return true;
    const pt_vec3 size = vec3_sub(out->built.high, out->built.low);
    const pt_vec3 centre = vec3_lerp(out->built.low, out->built.high, 0.5);
    double side = fmax(fmax(size.x, size.y), size.z * COLUMNS_ACROSS / MAX_HEIGHT);
    // If the rooms are too low for the grid, it looks again at the middle of the model.
    for (int zoom = 0; zoom < MAX_ZOOMS; zoom++, side /= 4) {
        measurement *model = calloc(1, sizeof *model);
        if (!model) return false;
        const bool has_memory = heightfield_create(
            &model->field, soup, bounds_cropped(out->built, centre, side), side / COLUMNS_ACROSS);
        const double room = has_memory ? room_height(model) : 0;
        if (room > 1)
            out->eye_height = snapped_to_metric(
                model->field.column_width *
                fmin(EYE_IN_ROOM * room, EYE_IN_DOORWAY * doorway_height(model, room)));
        heightfield_free(&model->field);
        free(model);
        if (!has_memory) return false;
        if (room >= MIN_RESOLVED_HEIGHT) break;
    }
    return true;
}
