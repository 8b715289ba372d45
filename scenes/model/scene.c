#include "scenes/model/scene.h"

#include "scenes/base/failure.h"
#include "scenes/base/numbers.h"
#include "scenes/model/storage.h"
#include "scenes/vector.h"

#include <math.h>

void scene_storage_free(scene_storage *storage) {
    array_free(&storage->cells);
    array_free(&storage->polygons);
    array_free(&storage->materials);
    array_free(&storage->textures);
    array_free(&storage->texture_hashes);
    array_free(&storage->doors);
    array_free(&storage->objects);
    array_free(&storage->sprites);
    array_free(&storage->frames);
    array_free(&storage->warnings);
    array_free(&storage->left_out);
    arena_free(&storage->bulk);
    arena_free(&storage->parts);
    *storage = (scene_storage){0};
}

static pt_world_desc describe(const scene_storage *storage) {
    return (pt_world_desc){
        .cells = storage->cells.items,
        .cell_count = (uint32_t)storage->cells.count,
        .polygons = storage->polygons.items,
        .polygon_count = (uint32_t)storage->polygons.count,
        .materials = storage->materials.items,
        .material_count = (uint32_t)storage->materials.count,
        .textures = storage->textures.items,
        .texture_count = (uint32_t)storage->textures.count,
        .doors = storage->doors.items,
        .door_count = (uint32_t)storage->doors.count,
        .objects = storage->objects.items,
        .object_count = (uint32_t)storage->objects.count,
        .sprites = storage->sprites.items,
        .sprite_count = (uint32_t)storage->sprites.count,
        .no_detail_bias = storage->no_detail_bias,
    };
}

static pt_status compile(scene *made, const char *name, pt_error *err) {
    scene_storage *storage = made->storage;
    const size_t objects = storage->objects.count;
    made->name = arena_copy_text(&storage->parts, name);
    storage->placements = arena_allocate(&storage->parts, objects, sizeof(pt_transform));
    storage->wanted_placements = arena_allocate(&storage->parts, objects, sizeof(pt_transform));
    storage->door_faces = arena_allocate(&storage->parts, storage->doors.count, sizeof(uint32_t));
    if (!made->name || !storage->door_faces || !storage->placements || !storage->wanted_placements)
        return fail_no_memory(err);
    for (size_t i = 0; i < objects; i++)
        storage->placements[i] = storage->objects.items[i].placement;

    made->desc = made->uncut = describe(storage);
    made->soup = storage->soup;
    if (made->soup.count) {
        made->uncut.cells = &storage->uncut_cell;
        made->uncut.cell_count = 1;
        made->uncut.polygon_count =
            storage->uncut_cell.faces.first + storage->uncut_cell.faces.count;
    }
    made->frames = storage->frames.items;
    made->frame_count = (uint32_t)storage->frames.count;
    made->left_out = storage->left_out.items;
    made->left_out_count = (uint32_t)storage->left_out.count;
    made->warnings = storage->warnings.items;
    made->warning_count = (uint32_t)storage->warnings.count;
    const pt_status status = pt_world_create(&made->desc, &made->world, err);
    for (uint32_t i = 0; !status && made->desc.door_count && i < made->desc.polygon_count; i++)
        if (made->desc.polygons[i].kind == PT_DOOR)
            storage->door_faces[made->desc.polygons[i].door] = i + 1;
    return status;
}

pt_status scene_create(scene_storage *storage, const char *name, scene **out, pt_error *err) {
    *out = NULL;
    struct {
        scene made; // First, so that freeing the scene frees both.
        scene_storage storage;
    } *both = malloc(sizeof *both);
    if (!both) {
        scene_storage_free(storage);
        return fail_no_memory(err);
    }
    both->storage = *storage;
    both->made = (scene){.storage = &both->storage};
    *storage = (scene_storage){0};
    const pt_status status = compile(&both->made, name, err);
    if (status)
        scene_destroy(&both->made);
    else
        *out = &both->made;
    return status;
}

void scene_destroy(scene *doomed) {
    if (!doomed) return;
    pt_world_destroy(doomed->world);
    scene_storage_free(doomed->storage);
    free(doomed);
}

void scene_keep_only_world(scene *shrunk) {
    scene_storage *storage = shrunk->storage;
    array_free(&storage->cells);
    array_free(&storage->polygons);
    array_free(&storage->textures);
    arena_free(&storage->bulk);
    shrunk->desc = shrunk->uncut = describe(storage);
    shrunk->soup = (scene_soup){0};
}

static pt_status pose_doors(scene *posed, const scene_frame *frame, pt_error *err) {
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < posed->desc.door_count && !status; i++)
        status = pt_world_set_door(posed->world, i, posed->desc.doors[i].open, err);
    for (uint32_t i = 0; i < frame->door_count && !status; i++)
        status = pt_world_set_door(posed->world, frame->doors[i].door, frame->doors[i].open, err);
    return status;
}

static bool same_transform(const pt_transform *a, const pt_transform *b) {
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (a->rows[row][column] != b->rows[row][column]) return false;
    return true;
}

// Placing an object sorts it into cells anew, which one that stands still is spared.
static pt_status pose_objects(scene *posed, const scene_frame *frame, pt_error *err) {
    const uint32_t count = posed->desc.object_count;
    pt_transform *now = posed->storage->placements, *wanted = posed->storage->wanted_placements;
    for (uint32_t i = 0; i < count; i++) wanted[i] = posed->desc.objects[i].placement;
    for (uint32_t i = 0; i < frame->object_count; i++) {
        const scene_object_state *state = &frame->objects[i];
        if (state->object >= count)
            return fail_with(err, PT_BAD_ARGUMENT, "there is no object %u", state->object);
        wanted[state->object] = state->placement;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (same_transform(&now[i], &wanted[i])) continue;
        const pt_status status = pt_world_place_object(posed->world, i, &wanted[i], err);
        if (status) return status;
        now[i] = wanted[i];
    }
    return PT_OK;
}

pt_status scene_pose(scene *posed, const scene_frame *frame, pt_error *err) {
    const pt_status status = pose_doors(posed, frame, err);
    return status ? status : pose_objects(posed, frame, err);
}

bool scene_door_is_open(const scene *source, const scene_frame *frame, uint32_t door) {
    for (uint32_t i = frame->door_count; i-- > 0;)
        if (frame->doors[i].door == door) return frame->doors[i].open;
    return source->desc.doors[door].open;
}

pt_transform scene_object_placement(const scene *source, const scene_frame *frame,
                                    uint32_t object) {
    for (uint32_t i = frame->object_count; i-- > 0;)
        if (frame->objects[i].object == object) return frame->objects[i].placement;
    return source->desc.objects[object].placement;
}

pt_status camera_check_fov(double fov, pt_error *err) {
    if (fov > 0 && fov < 180) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "fov is %s; expected more than 0 and less than 180",
                     number_format(fov).text);
}

pt_status scene_check_camera(const scene *source, const pt_camera *camera, pt_error *err) {
    if (!isfinite(camera->yaw) || !isfinite(camera->pitch) || !isfinite(camera->roll))
        return fail_with(err, PT_BAD_ARGUMENT, "the camera has an angle that is not a number");
    const pt_vec3 at = camera->position;
    pt_location location;
    if (!pt_world_locate(source->world, at, &location))
        return fail_with(err, PT_BAD_ARGUMENT, "the camera at (%s, %s, %s) is in no cell",
                         number_format(at.x).text, number_format(at.y).text,
                         number_format(at.z).text);
    return camera_check_fov(camera->fov, err);
}

// The farthest that a point of any object is from that object's origin.
static double object_reach(const pt_world_desc *desc) {
    double reach = 0;
    for (uint32_t i = 0; i < desc->object_count; i++) {
        const pt_range run = desc->objects[i].polygons;
        for (uint32_t k = run.first; k < run.first + run.count; k++)
            for (uint32_t j = 0; j < desc->polygons[k].point_count; j++)
                reach = fmax(reach, vec3_length(desc->polygons[k].points[j]));
    }
    return reach;
}

// Far inside the engine's limits.
static bool is_plainly_valid(const pt_transform *placement, double reach) {
    double scale = 0, shift = 0;
    for (int i = 0; i < 3; i++) {
        const double *row = placement->rows[i];
        scale += fabs(row[0]) + fabs(row[1]) + fabs(row[2]);
        shift += fabs(row[3]);
    }
    return scale * (reach + 1) + shift < PT_MAX_COORDINATE / 10 &&
           fabs(transform_determinant(placement)) > 1e-9 * scale * scale * scale + 1e-30;
}

// Posing every frame would take far longer than the rest of loading, so only doubtful ones are.
static bool is_doubtful(const pt_world_desc *desc, const scene_frame *frame, double reach) {
    for (uint32_t i = 0; i < frame->door_count; i++)
        if (frame->doors[i].door >= desc->door_count) return true;
    for (uint32_t i = 0; i < frame->object_count; i++)
        if (frame->objects[i].object >= desc->object_count ||
            !is_plainly_valid(&frame->objects[i].placement, reach))
            return true;
    return false;
}

pt_status scene_check_frames(scene *checked, pt_error *err) {
    const double reach = object_reach(&checked->desc);
    for (uint32_t i = 0; i < checked->frame_count; i++) {
        const scene_frame *frame = &checked->frames[i];
        pt_status status = scene_check_camera(checked, &frame->camera, err);
        if (!status && is_doubtful(&checked->desc, frame, reach))
            status = scene_pose(checked, frame, err);
        if (status) return fail_at(err, status, "frame %u", i);
    }
    return scene_pose(checked, &(scene_frame){0}, err);
}
