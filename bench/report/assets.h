// The files of bench/report/page, and Chart.js, as CMake embeds them. Each ends with a zero byte.
#pragma once

extern const unsigned char page_markup[], page_forms[], page_style[], page_scripts[];
extern const unsigned char page_chart_library[]; // Empty if it was not found.
