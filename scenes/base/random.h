// Seeded random numbers that are the same on every machine (SplitMix64).
//
// Draw one number per statement: C leaves the order of a call's arguments to the compiler.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct random_source {
    uint64_t state;
} random_source;

// Scrambles a value; also serves as a hash of small keys.
static inline uint64_t random_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline random_source random_seeded(uint64_t seed) {
    return (random_source){random_mix(seed)};
}

static inline uint64_t random_next(random_source *source) {
    return random_mix(source->state += UINT64_C(0x9e3779b97f4a7c15));
}

// From 0 to bound - 1.
static inline uint32_t random_below(random_source *source, uint32_t bound) {
    return (uint32_t)((random_next(source) >> 32) * bound >> 32);
}

// From 0 up to, but without, 1.
static inline double random_unit(random_source *source) {
    return (double)(random_next(source) >> 11) * 0x1p-53;
}

static inline double random_between(random_source *source, double low, double high) {
    return low + (high - low) * random_unit(source);
}

void random_shuffle(random_source *source, void *items, uint32_t count, size_t item_size);
