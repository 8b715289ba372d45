// Opens pages in headless Chromium, in a frame that is 360 pixels wide. Without Chromium on the
// PATH, or in a build without charts, the test is skipped. Results have <, > and & as entities.
#pragma once

// What the page drew, as the lines of probe.js. Fails if a script did, or if a label is cut.
const char *drawn_by(const char *page_path);

// What a reader finds who follows the site's first trend point, as the lines of follow.js.
const char *followed_from(const char *index_path);
