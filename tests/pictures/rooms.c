#include "tests/pictures/rooms.h"

#include "scenes/base/random.h"
#include "scenes/vector.h"
#include "tests/testing.h"

#include <stdio.h>
#include <stdlib.h>

const uint32_t PLAIN_COLORS[NOISE] = {0xff808080, 0xffe02010, 0xff20c040, 0xff3050f0};

scene_builder *rooms_begin(void) {
    scene_builder *builder = scene_builder_create();
    assert_non_null(builder);
    for (int i = 0; i < NOISE; i++)
        scene_add_material(builder, &(pt_material){.color = PLAIN_COLORS[i]});
    uint32_t texels[NOISE_SIDE * NOISE_SIDE];
    for (uint32_t i = 0; i < NOISE_SIDE * NOISE_SIDE; i++)
        texels[i] = (uint32_t)random_mix(i + 1) | 0xff000000;
    const uint32_t noise =
        scene_add_texture(builder, &(pt_texture){texels, NOISE_SIDE, NOISE_SIDE});
    scene_add_material(builder, &(pt_material){.kind = PT_MATERIAL_TEXTURE, .texture = noise});
    return builder;
}

pt_polygon rectangle(const double low[3], const double high[3], uint32_t material,
                     pt_vec3 points[4]) {
    const int axis = low[0] == high[0] ? 0 : low[1] == high[1] ? 1 : 2;
    const int across = (axis + 1) % 3, along = (axis + 2) % 3;
    for (int i = 0; i < 4; i++) {
        double point[3] = {low[0], low[1], low[2]};
        if (i == 1 || i == 2) point[across] = high[across];
        if (i >= 2) point[along] = high[along];
        points[i] = (pt_vec3){point[0], point[1], point[2]};
    }
    return (pt_polygon){.points = points, .point_count = 4, .material = material, .light = 1};
}

static double six_digits(double value) {
    char text[32];
    (void)snprintf(text, sizeof text, "%g", value);
    return strtod(text, NULL);
}

pt_vec3 rounded_to_six_digits(pt_vec3 point) {
    return (pt_vec3){six_digits(point.x), six_digits(point.y), six_digits(point.z)};
}

void rooms_add_panel(scene_builder *builder, uint32_t cell, const room *flat) {
    pt_vec3 points[4];
    const pt_polygon panel = rectangle(flat->low, flat->high, flat->material, points);
    scene_add_detail(builder, cell, &panel);
}

typedef struct side_plan {
    scene_builder *builder;
    const room *rooms;
    uint32_t count, cell;
    room_side side;
    const pt_transform *placement;
} side_plan;

static bool lies_behind(const side_plan *plan, const room *other, const room *piece) {
    const uint32_t axis = plan->side / 2;
    if ((plan->side % 2 ? other->low : other->high)[axis] != piece->low[axis]) return false;
    for (uint32_t i = 0; i < 3; i++)
        if (i != axis && (other->low[i] >= piece->high[i] || other->high[i] <= piece->low[i]))
            return false;
    return true;
}

// Cuts the piece until it is all wall or all portal, which leaves T-junctions.
static void add_piece(const side_plan *plan, room piece) {
    uint32_t behind = 0;
    while (behind < plan->count && !lies_behind(plan, &plan->rooms[behind], &piece)) behind++;
    for (int i = 0; i < 6 && behind < plan->count; i++) {
        const int axis = i / 2;
        const double cut = (i % 2 ? plan->rooms[behind].high : plan->rooms[behind].low)[axis];
        if (cut <= piece.low[axis] || cut >= piece.high[axis]) continue;
        room before = piece, after = piece;
        before.high[axis] = after.low[axis] = cut;
        add_piece(plan, before);
        add_piece(plan, after);
        return;
    }
    pt_vec3 points[4];
    pt_polygon face = rectangle(piece.low, piece.high, piece.material, points);
    if (piece.mirrors >> plan->side & 1) face.kind = PT_MIRROR;
    if (behind < plan->count) {
        face.kind = PT_PORTAL;
        face.target = behind;
    }
    for (int i = 0; i < 4 && plan->placement; i++)
        points[i] = transform_point(plan->placement, points[i]);
    scene_add_face(plan->builder, plan->cell, &face);
}

void rooms_add(scene_builder *builder, const room *rooms, uint32_t count,
               const pt_transform *placement) {
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t cell = scene_add_cell(builder, NULL);
        for (room_side side = 0; side < SIDE_COUNT; side++) {
            room flat = rooms[i];
            flat.low[side / 2] = flat.high[side / 2] = (side % 2 ? flat.high : flat.low)[side / 2];
            add_piece(&(side_plan){builder, rooms, count, cell, side, placement}, flat);
        }
    }
}

scene *rooms_finish(scene_builder *builder, pt_camera camera) {
    if (camera.fov == 0) camera.fov = 90;
    scene_add_frame(builder, &(scene_frame){.camera = camera});
    scene *made;
    pt_error err;
    if (scene_builder_finish(builder, "rooms", &made, &err)) fail_msg("%s", err.message);
    scene_builder_destroy(builder);
    return made;
}

scene *scene_of_rooms(const room *rooms, uint32_t count, pt_camera camera) {
    scene_builder *builder = rooms_begin();
    rooms_add(builder, rooms, count, NULL);
    return rooms_finish(builder, camera);
}

scene *two_windows(const pt_transform *placement) {
    static const room ROOMS[] = {
        {{0, 0, 0}, {6, 8, 4}, NOISE, 0},  {{6, 1, 1}, {6.25, 3, 3}, RED, 0},
        {{6, 5, 1}, {6.25, 7, 3}, RED, 0}, {{6.25, 0, 0}, {10, 12, 4}, GREEN, 0},
        {{10, 6, 0}, {12, 9, 3}, BLUE, 0},
    };
    scene_builder *builder = rooms_begin();
    rooms_add(builder, ROOMS, sizeof ROOMS / sizeof *ROOMS, placement);
    const pt_vec3 eye = {1, 4, 2};
    return rooms_finish(builder,
                        (pt_camera){.position = placement ? transform_point(placement, eye) : eye});
}

static void add_rounded(scene_builder *builder, uint32_t cell, pt_polygon face) {
    pt_vec3 points[4];
    for (uint32_t i = 0; i < face.point_count; i++)
        points[i] = rounded_to_six_digits(face.points[i]);
    face.points = points;
    scene_add_face(builder, cell, &face);
}

scene *rounded_copy(scene *exact, bool as_triangles) {
    scene_builder *builder = rooms_begin();
    for (uint32_t i = 0; i < exact->desc.cell_count; i++) {
        const uint32_t cell = scene_add_cell(builder, NULL);
        const pt_range faces = exact->desc.cells[i].faces;
        for (uint32_t id = faces.first; id < faces.first + faces.count; id++) {
            pt_polygon face = exact->desc.polygons[id];
            const pt_vec3 second_half[] = {face.points[2], face.points[3], face.points[0]};
            if (as_triangles) face.point_count = 3;
            add_rounded(builder, cell, face);
            face.points = second_half;
            if (as_triangles) add_rounded(builder, cell, face);
        }
    }
    const pt_camera camera = exact->frames[0].camera;
    scene_destroy(exact);
    return rooms_finish(builder, camera);
}

pt_transform tilted_at(double distance, double degrees) {
    pt_transform placement = transform_rotation(vec3_normalize((pt_vec3){1, 2, 9}), degrees);
    placement.rows[0][3] = placement.rows[1][3] = distance;
    return placement;
}
