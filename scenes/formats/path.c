#include "scenes/formats/path.h"

#include "scenes/base/array.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"
#include "scenes/base/numbers.h"
#include "scenes/base/table.h"
#include "scenes/builder/builder.h"

enum { COLUMN_COUNT = 7, MAX_FILE_BYTES = 256 << 20 };

// The two after the camera's are accepted and not read.
static const table_column columns[] = {
    {"x", false},   {"y", false},  {"z", false},    {"yaw", false}, {"pitch", false},
    {"roll", true}, {"fov", true}, {"frame", true}, {"time", true},
};

typedef ARRAY(pt_camera) camera_array;

static double *column_in(pt_camera *camera, uint32_t column) {
    double *const places[COLUMN_COUNT] = {
        &camera->position.x, &camera->position.y, &camera->position.z, &camera->yaw,
        &camera->pitch,      &camera->roll,       &camera->fov,
    };
    return places[column];
}

static pt_status read_camera(const table_row *row, void *context, pt_error *err) {
    camera_array *cameras = context;
    if (cameras->count == SCENE_MAX_FRAMES)
        return fail_with(err, PT_BAD_ARGUMENT, "more than %d frames", SCENE_MAX_FRAMES);
    pt_camera camera = {.fov = CAMERA_DEFAULT_FOV};
    pt_status status = PT_OK;
    for (uint32_t i = 0; i < COLUMN_COUNT && !status; i++)
        if (!columns[i].optional || *table_text(row, i))
            status = table_number(row, i, column_in(&camera, i), err);
    if (!status) status = camera_check_fov(camera.fov, err);
    if (!status && !array_push(cameras, camera)) status = fail_no_memory(err);
    return status;
}

pt_status camera_path_read(const char *file, camera_path *out, pt_error *err) {
    camera_array cameras = {0};
    const table_reader reader = {.columns = columns,
                                 .column_count = sizeof columns / sizeof *columns,
                                 .ignores_remarks = true,
                                 .max_file_size = MAX_FILE_BYTES,
                                 .visit = read_camera,
                                 .context = &cameras};
    pt_status status = table_read(file, &reader, err);
    if (!status && !cameras.count)
        status = fail_with(err, PT_BAD_ARGUMENT, "%s: no frames below the header", file);
    if (status) array_free(&cameras);
    *out = (camera_path){cameras.items, (uint32_t)cameras.count};
    return status;
}

static char after_column(uint32_t column) { return column + 1 < COLUMN_COUNT ? ',' : '\n'; }

pt_status camera_path_write(const char *file, const pt_camera *cameras, uint32_t count,
                            pt_error *err) {
    file_writer writer;
    const pt_status status = file_writer_open(&writer, file, err);
    if (status) return status;
    for (uint32_t i = 0; i < COLUMN_COUNT; i++)
        (void)fprintf(writer.stream, "%s%c", columns[i].name, after_column(i));
    for (uint32_t frame = 0; frame < count; frame++) {
        pt_camera camera = cameras[frame];
        if (camera.fov == 0) camera.fov = CAMERA_DEFAULT_FOV;
        for (uint32_t i = 0; i < COLUMN_COUNT; i++)
            (void)fprintf(writer.stream, "%s%c", number_format(*column_in(&camera, i)).text,
                          after_column(i));
    }
    return file_writer_commit(&writer, err);
}
