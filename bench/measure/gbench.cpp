#include "bench/measure/gbench.h"

extern "C" {
#include "scenes/base/failure.h"
}

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <sstream>

struct gbench_state {
    benchmark::State &state;
};

namespace {

// One reporter's output spans all suites, so that it is a single table or document.
std::unique_ptr<benchmark::BenchmarkReporter> display;
bool display_has_begun, display_has_only_aggregates;

class Silence : public benchmark::BenchmarkReporter {
  public:
    Silence() { SetErrorStream(&complaints); }
    bool ReportContext(const Context &) override { return true; }
    void ReportRuns(const std::vector<Run> &) override {}
    bool refused_filter() const { return complaints.str().rfind("Could not compile", 0) == 0; }

  private:
    std::ostringstream complaints;
};

// Passes a suite's reports to the display, and keeps them as JSON.
class Recorder : public Silence {
  public:
    explicit Recorder(const pt_status &suite_status) : status(suite_status) {
        json.SetOutputStream(&document);
    }

    bool ReportContext(const Context &context) override {
        if (display && !display_has_begun) display_has_begun = display->ReportContext(context);
        return json.ReportContext(context);
    }

    void ReportRuns(const std::vector<Run> &runs) override {
        if (status) return;
        // Repetitions come in one call, and their aggregates in the next.
        const bool are_repetitions = runs.size() > 1 && runs.front().run_type == Run::RT_Iteration;
        if (display && !(display_has_only_aggregates && are_repetitions)) display->ReportRuns(runs);
        json.ReportRuns(runs);
    }

    void Finalize() override { json.Finalize(); }
    std::string text() const { return document.str(); }

  private:
    std::ostringstream document;
    const pt_status &status;
    benchmark::JSONReporter json;
};

// Google Benchmark calls this for a value that it refuses, and would then exit with 0.
void refuse_flag() {
    (void)std::fputs("portalbench: a --benchmark_ option has a value that it does not take\n",
                     stderr);
    std::exit(2);
}

pt_status start(const char *const *flags, size_t flag_count, gbench_display shown, pt_error *err) {
    static char program[] = "portalbench"; // The library keeps this pointer.
    std::vector<std::string> texts(flags, flags + flag_count);
    std::vector<char *> arguments{program};
    for (std::string &text : texts) arguments.push_back(text.data());
    int count = static_cast<int>(arguments.size());
    arguments.push_back(nullptr);
    benchmark::Initialize(&count, arguments.data(), refuse_flag);
    if (count > 1)
        return fail_with(err, PT_BAD_ARGUMENT, "%s: Google Benchmark has no such option",
                         arguments[1]);
    // This takes a plain pointer, as the library gives up to 1.9.5, and a unique_ptr alike.
    if (shown != GBENCH_DISPLAY_NOTHING)
        display = std::unique_ptr<benchmark::BenchmarkReporter>(
            benchmark::CreateDefaultDisplayReporter());
    display_has_only_aggregates = shown == GBENCH_DISPLAY_AGGREGATES;
    return PT_OK;
}

template <typename Body> void enlist(const char *name, Body body) {
    // Any time at all satisfies this minimum, so the body's one batch fixes the iterations.
    auto *registered = benchmark::RegisterBenchmark(name, body);
    registered->UseManualTime()->MinTime(1e-12)->Unit(benchmark::kMillisecond);
}

// The library tells what its filter selects only by running it, so these benchmarks do nothing.
pt_status count_selected(const char *const *names, size_t count, size_t *selected, pt_error *err) {
    for (size_t index = 0; index < count; index++)
        enlist(names[index], [](benchmark::State &state) { state.SkipWithError("unused"); });
    Silence silence;
    *selected = benchmark::RunSpecifiedBenchmarks(&silence);
    if (!silence.refused_filter()) return PT_OK;
    return fail_with(err, PT_BAD_ARGUMENT, "--benchmark_filter is no regular expression");
}

pt_status run(const gbench_suite &suite, char **json, pt_error *err) {
    pt_status status = PT_OK;
    for (size_t index = 0; index < suite.count; index++) {
        enlist(suite.names[index], [&suite, &status, err, index](benchmark::State &state) {
            gbench_state handle{state};
            if (!status) status = suite.body(&handle, index, suite.context, err);
            if (status) state.SkipWithError("failed");
        });
    }
    Recorder recorder(status);
    if (!benchmark::RunSpecifiedBenchmarks(&recorder) || status) return status;
    *json = strdup(recorder.text().c_str());
    return *json ? PT_OK : fail_no_memory(err);
}

// No exception may reach C, and no benchmark outlive the call that registered it.
template <typename Call> pt_status guarded(pt_error *err, Call call) {
    pt_status status;
    try {
        status = call();
    } catch (const std::bad_alloc &) {
        status = fail_no_memory(err);
    }
    benchmark::ClearRegisteredBenchmarks();
    return status;
}

} // namespace

pt_status gbench_start(const char *const *flags, size_t flag_count, gbench_display shown,
                       pt_error *err) {
    return guarded(err, [&] { return start(flags, flag_count, shown, err); });
}

void gbench_finish(void) {
    if (display_has_begun) display->Finalize();
    display_has_begun = false;
    display.reset();
}

pt_status gbench_run(const gbench_suite *suite, char **json, pt_error *err) {
    *json = nullptr;
    return guarded(err, [&] { return run(*suite, json, err); });
}

pt_status gbench_count(const char *const *names, size_t count, size_t *selected, pt_error *err) {
    return guarded(err, [&] { return count_selected(names, count, selected, err); });
}

bool gbench_keep_running(gbench_state *state, uint32_t iterations) {
    return state->state.KeepRunningBatch(iterations);
}

void gbench_add_time(gbench_state *state, double seconds) {
    state->state.SetIterationTime(seconds);
}

void gbench_set_counter(gbench_state *state, const char *name, double value) {
    state->state.counters[name] = value;
}

void gbench_skip(gbench_state *state, const char *reason) { state->state.SkipWithError(reason); }
