#include "engine/threads/placement.h"

#include "engine/base/error.h"
#include <errno.h>
#include <sched.h>
#include <stdlib.h>

static uint32_t count_of(hwloc_topology_t machine, hwloc_obj_type_t type) {
    const int count = hwloc_get_nbobjs_by_type(machine, type);
    return count > 0 ? (uint32_t)count : 0;
}

static uint64_t cache_bytes(hwloc_topology_t machine, hwloc_obj_type_t type) {
    const struct hwloc_obj *cache = hwloc_get_obj_by_type(machine, type, 0);
    return cache ? cache->attr->cache.size : 0;
}

static pt_topology summary_of(hwloc_topology_t machine) {
    const uint32_t cores = count_of(machine, HWLOC_OBJ_CORE);
    const int kinds = hwloc_cpukinds_get_nr(machine, 0);
    return (pt_topology){
        .packages = count_of(machine, HWLOC_OBJ_PACKAGE),
        .cores = cores ? cores : count_of(machine, HWLOC_OBJ_PU),
        .hardware_threads = count_of(machine, HWLOC_OBJ_PU),
        .core_kinds = kinds > 0 ? (uint32_t)kinds : 1,
        .l1_bytes = cache_bytes(machine, HWLOC_OBJ_L1CACHE),
        .l2_bytes = cache_bytes(machine, HWLOC_OBJ_L2CACHE),
        .l3_bytes = cache_bytes(machine, HWLOC_OBJ_L3CACHE),
    };
}

// Idle cores before the siblings of busy ones, fast kinds before slow, then neighbours together,
// since they share caches and the frame.
static int64_t order_of(hwloc_topology_t machine, const struct hwloc_obj *place) {
    const bool is_sibling = place->type == HWLOC_OBJ_PU && place->parent->type == HWLOC_OBJ_CORE;
    const int64_t kind = hwloc_cpukinds_get_by_cpuset(machine, place->cpuset, 0);
    return (is_sibling ? place->sibling_rank : 0) * (INT64_C(1) << 48) - kind * (INT64_C(1) << 32) +
           place->logical_index;
}

static int compare_places(const void *a, const void *b, void *machine) {
    const int64_t first = order_of(machine, *(const hwloc_obj_t *)a);
    const int64_t second = order_of(machine, *(const hwloc_obj_t *)b);
    return (first > second) - (first < second);
}

static bool choose_places(pt_placement *placement, const pt_options *options) {
    pt_topology *summary = &placement->summary;
    const bool has_cores = count_of(placement->machine, HWLOC_OBJ_CORE);
    const bool by_core = has_cores && options->binding != PT_BIND_HARDWARE_THREADS &&
                         options->thread_count <= summary->cores;
    const hwloc_obj_type_t type = by_core ? HWLOC_OBJ_CORE : HWLOC_OBJ_PU;
    const uint32_t count = by_core ? summary->cores : summary->hardware_threads;
    const uint32_t usual = count < PT_MAX_THREADS ? count : PT_MAX_THREADS;
    const uint32_t threads = options->thread_count ? options->thread_count : usual;
    placement->places = calloc((size_t)count + threads + 1, sizeof(hwloc_obj_t));
    placement->cpus = calloc((size_t)threads + 1, sizeof *placement->cpus);
    placement->callers_cpus = hwloc_bitmap_alloc();
    if (!placement->places || !placement->cpus || !placement->callers_cpus) return false;

    for (uint32_t i = 0; i < count; i++)
        placement->places[i] = hwloc_get_obj_by_type(placement->machine, type, i);
    qsort_r(placement->places, count, sizeof(hwloc_obj_t), compare_places, placement->machine);
    for (uint32_t i = 0; i < threads; i++) {
        if (i >= count) placement->places[i] = placement->places[i - count];
        placement->cpus[i] = (uint32_t)hwloc_bitmap_first(placement->places[i]->cpuset);
    }
    summary->thread_count = threads;
    summary->worker_cpus = placement->cpus;
    summary->binding = by_core ? PT_BIND_CORES : PT_BIND_HARDWARE_THREADS;
    if (options->binding == PT_BIND_NONE || threads > count) summary->binding = PT_BIND_NONE;
    return true;
}

pt_status pt_placement_plan(const pt_options *options, pt_placement *out, pt_error *err) {
    *out = (pt_placement){0};
    if (hwloc_topology_init(&out->machine) != 0) return PT_OUT_OF_MEMORY(err);
    if (hwloc_topology_load(out->machine) != 0)
        return PT_FAIL(err, errno == ENOMEM ? PT_NO_MEMORY : PT_SYSTEM_ERROR,
                       "hwloc cannot read this machine's topology");
    // A topology from HWLOC_SYNTHETIC or HWLOC_XMLFILE is taken as it is.
    if (hwloc_topology_is_thissystem(out->machine)) {
        hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
        if (!allowed) return PT_OUT_OF_MEMORY(err);
        if (hwloc_get_cpubind(out->machine, allowed, HWLOC_CPUBIND_THREAD) == 0)
            (void)hwloc_topology_restrict(out->machine, allowed,
                                          HWLOC_RESTRICT_FLAG_REMOVE_CPULESS);
        hwloc_bitmap_free(allowed);
    }
    out->summary = summary_of(out->machine);
    return choose_places(out, options) ? PT_OK : PT_OUT_OF_MEMORY(err);
}

void pt_placement_free(pt_placement *placement) {
    if (placement->machine) hwloc_topology_destroy(placement->machine);
    hwloc_bitmap_free(placement->callers_cpus);
    free(placement->places);
    free(placement->cpus);
}

void pt_placement_bind(pt_placement *placement, uint32_t index, pthread_t thread) {
    if (placement->summary.binding != PT_BIND_NONE &&
        hwloc_set_thread_cpubind(placement->machine, thread, placement->places[index]->cpuset, 0))
        placement->summary.binding_refused = true;
}

void pt_placement_move_caller(pt_placement *placement) {
    const pt_topology *summary = &placement->summary;
    if (summary->binding == PT_BIND_NONE || summary->binding_refused) return;
    const unsigned cpu = (unsigned)sched_getcpu();
    bool in_the_way = false;
    for (uint32_t i = 1; i < summary->thread_count && !in_the_way; i++)
        in_the_way = hwloc_bitmap_isset(placement->places[i]->cpuset, cpu);
    hwloc_const_cpuset_t first = placement->places[0]->cpuset;
    if (in_the_way &&
        hwloc_get_cpubind(placement->machine, placement->callers_cpus, HWLOC_CPUBIND_THREAD) == 0 &&
        hwloc_bitmap_isincluded(first, placement->callers_cpus) &&
        hwloc_set_cpubind(placement->machine, first, HWLOC_CPUBIND_THREAD) == 0)
        (void)hwloc_set_cpubind(placement->machine, placement->callers_cpus, HWLOC_CPUBIND_THREAD);
}
