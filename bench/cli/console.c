#include "bench/cli/console.h"

#include "scenes/base/clock.h"
#include "scenes/base/failure.h"

#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

static atomic_int caught_signal; // Any thread may get it.
static bool bar_is_shown;
static double next_redraw;

static void draw_bar(const char *subject, const char *activity, double done) {
    static const char full[] = "########################";
    struct winsize window;
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return; // Not a terminal.
    const int length = sizeof full - 1, columns = window.ws_col ? window.ws_col : 80;
    pt_error line;
    fail_with(&line, PT_OK, "[%-*.*s] %3.0f%% %s: %s", length, (int)(done * length), full,
              done * 100, activity, subject);
    (void)fprintf(stderr, "\r%.*s\033[K", columns - 1, line.message);
    bar_is_shown = true;
}

pt_status console_progress(const char *subject, const char *activity, double done, pt_error *err) {
    if (console_was_interrupted()) return fail_with(err, PT_SYSTEM_ERROR, "interrupted");
    const double now = seconds_now(), pause = 0.1;
    if (now < next_redraw) return PT_OK;
    next_redraw = now + pause;
    draw_bar(subject, activity, done);
    return PT_OK;
}

void console_clear_progress(void) {
    if (bar_is_shown) (void)fputs("\r\033[K", stderr);
    bar_is_shown = false;
}

void console_tell(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) return;
    pt_error line;
    fail_with(&line, PT_OK, "%s", text);
    free(text);
    console_clear_progress();
    (void)fprintf(stderr, "%s\n", line.message);
}

void print_wrapped(FILE *out, const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        if (length > CONSOLE_WIDTH) {
            const char *blank = memrchr(text, ' ', CONSOLE_WIDTH + 1);
            length = blank ? (size_t)(blank - text) : CONSOLE_WIDTH;
            while (length > 1 && (text[length] & 0xc0) == 0x80) length--; // Inside a character.
        }
        (void)fprintf(out, "%.*s\n", (int)length, text);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
}

static void note_signal(int number) { atomic_store(&caught_signal, number); }

void console_catch_interrupts(void) {
    const struct sigaction once = {.sa_handler = note_signal,
                                   .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &once, NULL);
}

bool console_was_interrupted(void) { return atomic_load(&caught_signal) != 0; }

void console_pass_on_interrupt(void) {
    if (console_was_interrupted()) (void)raise(atomic_load(&caught_signal));
}
