#include "bench/cli/destination.h"

#include "bench/cli/inputs.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <string.h>
#include <unistd.h>

// The checkout that the working directory is in has one; otherwise it is the working directory.
static const char *default_parent(arena *storage) {
    char *here = getcwd(NULL, 0);
    size_t levels = 0;
    for (const char *slash = here; slash && (slash = strchr(slash, '/')); slash++) levels++;
    free(here);
    const char *up = "";
    for (size_t level = 0; up && level < levels; level++) {
        const char *landmark = arena_format(storage, "%sengine/include/portaltile.h", up);
        if (landmark && path_exists(landmark)) return arena_format(storage, "%sresults/runs", up);
        up = landmark ? arena_format(storage, "../%s", up) : NULL;
    }
    return up ? "." : NULL;
}

static bool list_options(options *chosen, run_request *request) {
    const size_t most = OPTION_COUNT + chosen->files.count + chosen->benchmark_flags.count;
    run_option *listed = arena_allocate(&chosen->storage, most, sizeof *listed);
    if (!listed) return false;
    size_t count = 0;
    for (option_id id = 0; id < OPTION_OUT; id++)
        if (id != OPTION_FILE && command_takes(chosen->verb, id) &&
            (chosen->texts[id] || option_given(chosen, id)))
            listed[count++] = (run_option){option_name(id), chosen->texts[id]};
    for (size_t i = 0; i < chosen->files.count; i++)
        listed[count++] = (run_option){option_name(OPTION_FILE), chosen->files.items[i]};
    for (size_t i = 0; i < chosen->benchmark_flags.count; i++) {
        char *value = arena_copy_text(&chosen->storage, chosen->benchmark_flags.items[i] + 2);
        if (!value) return false;
        const char *name = strsep(&value, "=");
        listed[count++] = (run_option){name, value ? value : "true"};
    }
    request->options = listed;
    request->option_count = count;
    return true;
}

static pt_status check_destination(const options *chosen, const catalog *scenes,
                                   const run_request *request, pt_error *err) {
    const char *path = chosen->texts[OPTION_OUT];
    if (!option_given(chosen, OPTION_OUT) || !layout_find_results(path)) return PT_OK;
    if (option_given(chosen, OPTION_OVERWRITE)) return layout_check_replaceable(path, err);
    if (!option_given(chosen, OPTION_RESUME)) return result_folder_check_unused(path, err);
    const pt_status status = result_folder_check_resumable(path, request, err);
    return status ? status : inputs_check_unchanged(chosen, scenes, path, err);
}

static pt_status open_folder(options *chosen, const run_request *request, result_folder **out,
                             pt_error *err) {
    if (!option_given(chosen, OPTION_OUT)) {
        const char *parent = default_parent(&chosen->storage);
        return parent ? result_folder_open_under(parent, request, out, err) : fail_no_memory(err);
    }
    const folder_mode mode = option_given(chosen, OPTION_RESUME)      ? FOLDER_RESUME
                             : option_given(chosen, OPTION_OVERWRITE) ? FOLDER_OVERWRITE
                                                                      : FOLDER_CREATE;
    return result_folder_open(chosen->texts[OPTION_OUT], mode, request, out, err);
}

pt_status open_destination(options *chosen, const catalog *scenes, const bench_context *machine,
                           result_folder **out, pt_error *err) {
    const char **arguments = arena_allocate(&chosen->storage, scenes->count, sizeof *arguments);
    const char **names = arena_allocate(&chosen->storage, scenes->count, sizeof *names);
    run_request request = {.command = chosen->verb->name,
                           .arguments = chosen->arguments,
                           .scenes = arguments,
                           .scene_names = names,
                           .scene_count = scenes->count,
                           .shard = chosen->shard,
                           .shard_count = chosen->shard_count,
                           .other_build = chosen->other_build,
                           .topology = pt_renderer_topology(machine->renderer),
                           .cpu_quota = machine->cpu_quota};
    if (!arguments || !names || !list_options(chosen, &request)) return fail_no_memory(err);
    for (uint32_t i = 0; i < scenes->count; i++) {
        arguments[i] = scenes->entries[i].argument;
        names[i] = scenes->entries[i].name;
    }

    pt_status status = check_destination(chosen, scenes, &request, err);
    if (status || option_given(chosen, OPTION_DRY_RUN)) return status;
    status = inputs_describe(chosen, scenes, &request.inputs, err);
    if (!status) status = open_folder(chosen, &request, out, err);
    json_decref(request.inputs);
    return status;
}
