// Doors, lifts, buttons and the other brush models become objects.
#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/formats/quake/import.h"
#include "scenes/vector.h"

enum { DEFAULT_LIP = 8, ANGLE_UP = -1, ANGLE_DOWN = -2, WORK_PER_POLYGON = 256 };

static bool is_a(const quake_entity *entity, const char *classname) {
    return strcmp(entity->classname, classname) == 0;
}

// As the game's SetMovedir has it.
static pt_vec3 move_direction(const quake_entity *entity) {
    if (entity->pitch == 0 && (entity->yaw == ANGLE_UP || entity->yaw == ANGLE_DOWN))
        return (pt_vec3){0, 0, entity->yaw == ANGLE_UP ? 1 : -1};
    const double level = cos_degrees(entity->pitch);
    return (pt_vec3){level * cos_degrees(entity->yaw), level * sin_degrees(entity->yaw),
                     sin_degrees(-entity->pitch)};
}

// A door slides by its own size, less the lip that stays in sight.
static pt_vec3 door_travel(const quake_entity *door, pt_vec3 size) {
    const pt_vec3 direction = move_direction(door);
    const double lip = door->lip != 0 ? door->lip : DEFAULT_LIP;
    return vec3_scale(direction, fabs(vec3_dot(direction, size)) - lip);
}

// Doors are open. Lifts and trains are where the game puts them when the level starts.
static pt_vec3 position_of(const quake_import *import, const quake_entity *entity,
                           const quake_model *model) {
    // The game grows a model's bounds by one unit all round.
    const pt_vec3 one = {1, 1, 1}, low = vec3_sub(model->low, one);
    const pt_vec3 size = vec3_sub(vec3_add(model->high, one), low);
    if (is_a(entity, "func_door")) return vec3_add(entity->origin, door_travel(entity, size));
    if (is_a(entity, "func_plat") && !*entity->targetname) {
        const double drop = entity->height != 0 ? entity->height : size.z - DEFAULT_LIP;
        return vec3_sub(entity->origin, (pt_vec3){0, 0, drop});
    }
    if (is_a(entity, "func_train") && *entity->target)
        for (size_t i = 0; i < import->entities.count; i++)
            if (strcmp(import->entities.items[i].targetname, entity->target) == 0)
                return vec3_sub(import->entities.items[i].origin, low);
    return entity->origin;
}

// Cutting a square in the face's plane by its edges gives a polygon that is flat and convex, which
// the file's rounded vertices are not quite.
static void add_face(quake_import *import, uint32_t object, const prepared_face *face) {
    if (face->shape.count == 0 || face->role == ROLE_SKY) return;
    const pt_vec3 normal = vec3_normalize(face->normal), *points = face->shape.points;
    const pt_vec3 up = vec3_normalize(vec3_cross(normal, vec3_sub(points[1], points[0])));
    const pt_vec3 right = vec3_cross(up, normal);
    double low[2] = {0, 0}, high[2] = {0, 0};
    for (uint32_t i = 1; i < face->shape.count; i++)
        for (int axis = 0; axis < 2; axis++) {
            const double at = vec3_dot(axis ? up : right, vec3_sub(points[i], points[0]));
            low[axis] = fmin(low[axis], at);
            high[axis] = fmax(high[axis], at);
        }
    if (high[0] - low[0] < QUAKE_EPSILON || high[1] - low[1] < QUAKE_EPSILON) return;

    polygon_buffer shape;
    shape.count = 4;
    for (int i = 0; i < 4; i++)
        shape.points[i] =
            vec3_add_scaled(vec3_add_scaled(points[0], right, i == 1 || i == 2 ? high[0] : low[0]),
                            up, i < 2 ? low[1] : high[1]);
    const polygon_stencil edges = {face->shape, normal, QUAKE_EPSILON};
    if (!polygon_trim(&shape, &edges, NULL, NULL) || shape.count == 0) return;
    pt_polygon polygon = quake_polygon(face, polygon_in(&shape));
    polygon.one_sided = true;
    scene_add_object_polygon(import->builder, object, &polygon);
}

static bool is_seen(const quake_import *import, const quake_entity *entity,
                    const quake_model *model) {
    // The gates of finished episodes appear only later in a game.
    if (strncmp(entity->classname, "trigger_", 8) == 0 || is_a(entity, "func_episodegate"))
        return false;
    for (uint32_t i = 0; i < model->faces.count; i++)
        if (import->faces[model->faces.first + i].shape.count) return true;
    return false;
}

static pt_status add_model(quake_import *import, const quake_entity *entity) {
    uint64_t index;
    if (!number_parse_whole(entity->model + 1, &index) || index >= import->file.model_count)
        return fail_with(import->err, PT_BAD_ARGUMENT,
                         "an entity names model \"%.20s\", which does not exist", entity->model);
    const quake_model *model = &import->file.models[index];
    const uint64_t search = is_a(entity, "func_train") ? import->entities.count : 0;
    const pt_status status =
        quake_spend(import, (uint64_t)model->faces.count * WORK_PER_POLYGON + search);
    if (status != PT_OK || index == 0 || !is_seen(import, entity, model)) return status;

    const pt_transform placement = transform_translation(position_of(import, entity, model));
    const char *name = arena_format(&import->storage, "model %u", (uint32_t)index);
    if (!name) return fail_no_memory(import->err);
    const uint32_t object = scene_add_object(import->builder, name, &placement);
    for (uint32_t i = 0; i < model->faces.count; i++)
        add_face(import, object, &import->faces[model->faces.first + i]);
    return PT_OK;
}

pt_status quake_add_models(quake_import *import) {
    pt_status status = PT_OK;
    for (size_t i = 0; i < import->entities.count && status == PT_OK; i++)
        if (import->entities.items[i].model[0] == '*')
            status = add_model(import, &import->entities.items[i]);
    return status;
}
