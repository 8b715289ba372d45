// What each peer implements.
#pragma once

#include "bench/peers/peer.h"

// The first member of every backend's own state. peer_prepare allocates that zeroed.
struct peer_run {
    const peer_backend *backend;
    peer_job job;
    pt_topology topology; // The engine's.
    peer_description description;
    char setup[256];
};

struct peer_backend {
    size_t state_size;
    bool follows_bounces; // If not, scenes with mirrors or teleports are declined.
    pt_status (*prepare)(peer_run *run, pt_error *err);
    pt_status (*wake)(peer_run *run, pt_error *err);
    void (*draw)(peer_run *run, uint32_t frame);
    void (*rest)(peer_run *run);
    void (*read)(peer_run *run, uint32_t *picture);
    void (*release)(peer_run *run); // Also after `prepare` has failed, or was never called.
};

extern const peer_backend peer_llvmpipe, peer_embree, peer_floor;

// A view of the scene with a mesh's triangles as they were read, so that the pieces which cutting
// it into cells makes cost a peer nothing. It owns nothing, and its `world` is still the cut one.
static inline scene scene_as_read(const scene *source) {
    scene view = *source;
    view.desc = source->uncut;
    return view;
}
