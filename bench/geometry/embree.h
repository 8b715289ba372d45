// Embree 3 and Embree 4 behind the same few calls.
#pragma once

#include <portaltile.h>

#if EMBREE_MAJOR_VERSION >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext embree_context;
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext embree_context;
#endif

// `build_threads` is how many threads may build hierarchies. Release with rtcReleaseDevice.
pt_status embree_open(uint32_t build_threads, RTCDevice *out, pt_error *err);

// Turns the device's first error since the last call, if there is one, into a status.
pt_status embree_status(RTCDevice device, pt_error *err);

// Callbacks are handed `context`, so a struct that starts with it can carry more. These calls
// initialise it. `valid` is 64-byte aligned and holds -1 for each ray to trace, otherwise 0.
void embree_trace_packet(RTCScene target, const int valid[16], struct RTCRayHit16 *rays,
                         embree_context *context);
void embree_trace_ray(RTCScene target, struct RTCRayHit *ray, embree_context *context);
