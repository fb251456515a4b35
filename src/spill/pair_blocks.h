/* Reads a bucket of pairs, of any size, in blocks of whole ones. */
#pragma once

#include "spill/buckets.h"
#include "spill/pair.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    const cm_buckets *buckets;
    uint32_t bucket;

    uint64_t offset; /* of the first byte after the window */
    cm_buffer window;
    size_t given; /* bytes at the window's start */
} cm_pair_blocks;

/* About `size` bytes, padded and valid until the next call. None at the end, and on failure. */
cm_text cm_pair_blocks_next(cm_pair_blocks *blocks, size_t size, cm_error *err);

/* Turns to the start of a bucket. */
void cm_pair_blocks_seek(cm_pair_blocks *blocks, uint32_t bucket);

void cm_pair_blocks_free(cm_pair_blocks *blocks);
