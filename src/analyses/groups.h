/* Counts cases and their durations by a value that each has, however many values there are. */
#pragma once

#include "analyses/totals.h"
#include "exchange/sort.h"

typedef struct {
    cm_durations durations;
    uint64_t cases, events;
} cm_group_totals;

/* Each rank sums the cases that share a value and a bin of the sketch, so a large group sends no more than a
 * small one. Zeroed is empty. */
typedef struct {
    cm_dictionary index; /* of a bin's number followed by a value */
    struct cm_group_part *parts;
    size_t capacity;
    cm_buffer key;
    cm_sort sort;
} cm_group_tally;

/* Not collective. Release it with cm_group_tally_free. */
cm_group_tally cm_group_tally_new(cm_workspace space);
void cm_group_tally_free(cm_group_tally *tally);

/* Not collective: counts a case. */
bool cm_group_tally_add(cm_group_tally *tally, cm_text value, uint64_t events, int64_t duration,
                        cm_error *err);

/* Collective, once: gives rank 0 pairs from each value to its cm_group_totals, in bytewise order. Every rank
 * frees the spool. */
bool cm_group_tally_finish(cm_group_tally *tally, cm_spool *groups, cm_error *err);

static inline cm_group_totals cm_group_totals_of(cm_pair group)
{
    cm_group_totals totals;
    memcpy(&totals, group.value.bytes, sizeof totals);
    return totals;
}
