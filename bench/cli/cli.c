#include "bench/cli/cli.h"

#include "bench/cli/commands.h"
#include "bench/cli/console.h"
#include "bench/cli/serve.h"
#include "bench/measure/build_process.h"
#include "bench/results/build_info.h"
#include "bench/viewer/viewer.h"
#include "scenes/base/failure.h"
#include "scenes/base/files.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

static void print_overview(void) {
    printf("Usage: portalbench COMMAND [ARGUMENT...]\n"
           "Compares ways to walk portals, for their pictures and their speed, on a threaded\n"
           "software renderer.\n\nCommands:\n");
    const command *verb;
    for (size_t i = 0; (verb = command_at(i)); i++)
        printf("  %-9s %s\n", verb->name, verb->summary);
    printf(
        "\nOptions:\n"
        "  -h, --help  show this; after a command, its options and examples\n"
        "  --version   show the version and how it was built\n"
        "\nExamples:\n"
        "  portalbench compare\n"
        "  portalbench render maze -o maze.png\n"
        "\nExit status: 0 success, 1 a check failed, 2 bad usage or input, 3 the system failed.\n");
}

static void print_version(void) {
    printf("portalbench %s\n", this_build.version);
    if (*this_build.commit) printf("commit %s\n", this_build.commit);
    printf("%s build with %s\n", this_build.type, this_build.compiler);
}

static pt_status perform(const char *name, const char *const *arguments, bool *check_failed,
                         pt_error *err) {
    const command *verb = command_find(name);
    if (!verb)
        return fail_with(err, PT_BAD_ARGUMENT, "\"%s\" is not a command; see `portalbench --help`",
                         name);
    options chosen;
    pt_status status = options_parse(verb, arguments, &chosen, err);
    if (verb->out_extension) files_protect_inputs();
    if (!status && !option_given(&chosen, OPTION_HELP))
        status = verb->perform(&chosen, err);
    else if (!status && verb->perform == perform_view)
        printf("\nKeys:\n%s", viewer_keys());
    *check_failed = chosen.check_failed;
    options_free(&chosen);
    return status;
}

static pt_status dispatch(const char *const *words, bool *check_failed, pt_error *err) {
    if (!words[0])
        return fail_with(err, PT_BAD_ARGUMENT, "a command is missing; see `portalbench --help`");
    if (strcmp(words[0], SERVE_ARGUMENT) == 0) return serve_requests(err);
    const bool wants_help = strcmp(words[0], "help") == 0 || strcmp(words[0], "--help") == 0 ||
                            strcmp(words[0], "-h") == 0;
    if (wants_help && words[1])
        return perform(words[1], (const char *[]){"--help", NULL}, check_failed, err);
    if (wants_help)
        print_overview();
    else if (strcmp(words[0], "--version") == 0)
        print_version();
    else
        return perform(words[0], words + 1, check_failed, err);
    return PT_OK;
}

int portalbench_main(int argc, const char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); // A limit on file size is then an error like a full disk.
    pt_error err = {0};
    bool check_failed = false;
    pt_status status = dispatch(argv + (argc > 0), &check_failed, &err);
    console_clear_progress();
    if ((fflush(stdout) != 0 || ferror(stdout)) && !status)
        status = fail_with(&err, PT_SYSTEM_ERROR, "standard output: %s", strerror(errno));
    if (status) (void)fprintf(stderr, "portalbench: %s\n", err.message);
    if (status) console_pass_on_interrupt();
    if (status == PT_OK) return check_failed ? EXIT_CHECK_FAILED : EXIT_PASSED;
    return status == PT_NO_MEMORY || status == PT_SYSTEM_ERROR ? EXIT_SYSTEM_FAILED
                                                               : EXIT_BAD_INPUT;
}
