// Adds a run to a folder that is served as a web site. ci/publish keeps that folder in git.
#pragma once

#include <portaltile.h>

// Stores the run and its report under runs/ID, adds its rows to the history, and replaces
// index.html, the job summary and github-action-benchmark's JSON. Waits for any other publisher of
// the site. If the history has the run already, *added is false and the site is left alone. Refuses
// a run that is not whole, and a lone shard.
pt_status publish_run(const char *run_path, const char *site_path, bool *added, pt_error *err);
