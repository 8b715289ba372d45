// Chooses among the builds of the kernels.
#pragma once

#include "engine/tile/view.h"

// The kernels, and each variant, are compiled once for each of these.
#ifdef __x86_64__
typedef enum pt_build_isa { PT_FOR_base, PT_FOR_avx2, PT_FOR_avx512, PT_BUILD_ISAS } pt_build_isa;
#else
typedef enum pt_build_isa { PT_FOR_neon, PT_BUILD_ISAS } pt_build_isa;
#endif

// For a supported instruction set.
pt_build_isa pt_build_for(pt_isa isa);
pt_tile_renderer *pt_tile_renderer_for(pt_build_isa isa);
