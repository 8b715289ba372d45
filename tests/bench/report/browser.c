#include "tests/bench/report/browser.h"

#include "bench/report/report.h"
#include "tests/bench/results/fixtures.h"

#include <stdlib.h>
#include <string.h>

#define FIND_BROWSER                                                                               \
    "command -v chromium || command -v chromium-browser || command -v google-chrome"

const char *drawn_by(const char *page_path) {
    if (!report_has_charts() || shell(FIND_BROWSER)) skip();
    char *probe;
    assert_true(asprintf(&probe, "<body><script>%s</script>",
                         text_of_file(SOURCE_DIR "/tests/bench/report/probe.js")) > 0);
    scratch_write("probed.html", text_of_file(page_path));
    replace_in_file("probed.html", "<body>", probe);
    free(probe);
    // The page is our own. The sandbox does not start for root, nor for anyone on GitHub's Ubuntu
    // 24.04 runners (actions/runner-images issue 12096).
    const int status = shell(
        "\"$(" FIND_BROWSER ")\" --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync --no-sandbox "
        "--user-data-dir=\"$(mktemp -d \"$PWD/profile-XXXXXX\")\" --window-size=500,900 "
        "--dump-dom \"file://$PWD/probed.html\" >drawn");
    if (status) fail_msg("the browser failed:\n%.900s", text_of_file("output"));
    const char *drawn = text_of_file("drawn"), *error = strstr(drawn, "\nerror: ");
    assert_contains(drawn, "\nend of probe\n");
    if (error) fail_msg("%.200s", error);
    return drawn;
}
