/* The records of the table of groups, for the page: pairs from each value to this, in bytewise order. */
#pragma once

#include "analyses/totals.h"
#include "spill/pair.h"

typedef struct {
    cm_durations durations;
    uint64_t cases, events;
} cm_group_totals;

static inline cm_group_totals cm_group_totals_of(cm_pair group)
{
    cm_group_totals totals;
    memcpy(&totals, group.value.bytes, sizeof totals);
    return totals;
}
