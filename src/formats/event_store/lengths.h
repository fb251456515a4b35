/* The lengths of things that lie in a row, such as texts or cases, and the sum of each block of them, so that
 * a reader can start anywhere. */
#pragma once

#include "formats/event_store/array.h"

/* An item, and the sum of the lengths before it. */
typedef struct {
    uint64_t index, offset;
} cm_lengths_place;

/* Zeroed is closed. */
typedef struct {
    cm_array items, block_sums;
    uint64_t total;
    uint64_t *block_offsets;     /* once needed: one for each block, and then the total */
    cm_lengths_place begin, end; /* of the last read */
} cm_lengths;

/* They must add up to `total`. Close them also after a failure. */
bool cm_lengths_open(cm_lengths *lengths, cm_array_file *file, const char *group, const char *name,
                     const char *sums_name, uint64_t total, cm_error *err);
void cm_lengths_close(cm_lengths *lengths);

/* Reads up to CM_STORE_BATCH. It is quickest to start in the last read, or soon after it. */
bool cm_lengths_read(cm_lengths *lengths, uint64_t first, size_t count, int64_t *values, cm_error *err);

/* The item that covers an offset below the total. */
bool cm_lengths_find(cm_lengths *lengths, uint64_t offset, cm_lengths_place *found, cm_error *err);
