/* Counts variants, however many there are: each rank combines what it can, and the rest is merged by hash. */
#pragma once

#include "analyses/measure.h"
#include "analyses/tallies/variant_keys.h"
#include "analyses/totals.h"
#include "base/dictionary.h"
#include "exchange/workspace.h"
#include "spill/pair.h"

typedef struct __attribute__((packed)) {
    uint64_t cases;
    cm_sum duration; /* of them together */
} cm_variant_sums;

static inline cm_variant_sums cm_variant_sums_of(cm_pair variant)
{
    cm_variant_sums sums;
    memcpy(&sums, variant.value.bytes, sizeof sums);
    return sums;
}

/* Zeroed is empty. */
typedef struct {
    cm_workspace space;
    size_t width;
    bool combine;
    cm_dictionary index;
    cm_variant_sums *sums; /* by the id in `index` */
    size_t capacity;
    cm_spool pairs; /* from keys to cm_variant_sums; after the merge, this rank's distinct ones */
    uint64_t count; /* after the merge: of the distinct ones on all ranks */
} cm_variant_tally;

/* Not collective. Release it with cm_variant_tally_free. */
cm_variant_tally cm_variant_tally_new(cm_workspace space, size_t activity_count, bool combine);
void cm_variant_tally_free(cm_variant_tally *tally);

/* Not collective: counts the cases that end in a block. `spans` is NULL if their durations do not matter. */
bool cm_variant_tally_add(cm_variant_tally *tally, const cm_block *block, const cm_variant_keys *keys,
                          const cm_case_span *spans, cm_error *err);

/* Collective, once. */
bool cm_variant_tally_merge(cm_variant_tally *tally, cm_error *err);

/* Takes a variant with its rank, which counts from 1. */
typedef struct {
    bool (*take)(void *context, uint64_t rank, cm_pair variant, cm_error *err);
    void *context;
} cm_ranked_sink;

/* Collective, after the merge: each rank's sink gets a range of the `wanted` most frequent, in
 * their order. */
bool cm_variant_tally_rank(const cm_variant_tally *tally, uint64_t wanted, cm_ranked_sink sink,
                           cm_error *err);
