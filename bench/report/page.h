// Fills in the page's template.
#pragma once

#include "bench/results/results.h"

typedef struct page_request {
    const results *run;     // Shown in full.
    const results *history; // Its rows become trends. May be NULL.
    // On a published site: the way from the page to the site's top, as "" or "../../", and each
    // run's files by its id. Otherwise NULL.
    const char *site_root;
    json_t *site_files;
    json_t *frame_times; // Optional: what page_frame_times gives, for two pages of one run.
} page_request;

pt_status page_write(const page_request *request, const char *path, pt_error *err);
