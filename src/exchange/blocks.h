/* Reads the bytes of all ranks, taken in rank order, in blocks of one size. A block that spans ranks moves to
 * the first of them. So what is made of each block, such as a compressed frame, is the same at any rank
 * count. */
#pragma once

#include "exchange/team.h"
#include "spill/buckets.h"

/* Zeroed is empty. */
typedef struct {
    uint64_t total;       /* the bytes of all ranks */
    uint64_t offset, end; /* among those, what this rank has yet to read */

    const cm_buckets *buckets;
    uint32_t bucket;
    uint64_t bucket_offset;
    bool of_records;
    cm_buffer gained, window;
} cm_blocks;

/* Collective. Each rank's bytes are in its bucket, which is borrowed. Release it with cm_blocks_free (not
 * collective), also after a failure. */
bool cm_blocks_open(cm_blocks *blocks, cm_team *team, const cm_buckets *buckets, uint32_t bucket,
                    size_t block_size, cm_error *err);
void cm_blocks_free(cm_blocks *blocks);

/* The same for records that each start with the length of their rest, in 64 bits. A record goes with the
 * block in which it starts, and cm_blocks_next goes on to the end of its last one. */
bool cm_blocks_open_records(cm_blocks *blocks, cm_team *team, const cm_buckets *buckets, uint32_t bucket,
                            size_t block_size, cm_error *err);

/* Not collective: this rank's next `size` bytes, or the rest, valid until the next call. None at the end, and
 * on failure. */
cm_text cm_blocks_next(cm_blocks *blocks, size_t size, cm_error *err);
