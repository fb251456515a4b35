/* The events and cases of a log that the options select. It is a row of stages between the log and a sink,
 * each of which picks from a block and never changes it: --where, the window of time, --trim, the case
 * filter, and --top-variants. */
#pragma once

#include "load/log.h"
#include "select/case_tests.h"
#include "select/predicates.h"
#include "select/top_filter.h"
#include "select/trim_filter.h"
#include "select/window_filter.h"

/* Zeroed selects all, once it has met a log. */
typedef struct {
    const cm_options *options;
    cm_calendar *calendar;   /* of working time, or NULL; see cm_duration */
    cm_buffer calendar_text; /* the same for people */
    cm_predicates predicates;
    cm_window_filter window;
    cm_trim_filter trim;
    cm_case_tests tests;
    cm_top_filter top;

    /* After a scan, on every rank: what became of the rows, and what each option took away, in their order.
     */
    cm_row_counts rows;
    cm_removal *removals;
    size_t removal_count, removal_capacity;
} cm_selection;

/* Collective, and may be entered with an error: loads the job's inputs for one selection, that of its
 * options, whose predicates are tested as the rows are read. Neither may move afterwards. Free both, also
 * after a failure. */
bool cm_selection_load(cm_selection *selection, cm_job *job, cm_projection *projection, cm_log *log,
                       cm_error *err);

/* Collective: makes the zeroed selection one of a log that was loaded without it. The log's blocks must have
 * the columns that the options test. Borrows the options. Free it also after a failure. */
bool cm_selection_of(cm_selection *selection, const cm_options *options, cm_log *log, cm_error *err);

void cm_selection_free(cm_selection *selection);

/* Collective: cm_log_scan, for the events and cases that are selected. */
bool cm_selection_scan(cm_selection *selection, cm_log *log, cm_scan scan, cm_error *err);

/* Not collective, but the same on every rank: fails if the scan found nothing, naming the option that took
 * the last. */
bool cm_selection_check_left(const cm_selection *selection, const cm_log *log, cm_error *err);
