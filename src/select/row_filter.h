/* Tests rows against --where and --case-where while they are read.
 *
 * A row that fails --where is left out at once if no other row depends on it. Otherwise it travels with marks
 * that say what it failed, and select/case_filter.h acts on them after duplicates and pairs are settled. */
#pragma once

#include "load/cases/numbering.h"
#include "load/intake/intake.h"
#include "select/conditions.h"

/* Zeroed but for the renamer, it passes all rows. */
typedef struct {
    cm_clauses where, case_where;
    cm_renamer renamer; /* conditions on the activity mean its new name */
    bool drops;         /* set by the caller before reading, if --where need not wait */

    struct cm_tested_column *columns; /* by clause, those of --where first */
    uint64_t marks[CM_BATCH_ROWS];
} cm_row_filter;

/* The marks of a row that fails --case-where, and of one that fails --where. */
#define CM_FAILS_CASE_WHERE UINT64_C(3)
#define CM_FAILS_WHERE (~CM_FAILS_CASE_WHERE)

/* The first clause of --where that a row fails. */
static inline size_t cm_failed_clause(uint64_t marks)
{
    return (size_t)__builtin_ctzll(marks & CM_FAILS_WHERE) / 2 - 1;
}

/* Adds the COLs that it will look up to `columns`. Release it with cm_row_filter_free, also after
 * a failure. */
bool cm_row_filter_init(cm_row_filter *filter, const cm_options *options, cm_words *columns, cm_error *err);
void cm_row_filter_free(cm_row_filter *filter);

/* Zeroed if there are no conditions. */
cm_sieve cm_row_filter_sieve(cm_row_filter *filter);

/* Whether rows need the annotator, which gives them the marks that the sieve found. */
static inline bool cm_row_filter_marks_rows(const cm_row_filter *filter)
{
    return filter->case_where.count || (filter->where.count && !filter->drops);
}

cm_annotator cm_row_filter_annotator(cm_row_filter *filter);

/* Collective, after all rows were read: tells of values that occur nowhere, and of cells that are
 * no numbers. */
bool cm_row_filter_remark(cm_row_filter *filter, const cm_team *team, const cm_observer *observer,
                          cm_error *err);
