/* Tells each case the rank of its variant, as tables/variants.csv counts it, however many there are
 * of both. */
#pragma once

#include "analyses/analysis.h"
#include "analyses/tallies/variant_counts.h"
#include "join/lookup.h"

/* Zeroed is empty. */
typedef struct {
    cm_variant_tally tally;
    cm_variant_keys keys;
    size_t budget;
    cm_buffer row;
    cm_spool cases; /* from each case's key to its note */
    cm_lookup ranks;
    cm_spool_reader reader;
    uint64_t read;
} cm_variant_ranks;

/* Not collective. It must not move afterwards. Release it with cm_variant_ranks_free, also after
 * a failure. */
bool cm_variant_ranks_init(cm_variant_ranks *ranks, const cm_analysis_plan *plan, cm_error *err);
void cm_variant_ranks_free(cm_variant_ranks *ranks);

/* Not collective. Each block is added, and then a note on each case that ends in it, in their order. The note
 * is copied, and kept for the caller. */
bool cm_variant_ranks_add(cm_variant_ranks *ranks, const cm_block *block, cm_error *err);
bool cm_variant_ranks_note(cm_variant_ranks *ranks, const cm_block *block, size_t index, cm_text note,
                           cm_error *err);

/* Collective, once: ranks the `wanted` most frequent variants. */
bool cm_variant_ranks_finish(cm_variant_ranks *ranks, uint64_t wanted, cm_error *err);

/* Not collective: this rank's next case, in the order of adding. Ranks count from 1, and are 0 beyond the
 * wanted ones. The note is valid until the next call. False at the end, and on failure. */
bool cm_variant_ranks_next(cm_variant_ranks *ranks, uint64_t *rank, cm_text *note, cm_error *err);
