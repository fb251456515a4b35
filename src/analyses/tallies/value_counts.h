/* Sums up cases by their value in one column, in bounded memory and with one pass.
 *
 * When there are too many values and they are numbers, they are rounded down to fewer and fewer digits. The
 * tally ends at the most digits with which all of them fit, whatever the order in which they came and
 * whichever rank saw them. A column of too many texts is given up. */
#pragma once

#include "base/dictionary.h"
#include "log/cells.h"

#define CM_MOST_VALUES 1000
#define CM_LONGEST_VALUE 1000 /* bytes */

typedef struct {
    cm_sum duration;
    uint64_t cases, outcomes;
} cm_case_sums;

static inline void cm_case_sums_add(cm_case_sums *sums, cm_case_sums more)
{
    *sums = (cm_case_sums){sums->duration + more.duration, sums->cases + more.cases,
                           sums->outcomes + more.outcomes};
}

static inline cm_case_sums cm_case_sums_less(cm_case_sums all, cm_case_sums part)
{
    return (cm_case_sums){all.duration - part.duration, all.cases - part.cases, all.outcomes - part.outcomes};
}

/* Its coarseness is 0 while the keys are the values as spelled, and grows with each digit that is dropped. */
#define CM_GIVEN_UP 100

/* Zeroed is empty. */
typedef struct {
    cm_dictionary keys;
    cm_case_sums *sums;          /* by the id in `keys` */
    size_t capacity, text_count; /* the second counts the keys that are no numbers */
    int64_t coarseness;
    bool is_banded; /* at the end: its numbers have become bands */
    uint16_t *ids;  /* by the code of a cell: the id of its key plus one, or 0 */
    size_t id_capacity;
} cm_value_counts;

/* None of these is collective. */
void cm_value_counts_free(cm_value_counts *counts);
size_t cm_value_counts_size(const cm_value_counts *counts);

/* Takes a value that is not empty, or a key of another tally that is no coarser. `code` is a number that
 * stands for it alone, or else CM_CELL_PLAIN or more. */
bool cm_value_counts_add_text(cm_value_counts *counts, uint32_t code, cm_text value, cm_case_sums sums,
                              cm_error *err);

/* The same for a cell of a column with these values. */
static inline bool cm_value_counts_add(cm_value_counts *counts, cm_cell cell, const cm_text *values,
                                       cm_case_sums sums, cm_error *err)
{
    if (cell.code >= counts->id_capacity || !counts->ids[cell.code])
        return cm_value_counts_add_text(counts, cell.code,
                                        cell.code < CM_CELL_PLAIN ? values[cell.code] : cell.text, sums, err);
    cm_case_sums_add(&counts->sums[counts->ids[cell.code] - 1], sums);
    return true;
}

/* At the end: makes all keys texts for people. Many numbers become a few bands with about as many cases each.
 */
bool cm_value_counts_finish(cm_value_counts *counts, cm_error *err);
