/* --top-variants. A first visit of the log finds which cases have one of them. Later visits bring this rank
 * the same cases in the same order, so all that is kept is a verdict for each. */
#pragma once

#include "log/census.h"
#include "select/variant_ranks.h"

/* Zeroed is empty. The counts are this rank's. */
typedef struct {
    cm_variant_ranks ranks;
    cm_spool verdicts;
    cm_removal removal; /* its name is the caller's */
    uint64_t removed_rows;

    uint64_t case_size[2]; /* of the open case: its events and its rows */
    cm_case_sink sink;
    cm_spool_reader reader;
    bool keeps_case;
} cm_top_filter;

/* For the first visit, once `ranks` is initialised. */
cm_case_sink cm_top_filter_survey(cm_top_filter *filter);

/* Collective, after it. */
bool cm_top_filter_judge(cm_top_filter *filter, uint64_t wanted, cm_workspace space, cm_error *err);

/* For one later visit: stands before `sink`. */
cm_case_sink cm_top_filter_sink(cm_top_filter *filter, cm_case_sink sink);

void cm_top_filter_free(cm_top_filter *filter);
