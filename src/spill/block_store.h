/* Keeps copies of blocks: in memory up to a limit, where reading them back costs nothing, and the rest on
 * scratch. */
#pragma once

#include "log/block.h"
#include "spill/scratch.h"

/* Zeroed can be freed. */
typedef struct {
    struct cm_stored_block *items;
    size_t count, capacity;
    size_t memory, held;
    cm_scratch_file file;
    cm_buffer arrays, text; /* of the block at hand */
} cm_block_store;

/* Release it with cm_block_store_free. */
cm_block_store cm_block_store_new(cm_scratch *scratch, size_t memory);
void cm_block_store_free(cm_block_store *store);
void cm_block_store_clear(cm_block_store *store);

/* Of the block's text, only what its arrays point to is copied. */
bool cm_block_store_add(cm_block_store *store, const cm_block *block, cm_error *err);

/* Makes the blocks, of one case each, the stretches of a single case. */
void cm_block_store_join(cm_block_store *store);

/* Gives the sink the blocks in the order of adding. */
bool cm_block_store_scan(cm_block_store *store, cm_block_sink sink, cm_error *err);
