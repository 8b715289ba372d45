// The commands `compare`, `run` and `verify`.
#include "bench/cli/commands.h"
#include "bench/cli/conclusion.h"
#include "bench/cli/console.h"
#include "bench/cli/slowest.h"
#include "bench/cli/suite.h"
#include "bench/cli/tables.h"
#include "bench/measure/gbench.h"
#include "bench/report/answer.h"
#include "scenes/base/failure.h"

static void print_dry_run(const suite *self) {
    for (size_t i = 0; i < self->pending.count; i++) {
        for (uint32_t k = 0; k < self->planned.contender_count; k++) {
            const result_config *config = &self->planned.contenders[k].config;
            printf("%s, %s\n", self->pending.items[i].name,
                   config_describe(config, CONFIG_ALL).text);
        }
    }
    if (self->planned.skipped) console_tell("skipped: %s", self->planned.skipped);
}

static size_t count_wrong_rows(const results *run, task job) {
    size_t count = 0;
    for (size_t i = 0; i < results_count(run, TABLE_COMPARE); i++)
        count += results_compare(run)[i].verdict == VERDICT_WRONG;
    for (size_t i = 0; job == TASK_VERIFY && i < results_count(run, TABLE_VERIFY); i++)
        count += results_verify(run)[i].worst_frame != NO_VALUE;
    return count;
}

static void print_verification(const results *run, size_t wrong_count) {
    const size_t count = results_count(run, TABLE_VERIFY);
    if (count) print_verify_table(stdout, run);
    size_t peers = 0;
    for (size_t i = 0; i < count; i++) peers += config_is_peer(results_verify(run)[i].config);
    if (wrong_count)
        printf("\n%zu of %zu configurations drew wrong pixels.\n", wrong_count, count);
    else
        printf("\nNo wrong pixel in %zu configuration%s%s.\n", count - peers,
               count - peers == 1 ? "" : "s", peers ? ", and the peers did the same work" : "");
}

static pt_status print_timing(const suite *self, const results *run, pt_error *err) {
    if (!results_count(run, TABLE_SUMMARY)) {
        puts("Nothing was timed.");
        return PT_OK;
    }
    if (self->setup.job == TASK_COMPARE)
        print_compare_table(stdout, run, self->setup.time_budget.fewest_rounds);
    else
        print_run_table(stdout, run);
    const pt_status status = print_slowest_frame(stdout, run, err);
    if (status) return status;
    char *answer = answer_text(run);
    if (!answer) return fail_no_memory(err);
    const answer_terms terms = terms_of_answer(run);
    putchar('\n');
    print_wrapped(stdout, terms.text);
    print_wrapped(stdout, answer);
    free(answer);
    return PT_OK;
}

static pt_status print_outcome(const suite *self, pt_error *err) {
    const results *run = suite_results(self);
    const size_t wrong_count = count_wrong_rows(run, self->setup.job);
    self->chosen->check_failed = wrong_count > 0;
    gbench_finish();
    pt_status status = PT_OK;
    if (self->setup.job == TASK_VERIFY)
        print_verification(run, wrong_count);
    else if (!self->flags.shown)
        status = print_timing(self, run, err);
    if (!status && self->setup.builds) status = print_build_differences(stdout, run, err);
    (void)fflush(stdout);
    if (option_given(self->chosen, OPTION_REQUIRE) && !requirement_is_met(self->chosen, run))
        self->chosen->check_failed = true;
    // Alone on the last line, where a script finds it.
    if (!status && self->folder)
        (void)fprintf(self->flags.owns_stdout ? stderr : stdout, "\nThe results are in\n%s\n",
                      result_folder_path(self->folder));
    return status;
}

static pt_status perform_task(options *chosen, task job, pt_error *err) {
    suite self;
    pt_status status = suite_open(&self, chosen, job, err);
    if (!status && option_given(chosen, OPTION_DRY_RUN)) {
        status = suite_prepare(&self, err);
        if (!status) print_dry_run(&self);
    } else if (!status && !self.flags.only_lists) {
        status = suite_measure(&self, err);
        if (!status) status = print_outcome(&self, err);
    }
    suite_close(&self);
    return status;
}

pt_status perform_compare(options *chosen, pt_error *err) {
    return perform_task(chosen, TASK_COMPARE, err);
}

pt_status perform_run(options *chosen, pt_error *err) {
    return perform_task(chosen, TASK_RUN, err);
}

pt_status perform_verify(options *chosen, pt_error *err) {
    return perform_task(chosen, TASK_VERIFY, err);
}
