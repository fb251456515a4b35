/* The first stage of a selection: lets through the events that pass --where, with their verdicts. */
#pragma once

#include "select/picker.h"
#include "select/predicates.h"

/* Set the first two members, and zero the rest. The counts are this rank's. */
typedef struct {
    cm_predicates *predicates;
    cm_picker picker;
    uint64_t failed[1 + CM_MOST_CLAUSES]; /* events, by cm_failed_clause */
    uint64_t removed_rows;
    uint64_t *verdicts;
    size_t capacity;
} cm_event_filter;

/* Whether predicates leave it anything to do. */
bool cm_event_filter_is_needed(const cm_predicates *predicates);

cm_block_sink cm_event_filter_sink(cm_event_filter *filter);
void cm_event_filter_free(cm_event_filter *filter);
