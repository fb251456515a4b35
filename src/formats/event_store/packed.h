/* A chunk of integers as HDF5's scale-offset filter leaves it: each number less the chunk's least, in just
 * enough bits. HDF5 reads and writes the same, but takes longer for it than casemill does for parsing text.
 */
#pragma once

#include "base/buffer.h"

/* Replaces the chunk by one of `capacity` numbers that starts with the items. These are uint32_t below 2^31 -
 * 1, or int64_t within 2^61 of 0, as `size` says. Tells how many of them equal the one before. */
bool cm_packed_write(cm_text items, size_t size, size_t capacity, cm_buffer *chunk, size_t *repeats,
                     cm_error *err);

/* A view. */
typedef struct {
    const char *bits;
    unsigned width; /* of one number, in bits */
    uint64_t least;
} cm_packed;

/* The padded chunk holds `count` numbers of `size` bytes, and their fill value is 0. False unless it is of
 * the usual kind. */
bool cm_packed_open(cm_packed *packed, cm_text chunk, size_t count, size_t size);

void cm_packed_read(const cm_packed *packed, size_t first, size_t count, int64_t *numbers);
