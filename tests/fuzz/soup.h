// The cell builder as a reader: any bytes are a triangle soup.
#pragma once

#include <portaltile.h>

// Aborts if the builder refuses the soup or loses a part of it.
pt_status read_soup(const uint8_t *bytes, size_t size, pt_error *err);
