/* A seeded random generator (SplitMix64) that gives the same numbers on every host. Any seed will do. */
#ifndef WEFT_RANDOM_H
#define WEFT_RANDOM_H

#include "base/array.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t random_u64(struct random *random) {
    uint64_t bits = random->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static inline uint32_t random_u32(struct random *random) {
    return (uint32_t)(random_u64(random) >> 32);
}

/* From 0 to bound - 1. */
static inline uint32_t random_below(struct random *random, uint32_t bound) {
    return (uint32_t)((uint64_t)random_u32(random) * bound >> 32);
}

/* Both ends included. */
static inline uint32_t random_between(struct random *random, uint32_t least, uint32_t most) {
    return least + random_below(random, most - least + 1);
}

static inline bool random_chance(struct random *random, uint32_t percent) {
    return random_below(random, 100) < percent;
}

#define RANDOM_PICK(random, array) (array)[random_below(random, WEFT_COUNT(array))]

/* From 0 up to, but never, 1. */
static inline double random_fraction(struct random *random) {
    return (double)(random_u64(random) >> 11) * 0x1p-53;
}

static inline void random_fill(struct random *random, void *data, size_t bytes) {
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)data)[i] = (unsigned char)random_u32(random);
}

/* Small whole numbers, so that sums are exact in any order. */
static inline void random_fill_floats(struct random *random, float *floats, size_t count) {
    for (size_t i = 0; i < count; i++)
        floats[i] = (float)random_below(random, 16) - 8;
}

#endif
