/* Hashes and compares padded texts (see CM_PADDING). Ids and names are mostly short, and their lengths vary
 * at random, so these read a fixed number of words and mask them instead of branching on the length. */
#pragma once

#include "base/hash.h"

#define CM_SHORT_TEXT 32

/* Word `index` of a mask whose first `length` bytes are set, for a length up to CM_SHORT_TEXT. */
static inline uint64_t cm_short_mask(size_t length, size_t index)
{
    static const uint64_t edge[8] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    return cm_load64((const char *)edge + CM_SHORT_TEXT - length + 8 * index);
}

static inline uint64_t cm_short_word(cm_text text, size_t index)
{
    return cm_load64(text.bytes + 8 * index) & cm_short_mask(text.length, index);
}

static inline uint64_t cm_fold_product(uint64_t a, uint64_t b)
{
    cm_sum product = (cm_sum)a * b;
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* No UTF-8 text has the bytes of these constants, which would cancel a factor. */
CM_INLINE uint64_t cm_padded_hash(cm_text text)
{
    if (CM_UNLIKELY(text.length > CM_SHORT_TEXT))
        return cm_hash(text);
    uint64_t hash = cm_fold_product(cm_short_word(text, 0) ^ UINT64_C(0xbb67ae8584caa73b),
                                    cm_short_word(text, 1) ^ UINT64_C(0xa54ff53a5f1d36f1));
    if (CM_UNLIKELY(text.length > CM_SHORT_TEXT / 2))
        hash += cm_fold_product(cm_short_word(text, 2) ^ UINT64_C(0x9b05688c2b3e6c1f),
                                cm_short_word(text, 3) ^ UINT64_C(0xcbbb9d5dc1059ed9));
    return hash;
}

CM_INLINE uint64_t cm_short_difference(cm_text a, cm_text b, size_t index)
{
    return (cm_load64(a.bytes + 8 * index) ^ cm_load64(b.bytes + 8 * index)) & cm_short_mask(a.length, index);
}

CM_INLINE bool cm_padded_equal(cm_text a, cm_text b)
{
    if (CM_UNLIKELY(a.length > CM_SHORT_TEXT))
        return cm_text_equal(a, b);
    uint64_t difference = (a.length ^ b.length) | cm_short_difference(a, b, 0) | cm_short_difference(a, b, 1);
    if (CM_UNLIKELY(a.length > CM_SHORT_TEXT / 2))
        difference |= cm_short_difference(a, b, 2) | cm_short_difference(a, b, 3);
    return difference == 0;
}

static inline bool cm_padded_is_utf8(cm_text text)
{
    if (text.length > CM_SHORT_TEXT)
        return cm_text_is_utf8(text);
    uint64_t bits = 0;
    for (size_t i = 0; i < CM_SHORT_TEXT / 8; i++)
        bits |= cm_short_word(text, i);
    return !(bits & UINT64_C(0x8080808080808080)) || cm_text_is_utf8(text);
}

/* Copies to a place with room for CM_SHORT_TEXT bytes more than the text. Returns the byte after it. */
static inline char *cm_padded_copy(char *to, cm_text text)
{
    if (CM_LIKELY(text.length <= CM_SHORT_TEXT / 2))
        memcpy(to, text.bytes, CM_SHORT_TEXT / 2);
    else if (CM_LIKELY(text.length <= CM_SHORT_TEXT))
        memcpy(to, text.bytes, CM_SHORT_TEXT);
    else
        memcpy(to, text.bytes, text.length);
    return to + text.length;
}
