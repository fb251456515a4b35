#include "discover/sublog.h"

#include <stdlib.h>

#include "base/hash.h"
#include "discover/limits.h"

bool cm_sublog_of(const cm_variant_log *log, cm_sublog *sublog, cm_error *err)
{
    *sublog = (cm_sublog){.activity_count = log->activity_count};
    for (size_t v = 0; v < log->variant_count; v++)
        sublog->step_capacity += log->variants[v].length;
    sublog->steps_when_merged = sublog->step_capacity;
    sublog->activities = cm_allocate(log->activity_count, sizeof *sublog->activities, err);
    sublog->steps = cm_allocate(sublog->step_capacity, sizeof *sublog->steps, err);
    if (!sublog->activities || !sublog->steps)
        return false;
    for (uint32_t a = 0; a < log->activity_count; a++)
        sublog->activities[a] = a;
    for (size_t v = 0; v < log->variant_count; v++) {
        const cm_variant *variant = &log->variants[v];
        for (size_t i = 0; i < variant->length; i++)
            sublog->steps[sublog->step_count++] = (uint16_t)variant->steps[i];
        sublog->empty_cases += variant->length ? 0 : variant->cases;
        if (!cm_sublog_end_trace(sublog, variant->cases, err))
            return false;
    }
    return true;
}

static void forget_absent_activities(cm_sublog *log)
{
    bool occurs[CM_MAX_MINED_ACTIVITIES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < log->step_count && count < log->activity_count; i++) {
        count += !occurs[log->steps[i]];
        occurs[log->steps[i]] = true;
    }
    if (count == log->activity_count)
        return;
    uint16_t renumbered[CM_MAX_MINED_ACTIVITIES] = {0}, kept = 0;
    for (size_t a = 0; a < log->activity_count; a++) {
        renumbered[a] = kept;
        log->activities[kept] = log->activities[a];
        kept = (uint16_t)(kept + occurs[a]);
    }
    log->activity_count = count;
    for (size_t i = 0; i < log->step_count; i++)
        log->steps[i] = renumbered[log->steps[i]];
}

static cm_text bytes_of(cm_trace trace)
{
    return (cm_text){(const char *)trace.steps, trace.length * sizeof *trace.steps};
}

/* In place, where a dictionary would need a second copy of the log. */
static bool merge_equal_traces(cm_sublog *log, cm_error *err)
{
    size_t mask = cm_power_of_two_at_least(2 * log->trace_count) - 1, kept = 0, begin = 0;
    size_t *slots = cm_allocate(mask + 1, sizeof *slots, err); /* a kept trace's index, plus one */
    if (!slots)
        return false;
    log->step_count = 0;
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = {log->steps + begin, log->traces[t].end - begin, log->traces[t].cases};
        begin += trace.length;
        size_t at = cm_hash(bytes_of(trace)) & mask;
        while (slots[at] && !cm_text_equal(bytes_of(cm_sublog_trace_at(log, slots[at] - 1)), bytes_of(trace)))
            at = (at + 1) & mask;
        if (slots[at]) {
            log->traces[slots[at] - 1].cases += trace.cases;
            continue;
        }
        memmove(log->steps + log->step_count, trace.steps, bytes_of(trace).length);
        log->step_count += trace.length;
        log->traces[kept] = (cm_sublog_trace){log->step_count, trace.cases};
        slots[at] = ++kept;
    }
    log->trace_count = kept;
    log->steps_when_merged = log->step_count;
    free(slots);
    return true;
}

bool cm_sublog_compact(cm_sublog *log, cm_error *err)
{
    forget_absent_activities(log);
    return log->step_count > log->steps_when_merged / 4 * 3 || merge_equal_traces(log, err);
}

void cm_sublog_free(cm_sublog *log)
{
    free(log->activities);
    free(log->steps);
    free(log->traces);
    *log = (cm_sublog){0};
}
