/* The part of a log that one node of a process tree has to explain. */
#pragma once

#include "base/memory.h"
#include "model/variants.h"

typedef struct {
    size_t end; /* in the sublog's steps; a trace begins where the one before it ends */
    uint64_t cases;
} cm_sublog_trace;

/* Activities have numbers of their own here, in the same order as in the log. Zeroed is empty. */
typedef struct {
    uint32_t *activities; /* their ids in the log */
    uint16_t *steps;
    cm_sublog_trace *traces; /* those that are not empty; equal ones may or may not have been merged */
    size_t activity_count, step_count, trace_count;
    size_t step_capacity, trace_capacity;
    uint64_t cases, empty_cases; /* the first does not include the second */
    size_t steps_when_merged;
} cm_sublog;

bool cm_sublog_of(const cm_variant_log *log, cm_sublog *sublog, cm_error *err);

typedef struct {
    const uint16_t *steps;
    size_t length;
    uint64_t cases;
} cm_trace;

static inline cm_trace cm_sublog_trace_at(const cm_sublog *log, size_t index)
{
    size_t begin = index ? log->traces[index - 1].end : 0;
    return (cm_trace){log->steps + begin, log->traces[index].end - begin, log->traces[index].cases};
}

/* Makes a trace of the steps that were appended since the last one, if there are any. */
static inline bool cm_sublog_end_trace(cm_sublog *log, uint64_t cases, cm_error *err)
{
    if (log->step_count == (log->trace_count ? log->traces[log->trace_count - 1].end : 0))
        return true;
    if (!CM_RESERVE(log->traces, log->trace_capacity, log->trace_count + 1, err))
        return false;
    log->traces[log->trace_count++] = (cm_sublog_trace){log->step_count, cases};
    log->cases += cases;
    return true;
}

/* Forgets the activities that do not occur, and merges equal traces when that is likely to pay. */
bool cm_sublog_compact(cm_sublog *log, cm_error *err);

void cm_sublog_free(cm_sublog *log);
