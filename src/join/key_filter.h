/* A Bloom filter of keys: it never denies one that was added, and seldom admits another. */
#pragma once

#include <math.h>

#include "base/padded.h"

/* A key's bits lie in one word, so a test costs one cache miss. */
typedef struct {
    uint64_t *words;
    size_t count;
} cm_key_filter;

/* With so many keys to a word, about 1 in 100 other keys is admitted. */
#define CM_KEYS_PER_FILTER_WORD 4

static inline uint64_t *cm_key_filter_word(cm_key_filter filter, uint64_t hash)
{
    return &filter.words[(size_t)((cm_sum)hash * filter.count >> 64)];
}

static inline uint64_t cm_key_filter_bits(uint64_t hash)
{
    return UINT64_C(1) << (hash & 63) | UINT64_C(1) << (hash >> 6 & 63) | UINT64_C(1) << (hash >> 12 & 63);
}

/* Keys are padded. */
static inline void cm_key_filter_add(cm_key_filter filter, cm_text key)
{
    uint64_t hash = cm_padded_hash(key);
    *cm_key_filter_word(filter, hash) |= cm_key_filter_bits(hash);
}

/* About how many different keys were added. */
static inline double cm_key_filter_estimate(cm_key_filter filter)
{
    double bits = 64 * (double)filter.count, set = 0;
    for (size_t i = 0; i < filter.count; i++)
        set += __builtin_popcountll(filter.words[i]);
    return bits / 3 * log((bits + 1) / (bits + 1 - set));
}

static inline bool cm_key_filter_admits(cm_key_filter filter, cm_text key)
{
    uint64_t hash = cm_padded_hash(key);
    return !(cm_key_filter_bits(hash) & ~*cm_key_filter_word(filter, hash));
}
