/* Merges sorted runs of pairs that lie one after the other in a spool. */
#pragma once

#include "spill/pair.h"

typedef struct cm_merge cm_merge;

/* The first run starts at `begin`, and run i ends at ends[i]. Borrows the spool. cm_merge_free
 * accepts NULL. */
cm_merge *cm_merge_new(const cm_spool *pairs, uint64_t begin, const uint64_t *ends, size_t count,
                       cm_error *err);
void cm_merge_free(cm_merge *merge);

/* The next pair in order, valid until the next call. False at the end, and on failure. */
bool cm_merge_next(cm_merge *merge, cm_pair *pair, cm_error *err);
