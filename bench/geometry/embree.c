#include "bench/geometry/embree.h"

#include "scenes/base/failure.h"

#include <stdio.h>

pt_status embree_status(RTCDevice device, pt_error *err) {
    const enum RTCError code = rtcGetDeviceError(device);
    if (code == RTC_ERROR_NONE) return PT_OK;
    if (code == RTC_ERROR_OUT_OF_MEMORY) return fail_no_memory(err);
    return fail_with(err, PT_SYSTEM_ERROR, "Embree failed with error %d", (int)code);
}

pt_status embree_open(uint32_t build_threads, RTCDevice *out, pt_error *err) {
    char settings[32];
    (void)snprintf(settings, sizeof settings, "threads=%u", build_threads);
    *out = rtcNewDevice(settings);
    return *out ? PT_OK : embree_status(NULL, err);
}

#if EMBREE_MAJOR_VERSION >= 4

static struct RTCIntersectArguments arguments_with(embree_context *context) {
    struct RTCIntersectArguments arguments;
    rtcInitRayQueryContext(context);
    rtcInitIntersectArguments(&arguments);
    arguments.context = context;
    return arguments;
}

void embree_trace_packet(RTCScene target, const int valid[16], struct RTCRayHit16 *rays,
                         embree_context *context) {
    struct RTCIntersectArguments arguments = arguments_with(context);
    arguments.flags = RTC_RAY_QUERY_FLAG_COHERENT;
    rtcIntersect16(valid, target, rays, &arguments);
}

void embree_trace_ray(RTCScene target, struct RTCRayHit *ray, embree_context *context) {
    struct RTCIntersectArguments arguments = arguments_with(context);
    rtcIntersect1(target, ray, &arguments);
}

#else

void embree_trace_packet(RTCScene target, const int valid[16], struct RTCRayHit16 *rays,
                         embree_context *context) {
    rtcInitIntersectContext(context);
    context->flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcIntersect16(valid, target, context, rays);
}

void embree_trace_ray(RTCScene target, struct RTCRayHit *ray, embree_context *context) {
    rtcInitIntersectContext(context);
    rtcIntersect1(target, context, ray);
}

#endif
