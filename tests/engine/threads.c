// Where threads go, on machines that hwloc makes up, and how tiles are shared out.
#include "engine/threads/placement.h"
#include "engine/threads/schedule.h"
#include "tests/testing.h"

#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static void assert_placed(pt_options options, pt_binding binding, const uint32_t *cpus,
                          uint32_t count) {
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(&options, &renderer, NULL), PT_OK);
    const pt_topology got = pt_renderer_topology(renderer);
    assert_int_equal(got.thread_count, count);
    assert_int_equal(got.binding, binding);
    assert_memory_equal(got.worker_cpus, cpus, count * sizeof *cpus);
    pt_renderer_destroy(renderer);
}

static int forget_machine(void **state) {
    (void)state;
    return unsetenv("HWLOC_SYNTHETIC") | unsetenv("HWLOC_XMLFILE");
}

static void cores_fill_a_socket_first_and_siblings_come_last(void **state) {
    (void)state;
    setenv("HWLOC_SYNTHETIC", "package:2 core:2 pu:2", 1);
    const uint32_t order[] = {0, 2, 4, 6, 1, 3, 5, 7, 0};
    assert_placed((pt_options){0}, PT_BIND_CORES, order, 4);
    assert_placed((pt_options){.thread_count = 2, .binding = PT_BIND_CORES}, PT_BIND_CORES, order,
                  2);
    assert_placed((pt_options){.thread_count = 6, .binding = PT_BIND_CORES},
                  PT_BIND_HARDWARE_THREADS, order, 6);
    assert_placed((pt_options){.thread_count = 0, .binding = PT_BIND_HARDWARE_THREADS},
                  PT_BIND_HARDWARE_THREADS, order, 8);
    assert_placed((pt_options){.thread_count = 0, .binding = PT_BIND_NONE}, PT_BIND_NONE, order, 4);
    assert_placed((pt_options){.thread_count = 9, .binding = PT_BIND_CORES}, PT_BIND_NONE, order,
                  9);
}

static void fast_cores_come_before_slow_ones(void **state) {
    (void)state;
    hwloc_topology_t machine;
    hwloc_topology_init(&machine);
    assert_int_equal(hwloc_topology_set_synthetic(machine, "core:4 pu:1"), 0);
    assert_int_equal(hwloc_topology_load(machine), 0);
    hwloc_bitmap_t cpus = hwloc_bitmap_alloc();
    for (int speed = 0; speed < 2; speed++) {
        hwloc_bitmap_from_ulong(cpus, speed ? 0xc : 0x3);
        assert_int_equal(hwloc_cpukinds_register(machine, cpus, speed, 0, NULL, 0), 0);
    }
    char path[] = "machine-XXXXXX";
    close(mkstemp(path));
    assert_int_equal(hwloc_topology_export_xml(machine, path, 0), 0);
    hwloc_bitmap_free(cpus);
    hwloc_topology_destroy(machine);
    setenv("HWLOC_XMLFILE", path, 1);
    assert_placed((pt_options){0}, PT_BIND_CORES, (uint32_t[]){2, 3, 0, 1}, 4);
    unlink(path);
}

static void a_binding_that_the_system_refuses_is_recorded(void **state) {
    (void)state;
    setenv("HWLOC_SYNTHETIC", "core:2 pu:1(indexes=1022,1023)", 1);
    pt_placement placement;
    hwloc_topology_t real;
    hwloc_topology_init(&real);
    assert_int_equal(pt_placement_plan(&(pt_options){0}, &placement, NULL), PT_OK);
    unsetenv("HWLOC_SYNTHETIC");
    assert_int_equal(hwloc_topology_load(real), 0);
    pt_placement elsewhere = placement;
    elsewhere.machine = real; // Which has no such CPUs.
    pt_placement_bind(&elsewhere, 1, pthread_self());
    assert_true(elsewhere.summary.binding_refused);
    hwloc_topology_destroy(real);
    pt_placement_free(&placement);
}

static void only_the_cpus_of_the_calling_thread_are_used(void **state) {
    (void)state;
    cpu_set_t all, one;
    const uint32_t cpu = (uint32_t)sched_getcpu();
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_placed((pt_options){0}, PT_BIND_CORES, &cpu, 1);
    assert_int_equal(sched_setaffinity(0, sizeof all, &all), 0);
}

static void each_tile_is_claimed_once_whoever_turns_up(void **state) {
    (void)state;
    enum { MOST_TILES = 40 };
    for (uint32_t workers = 1; workers <= 9; workers++) {
        pt_schedule schedule;
        assert_true(pt_schedule_create(&schedule, workers));
        for (uint32_t tiles = 1; tiles <= MOST_TILES; tiles++) {
            uint32_t claims[MOST_TILES] = {0}, queues_emptied[2] = {0}, tile;
            pt_schedule_distribute(&schedule, tiles);
            for (uint32_t turn = 0;
                 pt_schedule_claim(&schedule, turn * (workers - 1), &queues_emptied[turn], &tile);
                 turn ^= 1)
                claims[tile]++;
            for (uint32_t i = 0; i < MOST_TILES; i++) assert_int_equal(claims[i], i < tiles);
        }
        pt_schedule_free(&schedule);
    }
}

static void a_replay_follows_the_queues_and_the_stealing(void **state) {
    (void)state;
    // Worker 1 gets tiles 3, 5 and 1, and is still on the first when worker 0 is done.
    const double seconds[] = {1, 1, 1, 8, 2, 4};
    assert_true(pt_replay_schedule(seconds, 6, 1) == 17);
    assert_true(pt_replay_schedule(seconds, 6, 2) == 9);
    assert_true(pt_replay_schedule(seconds, 6, 64) == 8);
}

static void the_default_tile_gives_many_workers_several_each(void **state) {
    (void)state;
    pt_renderer *renderer;
    assert_int_equal(pt_renderer_create(NULL, &renderer, NULL), PT_OK);
    for (uint32_t workers = 2; workers <= 128; workers *= 2) {
        const pt_size tile = pt_default_tile(renderer, (pt_size){1920, 1080}, workers);
        assert_int_equal((tile.width | tile.height) % PT_TILE_STEP, 0);
        assert_true(1920 * 1080 / (tile.width * tile.height) >= 4 * workers);
        if (workers <= 4) assert_int_equal(tile.width, 1920);
    }
    const pt_size least = pt_default_tile(renderer, (pt_size){1, 1}, 64);
    assert_true(least.width == PT_TILE_STEP && least.height == PT_TILE_STEP);
    pt_renderer_destroy(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(cores_fill_a_socket_first_and_siblings_come_last, forget_machine),
        cmocka_unit_test_teardown(fast_cores_come_before_slow_ones, forget_machine),
        cmocka_unit_test_teardown(a_binding_that_the_system_refuses_is_recorded, forget_machine),
        cmocka_unit_test(only_the_cpus_of_the_calling_thread_are_used),
        cmocka_unit_test(each_tile_is_claimed_once_whoever_turns_up),
        cmocka_unit_test(a_replay_follows_the_queues_and_the_stealing),
        cmocka_unit_test(the_default_tile_gives_many_workers_several_each),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
