#include "engine/tile/dispatch.h"

#ifdef __x86_64__

pt_tile_renderer pt_render_tile_base, pt_render_tile_avx2, pt_render_tile_avx512;

// Each check matches the flags in builds.cmake. Every CPU with BMI2 has lzcnt.
bool pt_isa_supported(pt_isa isa) {
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                      __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                      __builtin_cpu_supports("popcnt");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
    return isa == PT_ISA_BEST || isa == PT_ISA_BASE || (isa == PT_ISA_AVX2 && avx2) ||
           (isa == PT_ISA_AVX512 && avx512);
}

pt_isa pt_isa_best(void) {
    if (pt_isa_supported(PT_ISA_AVX512)) return PT_ISA_AVX512;
    return pt_isa_supported(PT_ISA_AVX2) ? PT_ISA_AVX2 : PT_ISA_BASE;
}

pt_build_isa pt_build_for(pt_isa isa) {
    if (isa == PT_ISA_BEST) isa = pt_isa_best();
    return isa == PT_ISA_AVX512 ? PT_FOR_avx512 : isa == PT_ISA_AVX2 ? PT_FOR_avx2 : PT_FOR_base;
}

pt_tile_renderer *pt_tile_renderer_for(pt_build_isa isa) {
    static pt_tile_renderer *const renderers[] = {pt_render_tile_base, pt_render_tile_avx2,
                                                  pt_render_tile_avx512};
    return renderers[isa];
}

#else // NEON is the baseline of AArch64.

pt_tile_renderer pt_render_tile_neon;

bool pt_isa_supported(pt_isa isa) {
    return isa == PT_ISA_BEST || isa == PT_ISA_BASE || isa == PT_ISA_NEON;
}

pt_isa pt_isa_best(void) { return PT_ISA_NEON; }

pt_build_isa pt_build_for(pt_isa isa) {
    (void)isa;
    return PT_FOR_neon;
}

pt_tile_renderer *pt_tile_renderer_for(pt_build_isa isa) {
    (void)isa;
    return pt_render_tile_neon;
}

#endif
