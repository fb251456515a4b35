/* Gives a block from the store its ids, codes and cells. Private to this folder. */
#pragma once

#include "formats/event_store/store.h"

/* Set the first two members, and zero the rest. */
typedef struct {
    cm_event_store *store;
    const cm_store_scan *scan;
    size_t event_bytes; /* about what an event takes in a block */

    cm_block block;
    uint64_t first_case, first_event; /* the block's, in the store */

    uint32_t *wanted; /* the schema's columns that are read, ascending */
    size_t wanted_count;
    cm_buffer text, codes, case_codes;
} cm_store_block;

/* Release it with cm_store_block_free, also after a failure. */
bool cm_store_block_init(cm_store_block *b, cm_error *err);
void cm_store_block_free(cm_store_block *b);

/* The block must have all else. */
bool cm_store_block_fill_columns(cm_store_block *b, cm_error *err);
