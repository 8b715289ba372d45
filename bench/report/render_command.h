// The command that draws a row's slowest frame again.
#pragma once

#include "bench/results/results.h"

// False for a peer, another build, or a row whose frames are not known.
bool row_has_render_command(const summary_row *row);

// One line for a POSIX shell. The caller frees it; NULL if memory runs out.
char *render_command(const results *run, const summary_row *row);
