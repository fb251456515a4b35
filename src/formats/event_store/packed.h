/* Reads a chunk of integers as HDF5's scale-offset and Fletcher-32 filters leave it in the file: each number
 * less the chunk's least, in just enough bits. HDF5 reads the same, but takes longer for it than for parsing
 * text. */
#pragma once

#include "base/text.h"

/* A view. */
typedef struct {
    const char *bits;
    unsigned width; /* of one number, in bits */
    uint64_t least;
} cm_packed;

/* The padded chunk holds `count` numbers of `size` bytes, and their fill value is 0. False unless it is
 * provably sound and of the usual kind. */
bool cm_packed_open(cm_packed *packed, cm_text chunk, size_t count, size_t size);

void cm_packed_read(const cm_packed *packed, size_t first, size_t count, int64_t *numbers);
