/* The time that a case takes from the end of its first A to the start of the first B after that. */
#pragma once

#include "analyses/measure.h"
#include "options/options.h"

/* In place of a time. */
enum { CM_NOT_BEGUN = -2, CM_NOT_REACHED = -1 };

typedef struct {
    uint32_t source, target;
    const cm_calendar *calendar;
    int64_t deadline; /* INT64_MAX for none */

    /* Of the case that was watched last, as far as it was seen. */
    int64_t time;
    cm_time begun; /* when its first A ended */
} cm_milestone;

/* Fails if the log lacks one of the two activities. */
bool cm_milestone_init(cm_milestone *milestone, const cm_milestone_option *asked, const cm_schema *schema,
                       const cm_calendar *calendar, cm_error *err);

/* Must see every stretch of a case, in their order. Returns the case's time so far. */
static inline int64_t cm_milestone_watch(cm_milestone *milestone, const cm_block *block, size_t index)
{
    uint32_t at = block->firsts[index];
    const uint32_t end = block->firsts[index + 1];
    if (block->opens || milestone->time == CM_NOT_BEGUN) {
        at = cm_block_next(block, milestone->source, at, end);
        if (at == end)
            return milestone->time = CM_NOT_BEGUN;
        milestone->begun = block->ends[at++];
        milestone->time = CM_NOT_REACHED;
    }
    if (milestone->time == CM_NOT_REACHED && (at = cm_block_next(block, milestone->target, at, end)) < end)
        milestone->time = cm_duration(milestone->calendar, milestone->begun, block->starts[at]);
    return milestone->time;
}
