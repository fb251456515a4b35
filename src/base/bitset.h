/* Sets of small numbers, as arrays of 64-bit words. */
#pragma once

#include <stdbool.h>

#include "base/bits.h"

static inline size_t cm_bitset_words(size_t members)
{
    return (members + 63) / 64;
}

static inline bool cm_bitset_has(const uint64_t *set, size_t member)
{
    return set[member / 64] >> (member % 64) & 1;
}

static inline void cm_bitset_add(uint64_t *set, size_t member)
{
    set[member / 64] |= UINT64_C(1) << (member % 64);
}

static inline void cm_bitset_remove(uint64_t *set, size_t member)
{
    set[member / 64] &= ~(UINT64_C(1) << (member % 64));
}

static inline void cm_bitset_unite(uint64_t *set, const uint64_t *other, size_t words)
{
    for (size_t i = 0; i < words; i++)
        set[i] |= other[i];
}

static inline size_t cm_bitset_count(const uint64_t *set, size_t words)
{
    size_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += (size_t)__builtin_popcountll(set[i]);
    return count;
}

/* The least member that is at least `from`, or SIZE_MAX. */
static inline size_t cm_bitset_next(const uint64_t *set, size_t words, size_t from)
{
    uint64_t mask = ~UINT64_C(0) << (from % 64);
    for (size_t i = from / 64; i < words; i++, mask = ~UINT64_C(0))
        if (set[i] & mask)
            return i * 64 + (size_t)__builtin_ctzll(set[i] & mask);
    return SIZE_MAX;
}

#define CM_FOR_MEMBERS(member, set, words)                                    \
    for (size_t member = cm_bitset_next(set, words, 0); (member) != SIZE_MAX; \
         (member) = cm_bitset_next(set, words, (member) + 1))
