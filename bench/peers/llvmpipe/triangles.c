// From a surface to the vertices that llvmpipe draws. All of it is done in doubles and relative to
// the eye, so that llvmpipe has nothing to clip and floats suffice anywhere in a world.
#include "bench/peers/llvmpipe/visible_set.h"

#include "scenes/geometry/polygon.h"
#include "scenes/vector.h"

#include <string.h>

enum { PYRAMID_SIDES = 4, SKY_FACES = 6 };
enum { MAX_CORNERS = PT_MAX_POINTS_PER_POLYGON + 4 * PYRAMID_SIDES };

// A convex polygon, relative to the eye.
typedef struct view_polygon {
    uint32_t count;
    pt_vec3 corners[MAX_CORNERS];
} view_polygon;

// Keeps the side that `inward` points to, of a plane through the eye.
static void cut(const view_polygon *whole, pt_vec3 inward, view_polygon *kept) {
    double heights[MAX_CORNERS];
    for (uint32_t i = 0; i < whole->count; i++) heights[i] = vec3_dot(whole->corners[i], inward);
    const uint32_t count = polygon_clip((convex_polygon){whole->corners, whole->count}, heights,
                                        CLIP_KEEP_ABOVE, kept->corners, MAX_CORNERS);
    kept->count = count < MAX_CORNERS ? count : MAX_CORNERS;
}

// Keeps what lies where |right| and |down| are at most `forward`.
static void cut_to_pyramid(view_polygon *shape, pt_vec3 forward, pt_vec3 right, pt_vec3 down) {
    view_polygon half;
    cut(shape, vec3_add(forward, right), &half);
    cut(&half, vec3_sub(forward, right), shape);
    cut(shape, vec3_add(forward, down), &half);
    cut(&half, vec3_sub(forward, down), shape);
    for (uint32_t i = 0; i < shape->count; i++)
        if (!(vec3_dot(shape->corners[i], forward) > 0)) shape->count = 0;
    if (shape->count < 3) shape->count = 0;
}

// Column, row and inverse depth.
static pt_vec3 project(const pinhole *viewer, pt_vec3 point) {
    const double inverse_depth = 1 / vec3_dot(point, viewer->forward);
    const double scale = viewer->focal_length * inverse_depth;
    return (pt_vec3){viewer->size.width / 2.0 + vec3_dot(point, viewer->right) * scale,
                     viewer->size.height / 2.0 + vec3_dot(point, viewer->down) * scale,
                     inverse_depth};
}

static float clip_coordinate(double pixels, uint32_t side, float w) {
    return (float)(fmin(fmax(2 * pixels / side - 1, -1), 1) * w);
}

// Attributes are interpolated as if the point were at depth `w`. Until visible_set_spread_depth, z
// holds the inverse depth.
static vertex vertex_at(const pinhole *viewer, pt_vec3 point, double w, uint32_t color) {
    const pt_vec3 spot = project(viewer, point);
    return (vertex){.position = {clip_coordinate(spot.x, viewer->size.width, (float)w),
                                 clip_coordinate(spot.y, viewer->size.height, (float)w),
                                 (float)spot.z, (float)w},
                    .color = color};
}

// Joins the last `count` vertices.
static bool add_fan(visible_set *visible, uint32_t count) {
    const uint32_t first = (uint32_t)visible->vertices.count - count;
    if (!array_reserve(&visible->indices, 3 * count)) return false;
    for (uint32_t i = 2; i < count; i++) {
        const uint32_t triangle[] = {first, first + i - 1, first + i};
        memcpy(&visible->indices.items[visible->indices.count], triangle, sizeof triangle);
        visible->indices.count += 3;
    }
    return true;
}

// A face of the cube is a flat texture too, so the sky needs no cube map and no shader of its own.
static bool add_sky(visible_set *visible, const view_polygon *shape, const pt_texture *strip) {
    static const pt_camera face_cameras[SKY_FACES] = {{.yaw = 0},   {.yaw = 90},   {.yaw = 180},
                                                      {.yaw = 270}, {.pitch = 90}, {.pitch = -90}};
    for (uint32_t face = 0; face < SKY_FACES; face++) {
        const camera_axes axes = camera_axes_of(&face_cameras[face]);
        view_polygon part = *shape;
        cut_to_pyramid(&part, axes.forward, axes.right, axes.up);
        for (uint32_t i = 0; i < part.count; i++) {
            const pt_vec3 on_cube =
                vec3_scale(part.corners[i], 1 / vec3_dot(part.corners[i], axes.forward));
            vertex corner = vertex_at(&visible->pinhole, part.corners[i],
                                      vec3_dot(on_cube, visible->pinhole.forward), UINT32_MAX);
            // The cube's edges run through the centres of a square's outer texels.
            const double across =
                vec3_dot(on_cube, axes.right) * (0.5 / SKY_FACES - 0.5 / strip->width);
            const double above = vec3_dot(on_cube, axes.up) * (0.5 - 0.5 / strip->height);
            corner.uv[0] = (float)((face + 0.5) / SKY_FACES + across);
            corner.uv[1] = (float)(0.5 - above);
            if (!array_push(&visible->vertices, corner)) return false;
        }
        if (!add_fan(visible, part.count)) return false;
    }
    return true;
}

// Whole repeats at `anchor` are taken off, to leave the float's digits to the fraction.
static void map_point(const pt_mapping *mapping, pt_vec3 point, pt_vec3 anchor, float uv[2]) {
    uv[0] = (float)(row_apply(mapping->u, point) - floor(row_apply(mapping->u, anchor)));
    uv[1] = (float)(row_apply(mapping->v, point) - floor(row_apply(mapping->v, anchor)));
}

static uint32_t lit(uint32_t color, double light) {
    uint32_t result = 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        result |= (uint32_t)lround((color >> shift & 0xff) * light) << shift;
    return result;
}

static uint32_t vertex_color(const visible_set *visible, const surface *face, draw_state with) {
    const pt_material *material = face->material;
    if (with.features & SHADER_TEXTURED) return lit(UINT32_MAX, face->light);
    if (material->kind == PT_MATERIAL_COLOR) return lit(material->color, face->light);
    const mip_chain *chain = &visible->mips[material->texture];
    return lit(chain->levels[chain->level_count - 1].texels[0],
               material->kind == PT_MATERIAL_SKY ? 1 : face->light);
}

static bool add_plain(visible_set *visible, const surface *face, const view_polygon *shape,
                      draw_state with) {
    const pinhole *viewer = &visible->pinhole;
    const uint32_t color = vertex_color(visible, face, with);
    const pt_vec3 anchor = vec3_add(viewer->eye, polygon_mean_point(shape->corners, shape->count));
    for (uint32_t i = 0; i < shape->count; i++) {
        const pt_vec3 relative = shape->corners[i], point = vec3_add(viewer->eye, relative);
        // A constant w admits llvmpipe's 8-bit "linear" rasterizer.
        const double w = with.features ? vec3_dot(relative, viewer->forward) : 1;
        vertex corner = vertex_at(viewer, relative, w, color);
        if (with.features & (SHADER_TEXTURED | SHADER_HOLES))
            map_point(&face->mapping, point, anchor, corner.uv);
        for (int axis = 0; axis < 2 && face->has_light_map; axis++)
            corner.light_uv[axis] = (float)row_apply(
                axis ? face->light_map.mapping.v : face->light_map.mapping.u, point);
        if (!array_push(&visible->vertices, corner)) return false;
    }
    return add_fan(visible, shape->count);
}

static draw_state draw_state_of(const surface *face, pt_shading shading) {
    const bool filtered = shading == PT_SHADING_NEAREST || shading == PT_SHADING_BILINEAR;
    const pt_material_kind kind = face->material->kind;
    draw_state with = {.features = face->has_holes ? SHADER_HOLES : 0};
    if (filtered && kind != PT_MATERIAL_COLOR) with.features |= SHADER_TEXTURED;
    if (with.features) with.texture = face->material->texture;
    if (filtered && kind == PT_MATERIAL_SKY) {
        with.features |= SHADER_SKY;
    } else if (filtered && face->has_light_map) {
        with.features |= SHADER_LIGHT_MAP;
        with.light_texture = face->light_map.texture;
    }
    return with;
}

bool visible_set_add_polygon(visible_set *visible, uint32_t id) {
    const pinhole *viewer = &visible->pinhole;
    view_polygon shape;
    const surface face = surface_at(visible->surfaces, id, viewer->heading, shape.corners);
    shape.count = face.material ? face.point_count : 0;
    for (uint32_t i = 0; i < shape.count; i++)
        shape.corners[i] = vec3_sub(shape.corners[i], viewer->eye);
    cut_to_pyramid(&shape, viewer->forward,
                   vec3_scale(viewer->right, 2 * viewer->focal_length / viewer->size.width),
                   vec3_scale(viewer->down, 2 * viewer->focal_length / viewer->size.height));

    visible_polygon polygon = {
        .id = id,
        .screen_polygon = {(uint32_t)visible->screen_points.count, shape.count},
        .indices.first = (uint32_t)visible->indices.count,
        .plane = vec3_scale(face.normal, 1 / (face.offset - vec3_dot(face.normal, viewer->eye))),
    };
    for (uint32_t i = 0; i < shape.count; i++) {
        const pt_vec3 spot = project(viewer, shape.corners[i]);
        if (!array_push(&visible->screen_points, spot)) return false;
        polygon.inverse_depth += spot.z / shape.count;
    }
    if (face.material && shape.count > 0) {
        polygon.state = draw_state_of(&face, visible->job->shading);
        const bool added =
            polygon.state.features & SHADER_SKY
                ? add_sky(visible, &shape, visible->mips[polygon.state.texture].levels)
                : add_plain(visible, &face, &shape, polygon.state);
        if (!added) return false;
    }
    polygon.indices.count = (uint32_t)visible->indices.count - polygon.indices.first;
    return array_push(&visible->polygons, polygon);
}

// The depth range covers just what is seen, which lets narrow formats do.
void visible_set_spread_depth(visible_set *visible) {
    float nearest = 0;
    for (size_t i = 0; i < visible->vertices.count; i++)
        nearest = fmaxf(nearest, visible->vertices.items[i].position[2]);
    for (size_t i = 0; i < visible->vertices.count; i++) {
        float *position = visible->vertices.items[i].position;
        position[2] = position[2] / nearest * position[3];
    }
}
