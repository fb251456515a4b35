/* The stage of a selection that lets through the cases that pass all tests, or of an inverted set not all. */
#pragma once

#include "select/case_tests.h"
#include "select/picker.h"

/* The counts are this rank's. Each test's removal gets the cases that it was the first to refuse. */
typedef struct {
    cm_case_tests *tests;
    cm_picker picker;
    cm_measures measures;
    uint64_t removed_rows;
    uint64_t open_events, open_rows; /* of the case that comes in stretches */
    uint32_t *refusals;              /* by case: that removal, from 1, or 0 */
    int64_t *findings;               /* by case, for one test at a time */
    bool *escapes;                   /* by case: it has failed a test of the inverted set at hand */
    size_t refusal_capacity, finding_capacity, escape_capacity;
} cm_case_filter;

/* Borrows the tests, and zeroes their counts. Release it with cm_case_filter_free. */
cm_case_filter cm_case_filter_new(cm_case_tests *tests, const cm_calendar *calendar, cm_picker picker);
void cm_case_filter_free(cm_case_filter *filter);

cm_block_sink cm_case_filter_sink(cm_case_filter *filter);
