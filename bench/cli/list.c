// The command `list`.
#include "bench/cli/commands.h"
#include "bench/cli/values.h"
#include "scenes/base/failure.h"
#include "scenes/generators/generators.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { NAME_WIDTH = 16 };

typedef enum topic {
    TOPIC_SCENES,
    TOPIC_SETS,
    TOPIC_VARIANTS,
    TOPIC_PEERS,
    TOPIC_ISAS,
    TOPIC_TOPOLOGY,
    TOPIC_COUNT,
} topic;

static const char *const topics[TOPIC_COUNT] = {"scenes", "sets", "variants",
                                                "peers",  "isas", "topology"};
static const name_list topic_names = {topics, TOPIC_COUNT};

static void print_entry(bool bare, const char *name, const char *summary, const char *remark) {
    if (bare)
        puts(name);
    else
        printf("  %-*s %s%s\n", NAME_WIDTH, name, summary, remark);
}

static void list_generators(bool bare) {
    for (uint32_t i = 0; i < generator_count(); i++) {
        const generator *source = generator_at(i);
        print_entry(bare, source->name, source->summary, "");
        for (const generator_parameter *own = source->own_parameters; !bare && own->name; own++)
            printf("%*s%s=%u (%u to %u): %s\n", NAME_WIDTH + 5, "", own->name, own->default_value,
                   own->min, own->max, own->help);
    }
}

static void list_sets(bool bare) {
    const catalog_set *set;
    for (uint32_t i = 0; (set = catalog_set_at(i)); i++)
        print_entry(bare, set->name, set->summary, "");
}

static void list_variants(bool bare) {
    for (uint32_t i = 0; i < pt_variant_count(); i++) {
        const pt_variant *variant = pt_variant_at(i);
        const char *only = variant->draws_whole ? " (whole only)" : " (clipped only)";
        print_entry(bare, variant->name, variant->summary,
                    variant->draws_clipped && variant->draws_whole ? "" : only);
    }
}

static void list_peers(bool bare) {
    for (uint32_t i = 0; i < peer_count(); i++) {
        const peer *other = peer_at(i);
        if (!other->missing)
            print_entry(bare, other->name, other->summary, "");
        else if (!bare)
            print_entry(bare, other->name, "not in this build, which lacked ", other->missing);
    }
}

static void list_isas(bool bare) {
    for (int isa = PT_ISA_BASE; isa < isa_names.count; isa++) {
        const bool runs = pt_isa_supported((pt_isa)isa);
        if (runs || !bare)
            print_entry(bare, name_of(&isa_names, isa), runs ? "runs here" : "not on this CPU",
                        (pt_isa)isa == pt_isa_best() ? " (auto)" : "");
    }
}

static pt_status list_topology(const options *chosen, pt_error *err) {
    bench_context machine;
    pt_status status = bench_context_open(&machine, (pt_binding)chosen->binding, err);
    if (!status)
        status = bench_context_use_threads(&machine, chosen->axes.threads.values[0].threads, err);
    if (!status) {
        const pt_topology found = pt_renderer_topology(machine.renderer);
        printf("  packages %u, cores %u, hardware threads %u, kinds of core %u\n", found.packages,
               found.cores, found.hardware_threads, found.core_kinds);
        printf("  caches: L1 %" PRIu64 " KiB, L2 %" PRIu64 " KiB, L3 %" PRIu64 " KiB\n",
               found.l1_bytes >> 10, found.l2_bytes >> 10, found.l3_bytes >> 10);
        if (machine.cpu_quota > 0) printf("  CPU quota: %g\n", machine.cpu_quota);
        printf("  threads %u, binding %s%s", found.thread_count,
               name_of(&binding_names, (int)found.binding),
               found.binding_refused ? " (refused)" : "");
        for (uint32_t i = 0; found.binding != PT_BIND_NONE && i < found.thread_count; i++)
            printf(i ? ",%u" : ", on CPUs %u", found.worker_cpus[i]);
        putchar('\n');
    }
    bench_context_close(&machine);
    return status;
}

static void (*const listers[TOPIC_COUNT])(bool bare) = {list_generators, list_sets, list_variants,
                                                        list_peers, list_isas};

static pt_status describe_topic(const options *chosen, topic wanted, pt_error *err) {
    static const char *const titles[TOPIC_COUNT] = {
        "Scenes (NAME:KEY=VALUE,...; each also takes seed=N and shuffle=1):",
        "Sets:",
        "Variants:",
        "Peers:",
        "Instruction sets:",
        "Topology:"};
    puts(titles[wanted]);
    if (wanted == TOPIC_TOPOLOGY) return list_topology(chosen, err);
    listers[wanted](false);
    return PT_OK;
}

// An option's name also stands for the topic in the plural.
static bool names_topic(const char *kind, const char *plural) {
    const size_t length = strlen(kind);
    return strncmp(kind, plural, length) == 0 && length + 1 >= strlen(plural);
}

static pt_status list_names(const char *kind, pt_error *err) {
    static const struct {
        const char *kind;
        const name_list *list;
    } fixed[] = {{"draw", &draw_names},           {"shading", &shading_names},
                 {"bind", &binding_names},        {"overlay", &overlay_names},
                 {"require", &requirement_names}, {"topics", &topic_names}};
    for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++) {
        if (strcmp(kind, fixed[i].kind) != 0) continue;
        for (int k = 0; k < fixed[i].list->count; k++) puts(name_of(fixed[i].list, k));
        return PT_OK;
    }
    for (topic next = 0; next < TOPIC_TOPOLOGY; next++) {
        if (!names_topic(kind, topics[next])) continue;
        listers[next](true);
        if (next == TOPIC_SCENES) list_sets(true);
        return PT_OK;
    }
    const command *verb;
    if (strcmp(kind, "commands") == 0) {
        for (size_t i = 0; (verb = command_at(i)); i++) puts(verb->name);
        return PT_OK;
    }
    verb = command_find(kind);
    if (!verb) return fail_with(err, PT_BAD_ARGUMENT, "there are no names for \"%s\"", kind);
    for (option_id id = 0; id < OPTION_COUNT; id++)
        if (command_takes(verb, id)) printf("--%s\n", option_name(id));
    return PT_OK;
}

pt_status perform_list(options *chosen, pt_error *err) {
    const char *asked = chosen->operands.count ? chosen->operands.items[0] : NULL;
    if (option_given(chosen, OPTION_NAMES)) return list_names(asked ? asked : "topics", err);
    if (asked) {
        int wanted;
        const pt_status status = name_parse(&topic_names, asked, &wanted, err);
        return status ? status : describe_topic(chosen, (topic)wanted, err);
    }
    pt_status status = PT_OK;
    for (topic next = 0; !status && next < TOPIC_COUNT; next++) {
        if (next) putchar('\n');
        status = describe_topic(chosen, next, err);
    }
    return status;
}
