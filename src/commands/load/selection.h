/* A log as the options select it: joined, renamed, without duplicates, and filtered. */
#pragma once

#include "load/log.h"
#include "select/case_tests.h"
#include "select/row_filter.h"
#include "select/top_filter.h"

/* Zeroed selects all of a log that cm_log_load has loaded. */
typedef struct {
    cm_removal *removals; /* after a visit: what each option took away, in the order in which they apply */
    size_t removal_count, removal_capacity;

    cm_lookup renames;
    cm_row_filter rows;
    cm_case_tests tests;
    cm_top_filter top;
    bool has_top;
    uint64_t unwanted[CM_MOST_CLAUSES]; /* in the last visit: see cm_case_filter */
} cm_selection;

/* Collective: cm_log_load for the job's inputs, with all that its selection adds to the wishes. The marks of
 * the details are the selection's; their payload is the caller's. The zeroed selection must not move
 * afterwards, and must outlive the log. Free both, also after a failure. */
bool cm_selection_load(cm_selection *selection, cm_job *job, const cm_log_wishes *wishes, cm_log *log,
                       cm_error *err);

/* Collective: cm_log_visit, for the events and cases that are selected. The log's counts of rows take them
 * into account. If none is left, the error names the option that took the last. */
bool cm_selection_visit(cm_selection *selection, cm_log *log, cm_case_sink sink, cm_error *err);

void cm_selection_free(cm_selection *selection);
