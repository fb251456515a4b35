/* The records of the table of groups, in its order: pairs from each value to its totals. */
#pragma once

#include "analyses/totals.h"
#include "spill/pair.h"

typedef struct {
    cm_durations durations;
    uint64_t cases, events, outcomes;
    uint64_t grouping; /* the index of its --by */
} cm_group_totals;

typedef struct {
    cm_text value; /* valid until the next is read */
    cm_group_totals totals;
} cm_group;

/* False at the end, and on failure. */
static inline bool cm_group_next(cm_spool_reader *reader, cm_group *group, cm_error *err)
{
    cm_pair pair;
    if (!cm_pair_next(reader, &pair, err))
        return false;
    group->value = pair.key;
    memcpy(&group->totals, pair.value.bytes, sizeof group->totals);
    return true;
}
