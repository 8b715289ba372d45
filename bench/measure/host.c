#include "bench/measure/host.h"

#include "scenes/base/clock.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

// NULL if it cannot be opened.
static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    const int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < (int)sizeof path ? fopen(path, "re") : NULL;
}

// What is missing or no number, such as "max", reads as 0.
static void read_numbers(const char *folder, const char *name, double *numbers, int count) {
    char line[128] = "";
    FILE *file = open_in(folder, name);
    if (file && !fgets(line, sizeof line, file)) line[0] = '\0';
    if (file) (void)fclose(file);
    char *next = line;
    for (int i = 0; i < count; i++) numbers[i] = strtod(next, &next);
}

static double quota_of_group(const char *folder) {
    double limit[2]; // Microseconds of CPU time, and the period in which they may be used.
    read_numbers(folder, "cpu.max", limit, 2);
    if (limit[0] <= 0) {
        read_numbers(folder, "cpu.cfs_quota_us", &limit[0], 1);
        read_numbers(folder, "cpu.cfs_period_us", &limit[1], 1);
    }
    return limit[0] > 0 && limit[1] > 0 ? limit[0] / limit[1] : INFINITY;
}

// The groups above count too. In a container only the topmost is to be found.
static double quota_above(const char *root, const char *mount, const char *group) {
    char folder[PATH_MAX];
    const int length = snprintf(folder, sizeof folder, "%s%s%s/", root, mount, group);
    double quota = INFINITY;
    if (length >= (int)sizeof folder) return quota;
    for (char *slash; (slash = strrchr(folder + strlen(root) + strlen(mount), '/'));) {
        *slash = '\0';
        quota = fmin(quota, quota_of_group(folder));
    }
    return quota;
}

double cpu_quota_under(const char *root) {
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups) return 0;
    double quota = INFINITY;
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        char *rest = line; // "id:controllers:group"; version 2 lists no controllers.
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        const char *group = strsep(&rest, "\n");
        if (!group) continue;
        for (const char *name; (name = strsep(&controllers, ","));) {
            if (!*name) quota = fmin(quota, quota_above(root, "/sys/fs/cgroup", group));
            if (strcmp(name, "cpu") == 0)
                quota = fmin(quota, quota_above(root, "/sys/fs/cgroup/cpu", group));
        }
    }
    (void)fclose(groups);
    return isinf(quota) ? 0 : quota;
}

static double busy_seconds(const cpu_set_t *cpus) {
    enum { IDLE = 3, WAITING_FOR_DISK = 4, STOLEN = 7 }; // Columns of /proc/stat.
    FILE *file = open_in("/proc", "stat");
    if (!file) return 0;
    double ticks = 0;
    for (char line[256]; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;) {
        char *next = line + 3;
        if (!isdigit((unsigned char)*next)) continue;
        const size_t cpu = strtoul(next, &next, 10);
        if (!CPU_ISSET(cpu, cpus)) continue;
        for (int column = 0; column <= STOLEN; column++) {
            const double value = strtod(next, &next);
            if (column != IDLE && column != WAITING_FOR_DISK) ticks += value;
        }
    }
    (void)fclose(file);
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static double foreign_seconds(const cpu_set_t *cpus) {
    struct rusage children; // The processes that time two builds.
    getrusage(RUSAGE_CHILDREN, &children);
    struct timeval used;
    timeradd(&children.ru_utime, &children.ru_stime, &used);
    return busy_seconds(cpus) - (double)clock() / CLOCKS_PER_SEC - (double)used.tv_sec -
           (double)used.tv_usec * 1e-6;
}

load_meter load_meter_start(void) {
    load_meter meter = {.started = seconds_now()};
    if (sched_getaffinity(0, sizeof meter.cpus, &meter.cpus) != 0) CPU_ZERO(&meter.cpus);
    meter.foreign_seconds = foreign_seconds(&meter.cpus);
    return meter;
}

double load_meter_read(const load_meter *meter) {
    const double shortest = 0.25; // The kernel counts in hundredths of a second.
    const double elapsed = seconds_now() - meter->started;
    const int cpu_count = CPU_COUNT(&meter->cpus);
    if (elapsed < shortest || !cpu_count) return 0;
    return fmax(0, foreign_seconds(&meter->cpus) - meter->foreign_seconds) / elapsed / cpu_count;
}
