/* The last stage of a selection: --top-variants. A first scan of the log finds which cases have one of them.
 * Later scans bring this rank the same cases in the same order, so all that is kept is a verdict for each. */
#pragma once

#include "analyses/tallies/variant_ranks.h"
#include "select/picker.h"

/* Zeroed is empty. The counts are this rank's. */
typedef struct {
    cm_variant_ranks ranks;
    cm_spool verdicts;
    bool has_verdicts;
    cm_removal removal; /* its name is the caller's */
    uint64_t removed_rows;
    uint64_t case_size[2]; /* of the open case: its events and its rows */

    cm_picker picker;
    cm_spool_reader reader;
    uint32_t *refusals;
    size_t capacity;
} cm_top_filter;

/* For the first scan, once `ranks` is initialised. */
cm_block_sink cm_top_filter_survey(cm_top_filter *filter);

/* Collective, after it. */
bool cm_top_filter_judge(cm_top_filter *filter, uint64_t wanted, cm_workspace space, cm_error *err);

/* For one later scan. It takes over the picker. */
cm_block_sink cm_top_filter_sink(cm_top_filter *filter, cm_picker picker);

void cm_top_filter_free(cm_top_filter *filter);
