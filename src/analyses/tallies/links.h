/* Counts pairs of resources, for the analyses that make a network of them. */
#pragma once

#include "analyses/analysis.h"
#include "analyses/tallies/matrix.h"

/* Zeroed is empty. */
typedef struct {
    cm_matrix pairs;
    uint64_t side;
    size_t count;
    uint64_t waiting[1024]; /* added together, so that their cache misses overlap */
} cm_link_tally;

/* These three are an analysis's `reserve`, `open` and `close`, if its state starts with a cm_link_tally. */
size_t cm_link_tally_reserve(const cm_analysis_plan *plan);
bool cm_link_tally_open(void *tally, const cm_analysis_plan *plan, cm_error *err);
void cm_link_tally_free(void *tally);

bool cm_link_tally_flush(cm_link_tally *tally, cm_error *err);

/* Not collective: counts a pair, unless one of the two is no resource. */
static inline bool cm_link_tally_add(cm_link_tally *tally, uint32_t source, uint32_t target, cm_error *err)
{
    tally->waiting[tally->count] = source * tally->side + target;
    tally->count += (source != CM_NO_RESOURCE) & (target != CM_NO_RESOURCE);
    return tally->count < CM_COUNT_OF(tally->waiting) || cm_link_tally_flush(tally, err);
}

/* Collective: adds a collected table of cm_link, whose fields are the source, the target, the count, and the
 * count per case. It needs the analysis of resources. */
bool cm_link_tally_finish(cm_link_tally *tally, const cm_table_form *form, cm_answer *answer, cm_error *err);
