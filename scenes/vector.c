#include "scenes/vector.h"

static pt_vec3 column(const pt_transform *map, int index) {
    return (pt_vec3){map->rows[0][index], map->rows[1][index], map->rows[2][index]};
}

static pt_transform from_columns(pt_vec3 x, pt_vec3 y, pt_vec3 z, pt_vec3 shift) {
    return (pt_transform){
        {{x.x, y.x, z.x, shift.x}, {x.y, y.y, z.y, shift.y}, {x.z, y.z, z.z, shift.z}}};
}

pt_transform transform_compose(const pt_transform *outer, const pt_transform *inner) {
    return from_columns(
        transform_direction(outer, column(inner, 0)), transform_direction(outer, column(inner, 1)),
        transform_direction(outer, column(inner, 2)), transform_point(outer, column(inner, 3)));
}

double transform_determinant(const pt_transform *map) {
    return vec3_dot(column(map, 0), vec3_cross(column(map, 1), column(map, 2)));
}

pt_transform transform_inverse(const pt_transform *map) {
    const double scale = 1 / transform_determinant(map);
    pt_transform inverse;
    for (int i = 0; i < 3; i++) {
        const pt_vec3 row =
            vec3_scale(vec3_cross(column(map, (i + 1) % 3), column(map, (i + 2) % 3)), scale);
        inverse.rows[i][0] = row.x;
        inverse.rows[i][1] = row.y;
        inverse.rows[i][2] = row.z;
        inverse.rows[i][3] = -vec3_dot(row, column(map, 3));
    }
    return inverse;
}

static pt_vec3 rotated(pt_vec3 point, pt_vec3 axis, double cosine, double sine) {
    const pt_vec3 along = vec3_scale(axis, vec3_dot(axis, point));
    const pt_vec3 turned = vec3_add_scaled(along, vec3_sub(point, along), cosine);
    return vec3_add_scaled(turned, vec3_cross(axis, point), sine);
}

pt_transform transform_rotation(pt_vec3 axis, double degrees) {
    const double cosine = cos_degrees(degrees), sine = sin_degrees(degrees);
    return from_columns(rotated((pt_vec3){1, 0, 0}, axis, cosine, sine),
                        rotated((pt_vec3){0, 1, 0}, axis, cosine, sine),
                        rotated((pt_vec3){0, 0, 1}, axis, cosine, sine), (pt_vec3){0, 0, 0});
}

pt_vec3 polygon_area_vector(const pt_vec3 *points, uint32_t count) {
    pt_vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++)
        sum = vec3_add(
            sum, vec3_cross(vec3_sub(points[i - 1], points[0]), vec3_sub(points[i], points[0])));
    return vec3_scale(sum, 0.5);
}

pt_vec3 polygon_mean_point(const pt_vec3 *points, uint32_t count) {
    pt_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) sum = vec3_add(sum, points[i]);
    return (pt_vec3){sum.x / count, sum.y / count, sum.z / count};
}

// Reduces the angle, without rounding, to 45 degrees either side of an axis, where nine terms of
// the Taylor series reach full precision.
static double sine_after_quarter_turns(double degrees, int quarter_turns) {
    if (!isfinite(degrees)) return NAN;
    const double turn = fmod(degrees, 360), nearest_axis = round(turn / 90);
    const double x = (turn - 90 * nearest_axis) * (M_PI / 180);
    const int quadrant = ((int)nearest_axis + quarter_turns + 4) % 4;
    const bool is_cosine = quadrant % 2;
    double sum = 1;
    for (int power = is_cosine ? 18 : 19; x != 0 && power > 1; power -= 2)
        sum = 1 - sum * (x * x) / (power * (power - 1));
    if (!is_cosine) sum *= x;
    return quadrant < 2 ? sum + 0 : 0 - sum; // Neither gives -0.
}

double sin_degrees(double degrees) { return sine_after_quarter_turns(degrees, 0); }

double cos_degrees(double degrees) { return sine_after_quarter_turns(degrees, 1); }

// For slopes from 0 to 1. Halving the angle twice makes the series converge in twelve terms.
static double atan_degrees(double slope) {
    if (slope == 1) return 45;
    for (int i = 0; i < 2; i++) slope /= 1 + sqrt(1 + slope * slope);
    double sum = 0;
    for (int power = 23; power > 0; power -= 2) sum = 1.0 / power - sum * (slope * slope);
    return sum * slope * (4 * 180 / M_PI);
}

double atan2_degrees(double y, double x) {
    const double rise = fabs(y), run = fabs(x);
    if (rise == 0 && run == 0) return 0;
    double angle = rise <= run ? atan_degrees(rise / run) : 90 - atan_degrees(run / rise);
    if (x < 0) angle = 180 - angle;
    return y < 0 ? -angle : angle;
}

camera_axes camera_axes_of(const pt_camera *camera) {
    const double east = cos_degrees(camera->yaw), north = sin_degrees(camera->yaw);
    const double level = cos_degrees(camera->pitch);
    const pt_vec3 forward = {east * level, north * level, sin_degrees(camera->pitch)};
    const pt_vec3 right = rotated((pt_vec3){north, -east, 0}, forward, cos_degrees(camera->roll),
                                  sin_degrees(camera->roll));
    return (camera_axes){forward, right, vec3_cross(right, forward)};
}
