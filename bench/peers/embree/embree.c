// The ray-casting peer: a primary ray for each pixel, through the whole world.
#include "bench/peers/embree/denormals.h"
#include "bench/peers/embree/meshes.h"
#include "bench/peers/thread_pool.h"
#include "scenes/base/failure.h"
#include "scenes/vector.h"

#include <stdio.h>

enum { PACKET_SIDE = 4, PACKET_RAYS = PACKET_SIDE * PACKET_SIDE };

typedef struct embree_frame {
    pinhole viewer;
    mesh_scene dynamic;
} embree_frame;

typedef struct embree_run {
    thread_pool pool;
    scene as_read;
    mesh_source world;
    mesh_scene fixed;
    embree_frame *frames;
    atomic_uint next_row;
} embree_run;

// The rays of the top left packet. Another packet's differ by one vector.
static void aim_first_packet(const embree_run *self, const pinhole *viewer,
                             struct RTCRayHit16 *out) {
    const pt_vec3 eye = vec3_sub(viewer->eye, self->world.origin);
    *out = (struct RTCRayHit16){0};
    for (int i = 0; i < PACKET_RAYS; i++) {
        const int column = i % PACKET_SIDE, row = i / PACKET_SIDE;
        const pt_vec3 ray = pinhole_ray(viewer, column + 0.5, row + 0.5);
        out->ray.org_x[i] = (float)eye.x;
        out->ray.org_y[i] = (float)eye.y;
        out->ray.org_z[i] = (float)eye.z;
        out->ray.dir_x[i] = (float)ray.x;
        out->ray.dir_y[i] = (float)ray.y;
        out->ray.dir_z[i] = (float)ray.z;
        out->ray.mask[i] = UINT32_MAX;
    }
}

static void move_packet(const struct RTCRay16 *restrict first, pt_vec3 by,
                        struct RTCRay16 *restrict out) {
    for (int i = 0; i < PACKET_RAYS; i++) {
        out->dir_x[i] = first->dir_x[i] + (float)by.x;
        out->dir_y[i] = first->dir_y[i] + (float)by.y;
        out->dir_z[i] = first->dir_z[i] + (float)by.z;
        out->tfar[i] = INFINITY;
    }
}

// Stores the ids of hits that are nearer than those before.
static void trace(const mesh_scene *target, const pinhole *viewer, struct RTCRayHit16 *rays,
                  uint32_t *ids, size_t stride) {
    _Alignas(64) static const int all[PACKET_RAYS] = {-1, -1, -1, -1, -1, -1, -1, -1,
                                                      -1, -1, -1, -1, -1, -1, -1, -1};
    if (!target->handle) return;
    mesh_context context = {.target = target, .viewer = viewer};
    for (int i = 0; i < PACKET_RAYS; i++) rays->hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    embree_trace_packet(target->handle, all, rays, &context.embree);
    for (size_t i = 0; i < PACKET_RAYS; i++)
        if (rays->hit.geomID[i] != RTC_INVALID_GEOMETRY_ID)
            ids[i / PACKET_SIDE * stride + i % PACKET_SIDE] =
                target->ids[rays->hit.geomID[i]].items[rays->hit.primID[i]];
}

static void trace_rows(thread_pool *pool, uint32_t worker) {
    (void)worker;
    embree_run *self = (embree_run *)pool;
    const embree_frame *frame = &self->frames[pool->frame];
    const pinhole *viewer = &frame->viewer;
    const pt_vec3 per_column = vec3_scale(viewer->right, 1 / viewer->focal_length);
    const pt_vec3 per_row = vec3_scale(viewer->down, 1 / viewer->focal_length);
    struct RTCRayHit16 first, rays;
    aim_first_packet(self, viewer, &first);
    rays = first;
    const uint64_t callers_mode = float_mode_get();
    float_mode_set(callers_mode | FLOAT_MODE_FLUSH_DENORMALS);
    for (uint32_t y; (y = atomic_fetch_add(&self->next_row, PACKET_SIDE)) < viewer->size.height;) {
        for (uint32_t x = 0; x < viewer->size.width; x += PACKET_SIDE) {
            uint32_t *ids = &pool->picture[y * pool->stride + x];
            move_packet(&first.ray, vec3_add_scaled(vec3_scale(per_column, x), per_row, y),
                        &rays.ray);
            trace(&self->fixed, viewer, &rays, ids, pool->stride);
            trace(&frame->dynamic, viewer, &rays, ids, pool->stride);
        }
    }
    float_mode_set(callers_mode);
}

static void draw(peer_run *run, uint32_t frame) {
    atomic_store(&((embree_run *)run)->next_row, 0);
    thread_pool_draw(run, frame);
}

static pt_status build_frames(embree_run *self, pt_error *err) {
    const peer_job *job = &self->pool.run.job;
    mesh_source_measure(&self->world);
    pt_status status = mesh_scene_build(&self->world, NULL, &self->fixed, err);
    for (uint32_t i = 0; status == PT_OK && i < job->frame_count; i++) {
        embree_frame *frame = &self->frames[i];
        if (!pinhole_of_camera(job->source->world, &job->frames[i].camera, job->size,
                               &frame->viewer))
            return fail_with(err, PT_BAD_ARGUMENT, "the camera of frame %u is in no cell", i);
        surface_set_pose(self->world.surfaces, &job->frames[i]);
        status = mesh_scene_build(&self->world, &frame->viewer, &frame->dynamic, err);
    }
    return status;
}

static pt_status prepare(peer_run *run, pt_error *err) {
    embree_run *self = (embree_run *)run;
    self->as_read = scene_as_read(run->job.source);
    const scene *source = &self->as_read;
    self->world = (mesh_source){.source = source,
                                .surfaces = surface_set_create(source),
                                .mips = mip_chains_create(&source->desc)};
    self->frames = calloc(run->job.frame_count, sizeof *self->frames);
    if (!self->world.surfaces || !self->world.mips || !self->frames) return fail_no_memory(err);
    pt_status status = thread_pool_prepare(&self->pool, trace_rows, err);
    if (status == PT_OK) status = embree_open(run->topology.thread_count, &self->world.device, err);
    if (status != PT_OK) return status;
    const bool native =
        rtcGetDeviceProperty(self->world.device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED);
    snprintf(run->setup, sizeof run->setup,
             "Embree " RTC_VERSION_STRING "; triangles, coherent packets of 4x4 rays%s",
             native ? "" : ", which it splits on this CPU");
    return build_frames(self, err);
}

static void release(peer_run *run) {
    embree_run *self = (embree_run *)run;
    thread_pool_release(run);
    for (uint32_t i = 0; self->frames && i < run->job.frame_count; i++)
        mesh_scene_free(&self->frames[i].dynamic);
    free(self->frames);
    mesh_scene_free(&self->fixed);
    if (self->world.device) rtcReleaseDevice(self->world.device);
    array_free(&self->world.dynamic);
    mip_chains_destroy(self->world.mips, &run->job.source->desc);
    surface_set_destroy(self->world.surfaces);
}

const peer_backend peer_embree = {
    .state_size = sizeof(embree_run),
    .prepare = prepare,
    .wake = thread_pool_wake,
    .draw = draw,
    .rest = thread_pool_rest,
    .read = thread_pool_read,
    .release = release,
};
