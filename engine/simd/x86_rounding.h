// Sets the rounding of vector arithmetic, in the default environment. fesetround would set that of
// the x87 unit too, which is slow. See simd.h.
#pragma once

#include <xmmintrin.h>

PT_INLINE void round_floats_down(void) { _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_DOWN); }
PT_INLINE void round_floats_to_nearest(void) { _mm_setcsr(_MM_MASK_MASK | _MM_ROUND_NEAREST); }
