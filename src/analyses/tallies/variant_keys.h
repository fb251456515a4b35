/* A variant's key has its activity ids, each big-endian in as few bytes as the log's activities need. So keys
 * sort as the variants do. */
#pragma once

#include "log/block.h"

static inline size_t cm_variant_width(size_t activity_count)
{
    return activity_count <= 1 << 8 ? 1 : activity_count <= 1 << 16 ? 2 : 3;
}

/* Moves the id to the top of 32 bits, so that swapping their bytes brings its own to the front. It writes
 * four. */
static inline char *cm_variant_put(char *key, uint32_t activity, size_t width)
{
    cm_store32(key, __builtin_bswap32(activity << (32 - 8 * width)));
    return key + width;
}

/* The key must be padded. */
static inline uint32_t cm_variant_step(cm_text key, size_t index, size_t width)
{
    return __builtin_bswap32(cm_load32(key.bytes + index * width)) >> (32 - 8 * width);
}

/* The keys of a block's cases. Zeroed is ready; release `bytes` with cm_buffer_free. */
typedef struct {
    cm_buffer bytes;
    size_t width, earlier; /* the second counts the bytes of the case's earlier stretches */
} cm_variant_keys;

/* Must see every block. Fails for a case whose variant would outgrow the job's budget. */
bool cm_variant_keys_make(cm_variant_keys *keys, const cm_block *block, size_t budget, cm_error *err);

/* Padded. Of a case that ends in the last block. */
static inline cm_text cm_variant_key(const cm_variant_keys *keys, const cm_block *block, size_t index)
{
    const uint32_t *firsts = block->firsts + index;
    return (cm_text){keys->bytes.bytes + firsts[0] * keys->width,
                     (firsts[1] - firsts[0]) * keys->width + keys->earlier};
}
