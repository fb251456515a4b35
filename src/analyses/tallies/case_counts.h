/* Sums up cases by all that they have: their value in each further column, their activities and their
 * resources. */
#pragma once

#include "analyses/analysis.h"
#include "analyses/tallies/value_counts.h"

/* About what a column with all the values that it can hold takes. */
#define CM_COLUMN_COUNTS_SIZE (128 * CM_KIB)

/* The cases that have an activity, or a resource. */
typedef struct {
    size_t count;
    cm_case_sums *sums; /* by id */
    uint64_t *marks;    /* by id: the number of the last case that had it */
} cm_name_counts;

typedef struct {
    cm_value_counts values; /* those that are not empty */
    uint64_t mark;          /* the number of the last case that had a value */
    cm_buffer open;         /* the value of a case in stretches, until it ends */
} cm_column_counts;

/* Zeroed is empty. */
typedef struct {
    cm_case_sums all;
    cm_name_counts activities, resources;
    cm_column_counts *columns;
    size_t column_count, live_count; /* the second leaves out those that were given up */
    size_t budget;
} cm_case_counts;

/* Not collective. Release them with cm_case_counts_free, also after a failure. */
bool cm_case_counts_init(cm_case_counts *counts, const cm_analysis_plan *plan, cm_error *err);
void cm_case_counts_free(cm_case_counts *counts);

/* Not collective. It needs the block's cells and spans. `outcomes` are by case, 1 or 0. */
bool cm_case_counts_add(cm_case_counts *counts, const cm_measures *measures, const uint8_t *outcomes,
                        cm_error *err);

/* Collective, once: leaves the sums of all ranks on rank 0, with each column finished. */
bool cm_case_counts_finish(cm_case_counts *counts, cm_workspace space, cm_error *err);
