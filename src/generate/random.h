/* Random numbers without state, so that any rank can compute any part of a log. */
#pragma once

#include "base/bits.h"

/* The `index`th number of the sequence that `key` names (SplitMix64). */
static inline uint64_t cm_random(uint64_t key, uint64_t index)
{
    uint64_t bits = key + (index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

static inline uint32_t cm_random_below(uint64_t key, uint64_t index, uint32_t count)
{
    return (uint32_t)((cm_random(key, index) >> 32) * count >> 32);
}

/* Where a random permutation of [0, count) takes `index`. It permutes the next power of two, and repeats that
 * until the number is in range. */
static inline uint64_t cm_random_place(uint64_t key, uint64_t index, uint64_t count)
{
    int width = 64 - __builtin_clzll(count);
    uint64_t mask = UINT64_MAX >> (64 - width);
    do {
        for (uint64_t pass = 0; pass < 4; pass++) {
            uint64_t noise = cm_random(key, pass);
            index = (index * (noise | 1) + (noise >> 32)) & mask;
            index ^= index >> (width + 1) / 2;
        }
    } while (index >= count);
    return index;
}
