// The user's terminal: progress, warnings, wrapped text and Ctrl-C.
#pragma once

#include <portaltile.h>
#include <stdio.h>

enum { CONSOLE_WIDTH = 100 };

// Shows a bar if standard error is a terminal. `done` runs from 0 to 1. Fails after an interrupt.
pt_status console_progress(const char *subject, const char *activity, double done, pt_error *err);
void console_clear_progress(void);

// One line on standard error, which cannot steer the terminal.
__attribute__((format(printf, 1, 2))) void console_tell(const char *format, ...);

// Breaks each line of `text` at blanks to fit CONSOLE_WIDTH.
void print_wrapped(FILE *out, const char *text);

// From now on the first SIGINT or SIGTERM only makes console_progress fail; a second one kills.
void console_catch_interrupts(void);
bool console_was_interrupted(void);
// Dies of the signal that was caught, if any, so that a calling script stops too.
void console_pass_on_interrupt(void);
