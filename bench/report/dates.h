// Runs are ordered by the text of their dates, which a spreadsheet may have spelt in another way.
#pragma once

#include "bench/results/results.h"

// Gives such a summary row the date in its run's id. Without one there, it refuses a date whose day
// and month could be mixed up.
pt_status dates_restore(results *rows, pt_error *err);
