#include "bench/peers/backend.h"

#include "scenes/base/failure.h"

#include <stdlib.h>
#include <string.h>

static const peer peers[] = {
    {.name = "llvmpipe",
     .summary = "Mesa's software rasterizer, handed only the visible polygons",
     .output = PEER_OUTPUT_COLORS,
#ifdef HAVE_EGL
     .backend = &peer_llvmpipe
#else
     .missing = "EGL and OpenGL (libegl-dev, libopengl-dev)"
#endif
    },
    {.name = "embree",
     .summary = "Embree's primary rays in packets; visibility only",
     .output = PEER_OUTPUT_IDS,
     .backend = &peer_embree},
    {.name = "floor",
     .summary = "a constant stored to every pixel, which no renderer can beat",
     .output = PEER_OUTPUT_NOTHING,
     .backend = &peer_floor},
};

uint32_t peer_count(void) { return sizeof peers / sizeof peers[0]; }

const peer *peer_at(uint32_t index) { return index < peer_count() ? &peers[index] : NULL; }

const peer *peer_find(const char *name) {
    for (uint32_t i = 0; i < peer_count(); i++)
        if (strcmp(peers[i].name, name) == 0) return &peers[i];
    return NULL;
}

static const char *bounces_in(const pt_world_desc *desc) {
    for (uint32_t i = 0; i < desc->polygon_count; i++) {
        if (desc->polygons[i].kind == PT_MIRROR) return "it cannot draw mirrors";
        if (desc->polygons[i].teleport) return "it cannot draw teleports";
    }
    return NULL;
}

pt_status peer_prepare(const peer *chosen, const peer_job *job, peer_run **out, pt_error *err) {
    *out = NULL;
    if (chosen->missing)
        return fail_with(err, PT_BAD_ARGUMENT, "peer %s is not built in; it needs %s", chosen->name,
                         chosen->missing);
    const peer_backend *backend = chosen->backend;
    peer_run *run = calloc(1, backend->state_size);
    if (!run) return fail_no_memory(err);
    run->backend = backend;
    run->job = *job;
    run->topology = pt_renderer_topology(job->renderer);
    run->description = (peer_description){
        .declined = backend->follows_bounces ? NULL : bounces_in(&job->source->desc),
        .setup = run->setup,
        .thread_count = run->topology.thread_count,
    };
    const pt_status status = run->description.declined ? PT_OK : backend->prepare(run, err);
    if (status != PT_OK) {
        peer_destroy(run);
        return fail_at(err, status, "%s", chosen->name);
    }
    *out = run;
    return PT_OK;
}

void peer_destroy(peer_run *run) {
    if (!run) return;
    run->backend->release(run);
    free(run);
}

peer_description peer_describe(const peer_run *run) { return run->description; }

pt_status peer_wake(peer_run *run, pt_error *err) {
    pt_renderer_rest(run->job.renderer);
    return run->backend->wake(run, err);
}

void peer_draw(peer_run *run, uint32_t frame) { run->backend->draw(run, frame); }

void peer_rest(peer_run *run) { run->backend->rest(run); }

void peer_read(peer_run *run, uint32_t *picture) { run->backend->read(run, picture); }
