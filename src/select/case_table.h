/* --case-table: a row for each case, in the order of their ids. */
#pragma once

#include "log/case_row.h"
#include "select/variant_ranks.h"

/* Zeroed is empty. */
typedef struct {
    cm_variant_ranks ranks; /* for the caller to initialise */
    cm_buffer note;
} cm_case_table;

/* Not collective. `row` has seen the case up to and with this stretch. */
bool cm_case_table_add(cm_case_table *table, const cm_case *stretch, const cm_case_row *row, cm_error *err);

/* Collective, once: gives rank 0 pairs from each id to its cm_case_row. Every rank frees the spool. */
bool cm_case_table_finish(cm_case_table *table, cm_workspace space, cm_spool *rows, cm_error *err);

void cm_case_table_free(cm_case_table *table);
