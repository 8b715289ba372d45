#include "tests/scratch.h"

#include "bench/measure/context.h"
#include "bench/measure/host.h"

static void assert_quota(double expected) { assert_true(cpu_quota_under(".") == expected); }

static void the_tightest_group_of_version_2_counts(void **state) {
    (void)state;
    assert_quota(0);
    scratch_write("proc/self/cgroup", "0::/jobs/mine\n");
    scratch_write("sys/fs/cgroup/jobs/mine/cpu.max", "max 100000\n");
    assert_quota(0);
    scratch_write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
    assert_quota(2.5);
    scratch_write("sys/fs/cgroup/jobs/mine/cpu.max", "25000 50000\n");
    assert_quota(0.5);
}

static void a_container_of_version_1_sees_its_group_as_the_top(void **state) {
    (void)state;
    scratch_write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/abc\nnonsense\n0::/\n");
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
    assert_quota(0);
    scratch_write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "150000\n");
    assert_quota(1.5);
}

static void default_threads_stay_within_a_quota(void **state) {
    (void)state;
    assert_int_equal(threads_within_quota(16, 0), 16);
    assert_int_equal(threads_within_quota(16, 2.5), 2);
    assert_int_equal(threads_within_quota(16, 0.5), 1);
    assert_int_equal(threads_within_quota(2, 8), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_tightest_group_of_version_2_counts),
        scratch_test(a_container_of_version_1_sees_its_group_as_the_top),
        cmocka_unit_test(default_threads_stay_within_a_quota),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
