#include "tests/bench/report/browser.h"

#include "bench/report/report.h"
#include "tests/bench/results/fixtures.h"

#include <stdlib.h>
#include <string.h>

#define FIND_BROWSER                                                                               \
    "command -v chromium || command -v chromium-browser || command -v google-chrome"

// The script gets the frame as `page`, and calls `finish` with its lines.
static const char *drive(const char *page_path, const char *script_path) {
    if (!report_has_charts() || shell(FIND_BROWSER)) skip();
    char *driver;
    assert_true(
        asprintf(&driver,
                 "<meta charset=utf-8><iframe id=page width=360 height=800></iframe><script>"
                 "const finish = lines => document.documentElement.textContent ="
                 " `\\n${lines.join('\\n')}\\nend of probe\\n`;\n%s\npage.src = '%s';</script>",
                 text_of_file(script_path), page_path) > 0);
    scratch_write("driver.html", driver);
    free(driver);
    const int status = shell(
        "\"$(" FIND_BROWSER ")\" --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync --no-sandbox "
        "--user-data-dir=\"$(mktemp -d \"$PWD/profile-XXXXXX\")\" --hide-scrollbars "
        "--allow-file-access-from-files --virtual-time-budget=20000 "
        "--dump-dom \"file://$PWD/driver.html\" >drawn");
    if (status) fail_msg("the browser failed:\n%.900s", text_of_file("output"));
    const char *drawn = text_of_file("drawn"), *error = strstr(drawn, "\nerror: ");
    assert_contains(drawn, "\nend of probe\n");
    if (error) fail_msg("%.200s", error);
    return drawn;
}

const char *drawn_by(const char *page_path) {
    scratch_write("probed.html", text_of_file(page_path));
    replace_in_file("probed.html", "<body>", "<body><script>onerror = parent.noteError;</script>");
    return drive("probed.html", SOURCE_DIR "/tests/bench/report/probe.js");
}

const char *followed_from(const char *index_path) {
    return drive(index_path, SOURCE_DIR "/tests/bench/report/follow.js");
}
