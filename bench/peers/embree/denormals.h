// Embree's manual asks for flush-to-zero and denormals-are-zero on every thread that traces rays
// ("MXCSR control and status register"). The engine needs the default mode, so put it back.
#pragma once

#include <stdint.h>

#ifdef __x86_64__
#include <pmmintrin.h>

static inline uint64_t float_mode_get(void) { return _mm_getcsr(); }
static inline void float_mode_set(uint64_t mode) { _mm_setcsr((unsigned)mode); }
enum { FLOAT_MODE_FLUSH_DENORMALS = _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON };

#else

static inline uint64_t float_mode_get(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
static inline void float_mode_set(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
enum { FLOAT_MODE_FLUSH_DENORMALS = 1 << 24 }; // FPCR.FZ does both.

#endif
