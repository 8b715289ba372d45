// The variants of this build. The table is generated from variants.cmake.
#pragma once

#include "engine/tile/dispatch.h"

typedef struct pt_registered_variant {
    pt_variant variant;
    const pt_traversal *builds[PT_BUILD_ISAS][2][2]; // By instruction set, pt_draw, and counting.
} pt_registered_variant;

extern const pt_registered_variant pt_variant_table[];
extern const uint32_t pt_variant_table_size;

// NULL if the variant is not one of the table's.
const pt_registered_variant *pt_registration_of(const pt_variant *variant);

pt_preparer *pt_preparer_of(const pt_registered_variant *variant); // NULL if it has none.
