#include "engine/projection/camera.h"

#include "engine/base/error.h"

// Either kind of camera, with axes of unit length and intrinsics in pixels.
typedef struct camera_model {
    pt_vec3 position, right, down, forward, heading;
    double fx, fy, cx, cy;
} camera_model;

typedef struct angle {
    double sine, cosine;
} angle;

// libm's last bit differs between CPUs. This uses basic operations, and is exact at right angles.
static angle angle_of(double degrees) {
    const double turn = fmod(degrees, 360), quarters = round(turn / 90);
    const double x = (turn - 90 * quarters) * (M_PI / 180);
    double sine = 1, cosine = 1;
    for (int n = 16; n > 0; n -= 2) {
        sine = 1 - sine * x * x / (n * (n + 1));
        cosine = 1 - cosine * x * x / (n * (n - 1));
    }
    sine *= x;
    const angle by_quarter[] = {{sine, cosine}, {cosine, -sine}, {-sine, -cosine}, {-cosine, sine}};
    return by_quarter[((int)quarters + 4) % 4];
}

static pt_vec3 rotated_toward(pt_vec3 from, pt_vec3 toward, double cosine, double sine) {
    return mul_add(scaled(from, cosine), toward, sine);
}

static pt_status model_of_angles(const pt_camera *camera, pt_size size, camera_model *out,
                                 pt_error *err) {
    if (!isfinite(camera->yaw) || !isfinite(camera->pitch) || !isfinite(camera->roll))
        return PT_REFUSE(err, "the camera has an angle that is not a finite number");
    if (camera->fov != 0 && !(camera->fov >= 1e-6 && camera->fov < 180))
        return PT_REFUSE(err, "the field of view is %g; expected more than 0 and less than 180",
                         camera->fov);
    const angle yaw = angle_of(camera->yaw), pitch = angle_of(camera->pitch);
    const angle roll = angle_of(camera->roll);
    const angle half_fov = angle_of(camera->fov == 0 ? 45 : camera->fov / 2);
    const pt_vec3 heading = {yaw.cosine, yaw.sine, 0}, level_right = {yaw.sine, -yaw.cosine, 0};
    const pt_vec3 forward = rotated_toward(heading, (pt_vec3){0, 0, 1}, pitch.cosine, pitch.sine);
    const pt_vec3 level_down = cross(forward, level_right);
    const double focal = size.width / 2.0 * half_fov.cosine / half_fov.sine;
    *out = (camera_model){
        .position = camera->position,
        .right = rotated_toward(level_right, level_down, roll.cosine, roll.sine),
        .down = rotated_toward(level_down, level_right, roll.cosine, -roll.sine),
        .forward = forward,
        .heading = heading,
        .fx = focal,
        .fy = focal,
        .cx = (size.width - 1) / 2.0,
        .cy = (size.height - 1) / 2.0,
    };
    return PT_OK;
}

static pt_vec3 unit(pt_vec3 a) { return scaled(a, 1 / length(a)); }

static pt_vec3 column_of(const pt_transform *matrix, int column) {
    return (pt_vec3){matrix->rows[0][column], matrix->rows[1][column], matrix->rows[2][column]};
}

// A matrix that has been through floats or four printed digits passes.
static pt_status check_pinhole(const pt_pinhole *pinhole, pt_error *err) {
    const pt_transform *matrix = &pinhole->matrix;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            if (!(fabs(dot(column_of(matrix, i), column_of(matrix, j)) - (i == j)) <= 1e-3))
                return PT_REFUSE(err, "the camera's matrix is not a rotation and a shift");
    if (determinant(matrix) < 0)
        return PT_REFUSE(err, "the camera's matrix mirrors; its axes must be right-handed");
    if ((unsigned)pinhole->axes > PT_AXES_OPENGL)
        return PT_REFUSE(err, "the camera's axes are not one of their enum's values");
    if (!(pinhole->fx >= 1e-6 && pinhole->fx <= 1e12 && pinhole->fy >= 1e-6 && pinhole->fy <= 1e12))
        return PT_REFUSE(err, "fx is %g and fy is %g; expected 1e-6 to 1e12 pixels", pinhole->fx,
                         pinhole->fy);
    if (!(fabs(pinhole->cx) <= 1e6 && fabs(pinhole->cy) <= 1e6))
        return PT_REFUSE(err, "cx is %g and cy is %g; expected -1e6 to 1e6 pixels", pinhole->cx,
                         pinhole->cy);
    return PT_OK;
}

// The point that a view matrix takes to the origin. Its transpose would magnify any rounding.
static pt_vec3 position_of_view(const pt_transform *view) {
    pt_vec3 sum = {0};
    for (int i = 0; i < 3; i++)
        sum = mul_add(
            sum, cross(linear_part(view->rows[(i + 1) % 3]), linear_part(view->rows[(i + 2) % 3])),
            view->rows[i][3]);
    return scaled(sum, -1 / determinant(view));
}

static pt_status model_of_pinhole(const pt_pinhole *pinhole, camera_model *out, pt_error *err) {
    const pt_status status = check_pinhole(pinhole, err);
    if (status) return status;
    const pt_transform *matrix = &pinhole->matrix;
    const pt_vec3 x = pinhole->is_pose ? column_of(matrix, 0) : linear_part(matrix->rows[0]);
    const pt_vec3 z = pinhole->is_pose ? column_of(matrix, 2) : linear_part(matrix->rows[2]);
    const pt_vec3 forward = unit(pinhole->axes == PT_AXES_OPENGL ? scaled(z, -1) : z);
    const pt_vec3 down = unit(cross(forward, x));
    // A camera that looks straight up or down has the yaw that it would have without roll.
    const bool is_vertical = fabs(forward.x) + fabs(forward.y) < 1e-6;
    const pt_vec3 ahead = is_vertical ? scaled(down, forward.z) : forward;
    *out = (camera_model){
        .position = pinhole->is_pose ? column_of(matrix, 3) : position_of_view(matrix),
        .right = cross(down, forward),
        .down = down,
        .forward = forward,
        .heading = unit((pt_vec3){ahead.x, ahead.y, 0}),
        .fx = pinhole->fx,
        .fy = pinhole->fy,
        .cx = pinhole->cx,
        .cy = pinhole->cy,
    };
    return PT_OK;
}

static pt_viewpoint viewpoint_of(const camera_model *model, pt_vec3 eye, pt_size size) {
    const pt_vec3 right = model->right, down = model->down, forward = model->forward;
    return (pt_viewpoint){
        .eye = eye,
        .to_x = mul_add(scaled(right, model->fx), forward, model->cx),
        .to_y = mul_add(scaled(down, model->fy), forward, model->cy),
        .to_w = forward,
        .ray_x = scaled(right, 1 / model->fx),
        .ray_y = scaled(down, 1 / model->fy),
        .ray_origin =
            mul_add(mul_add(forward, right, -model->cx / model->fx), down, -model->cy / model->fy),
        .heading = model->heading,
        .winding = -1,
        .size = size,
    };
}

pt_status pt_place_camera(const pt_world *world, const pt_camera *camera, const pt_pinhole *pinhole,
                          pt_size size, pt_placed_camera *out, pt_error *err) {
    if (size.width - 1 >= PT_MAX_FRAME_SIDE || size.height - 1 >= PT_MAX_FRAME_SIDE)
        return PT_REFUSE(err, "the size is %ux%u; a side can be 1 to %d", size.width, size.height,
                         PT_MAX_FRAME_SIDE);
    camera_model model = {0};
    const pt_status status = pinhole ? model_of_pinhole(pinhole, &model, err)
                                     : model_of_angles(camera, size, &model, err);
    if (status) return status;
    pt_location location;
    if (!pt_world_locate(world, model.position, &location))
        return PT_REFUSE(err, "the camera at (%g, %g, %g) is in no cell", model.position.x,
                         model.position.y, model.position.z);
    *out = (pt_placed_camera){viewpoint_of(&model, location.eye, size), location.cell};
    return PT_OK;
}

pt_status pt_resolve_limits(const pt_limits *given, pt_limits *out, pt_error *err) {
    *out = given ? *given : (pt_limits){PT_DEFAULT_DEPTH, PT_DEFAULT_BOUNCES};
    if (out->depth <= PT_MAX_DEPTH && out->bounces <= PT_MAX_BOUNCES) return PT_OK;
    return PT_REFUSE(err, "the limits are a depth of %u and %u bounces; at most %d and %d",
                     out->depth, out->bounces, PT_MAX_DEPTH, PT_MAX_BOUNCES);
}
