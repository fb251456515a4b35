/* Stands before a sink, and lets through the events that pass --where, of the cases that pass all tests. */
#pragma once

#include "select/case_tests.h"
#include "select/held_case.h"

/* The counts are this rank's. Each test's removal gets the cases that it was the first to refuse. */
typedef struct {
    cm_case_tests *tests;
    cm_case_sink sink;
    uint64_t unwanted[CM_MOST_CLAUSES]; /* events, by the first clause of --where that they fail */
    uint64_t removed_rows;

    uint64_t case_events, case_rows; /* of the open case, after --where */
    cm_buffer events, details;
    cm_held_case held;
} cm_case_filter;

/* Borrows the tests, and zeroes their counts. Release it with cm_case_filter_free. */
cm_case_filter cm_case_filter_new(cm_case_tests *tests, cm_case_sink sink, cm_scratch *scratch,
                                  size_t memory);
void cm_case_filter_free(cm_case_filter *filter);

cm_case_sink cm_case_filter_sink(cm_case_filter *filter);

/* The rows of the input that a stretch was made of. Pairs must come with details. */
uint64_t cm_case_rows(const cm_case *stretch);
