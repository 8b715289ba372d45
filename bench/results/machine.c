#include "bench/results/machine.h"

#include "bench/results/config.h"
#include "bench/results/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

json_t *machine_cpu(void) {
    // Arm's kernels give a part number in place of a name.
    char line[256], name[sizeof line] = "", part[sizeof line] = "unknown";
    FILE *facts = fopen("/proc/cpuinfo", "r");
    while (facts && !*name && fgets(line, sizeof line, facts)) {
        if (sscanf(line, "model name : %255[^\n]", name) != 1)
            sscanf(line, "CPU part : %15s", part);
    }
    if (facts) fclose(facts);
    for (size_t end = strlen(name); end && name[end - 1] == ' '; end--) name[end - 1] = 0;
    return *name ? json_from_text(name) : json_sprintf("CPU part %s", part);
}

json_t *machine_name(const pt_topology *topology) {
    const char *chosen = getenv("PORTALBENCH_MACHINE");
    if (chosen && *chosen) return json_from_text(chosen);
    json_t *cpu = machine_cpu();
    if (!cpu) return NULL;
    json_t *name = json_sprintf("%s (%u core%s)", json_string_value(cpu), topology->cores,
                                topology->cores == 1 ? "" : "s");
    json_decref(cpu);
    return name;
}

json_t *machine_system(void) {
    struct utsname names = {0};
    uname(&names);
    return json_sprintf("%s %s %s", names.sysname, names.release, names.machine);
}

json_t *machine_topology(const pt_topology *topology) {
    return json_pack("{s:i, s:i, s:i, s:i, s:I, s:I, s:I}",               //
                     "packages", (int)topology->packages,                 //
                     "cores", (int)topology->cores,                       //
                     "hardware_threads", (int)topology->hardware_threads, //
                     "core_kinds", (int)topology->core_kinds,             //
                     "l1_bytes", (json_int_t)topology->l1_bytes,          //
                     "l2_bytes", (json_int_t)topology->l2_bytes,          //
                     "l3_bytes", (json_int_t)topology->l3_bytes);
}

json_t *machine_binding(const pt_topology *topology) {
    json_t *cpus = json_array();
    for (uint32_t i = 0; topology->worker_cpus && i < topology->thread_count; i++)
        json_array_append_new(cpus, json_integer(topology->worker_cpus[i]));
    return json_pack("{s:s, s:b, s:o}", "to", name_of(&binding_names, (int)topology->binding),
                     "refused", topology->binding_refused, "cpus", cpus);
}
