/* Counts when things happen, and how long cases take. */
#pragma once

#include "analyses/batch.h"
#include "analyses/totals.h"
#include "exchange/team.h"

typedef enum { CM_EVENTS_BEGUN, CM_CASES_BEGUN, CM_CASES_ENDED, CM_TIMELINE_SERIES } cm_timeline_series;

typedef struct {
    cm_time first, last_end, latest;
    uint64_t ends_before_starts;
    int64_t shortest, longest;
    cm_sum total;
    cm_sketch durations;

    /* The span of time is not known beforehand. So the bins form a ring, and double their width when it is
     * full. */
    unsigned doublings;
    uint64_t bins[CM_TIMELINE_SERIES][CM_TIMELINE_BINS];
} cm_time_tally;

/* Not collective. */
void cm_time_tally_init(cm_time_tally *tally);
void cm_time_tally_add(cm_time_tally *tally, const cm_batch *batch);

/* Collective. Fills in, on rank 0, the first and last time, the timeline and the case durations. The totals
 * must have the number of cases. */
bool cm_time_tally_finish(cm_time_tally *tally, const cm_team *team, cm_totals *totals, cm_error *err);
