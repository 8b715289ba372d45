// Does a finished run's folder still hold every row that was measured? A copy may have been cut
// short, or a file lost.
#pragma once

#include "bench/results/results.h"

// Notes in run.json how many rows each table has. False if memory runs out.
bool integrity_record(results *run);

// `run` holds the sets of tables `read` of its folder. Those that are not `needed` may be absent,
// but not in part. The message names the file. A lone CSV file passes.
pt_status integrity_check(const results *run, unsigned read, unsigned needed, pt_error *err);
