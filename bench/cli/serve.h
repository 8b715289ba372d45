// One side of `compare --against`: answers the requests of bench/measure/protocol.h.
#pragma once

#include <portaltile.h>

// Reads standard input until it ends, and answers on standard output.
pt_status serve_requests(pt_error *err);
