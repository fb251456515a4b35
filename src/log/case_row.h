/* What the case table and the groups say of a case. */
#pragma once

#include "log/event.h"

typedef struct {
    uint64_t events;
    cm_time start, end; /* the end is not before the start */
    uint64_t variant;   /* its rank, from 1 */
} cm_case_row;

/* Leaves `variant` to the caller. */
static inline void cm_case_row_extend(cm_case_row *row, const cm_case *stretch)
{
    if (stretch->opens)
        *row = (cm_case_row){.start = stretch->events[0].start, .end = stretch->events[0].start};
    row->events += stretch->count;
    for (size_t i = 0; i < stretch->count; i++)
        row->end = CM_MAX(row->end, stretch->events[i].end);
}
