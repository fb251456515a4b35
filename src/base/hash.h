/* Hashes route and index. They never stand for identity. */
#pragma once

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.h"

static inline uint64_t cm_hash(cm_text text)
{
    return XXH3_64bits(text.bytes, text.length);
}

/* Another function for each seed, to split what one of them put together. */
static inline uint64_t cm_hash_seeded(cm_text text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.bytes, text.length, seed);
}

/* Spreads hashes over [0, count) by their high bits, which leaves the low bits for hash tables. */
static inline uint32_t cm_hash_share(uint64_t hash, uint32_t count)
{
    return (uint32_t)((hash >> 32) * count >> 32);
}
