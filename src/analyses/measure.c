#include "analyses/measure.h"

#include "base/memory.h"
#include "log/suspensions.h"

#include <stdlib.h>

static void put_event_before(const cm_block *block, cm_event event)
{
    block->ends[-1] = event.end; /* first, as it may have the start's place */
    block->starts[-1] = event.start;
    block->activities[-1] = event.activity;
    block->resources[-1] = event.resource;
}

/* Whether an event opens a case is a toss-up, so each is written down, and counted only if it does not. */
static bool list_steps(cm_measures *measures, const cm_block *block, cm_error *err)
{
    if (!CM_RESERVE(measures->steps, measures->step_capacity, block->count + 1, err))
        return false;
    uint32_t *restrict steps = measures->steps;
    const uint32_t *cases = block->cases;
    size_t count = !block->opens;
    steps[0] = 0;
    for (uint32_t i = 1, events = (uint32_t)block->count; i < events; i++) {
        steps[count] = i;
        count += cases[i] == cases[i - 1];
    }
    measures->step_count = count;
    return true;
}

/* These loops are compiled twice, so that a log without a calendar pays nothing for it. */
#define WITH_CALENDAR(loop, calendar, ...) \
    ((calendar) ? loop(calendar, __VA_ARGS__) : loop(NULL, __VA_ARGS__))

CM_INLINE void fill_waits(const cm_calendar *calendar, const cm_block *block, const uint32_t *steps,
                          size_t count, int64_t *restrict waits)
{
    const cm_time *ends_before = block->ends - 1, *starts = block->starts;
    for (size_t i = 0; i < count; i++)
        waits[i] = cm_duration(calendar, ends_before[steps[i]], starts[steps[i]]);
}

CM_INLINE void fill_work(const cm_calendar *calendar, const cm_block *block, int64_t *restrict work)
{
    const cm_time *starts = block->starts, *ends = block->ends;
    for (size_t i = 0, count = block->count; i < count; i++)
        work[i] = cm_duration(calendar, starts[i], ends[i]);
}

static bool measure_waits(cm_measures *measures, const cm_block *block, cm_error *err)
{
    if (!CM_RESERVE(measures->waits, measures->wait_capacity, measures->step_count, err))
        return false;
    WITH_CALENDAR(fill_waits, measures->calendar, block, measures->steps, measures->step_count,
                  measures->waits);
    return true;
}

static void deduct_rests(const cm_calendar *calendar, const cm_block *block, uint32_t column, int64_t *work)
{
    const uint32_t *codes = cm_block_codes(block, column);
    for (size_t i = 0; i < block->count; i++) {
        if (codes[i] == CM_CODE_EMPTY)
            continue;
        cm_text rests = cm_block_value(block, column, codes[i]);
        for (cm_interval rest; cm_suspension_take(&rests, &rest);)
            work[i] -=
                cm_duration(calendar, CM_MAX(rest.from, block->starts[i]), CM_MIN(rest.to, block->ends[i]));
    }
}

static bool measure_work(cm_measures *measures, const cm_block *block, cm_error *err)
{
    measures->work = NULL;
    if (!(block->parts & CM_HAS_ENDS))
        return true;
    if (!CM_RESERVE(measures->work_room, measures->work_capacity, block->count, err))
        return false;
    WITH_CALENDAR(fill_work, measures->calendar, block, measures->work_room);
    if (block->schema->suspensions != CM_NO_ID)
        deduct_rests(measures->calendar, block, block->schema->suspensions, measures->work_room);
    measures->work = measures->work_room;
    return true;
}

/* Whether a case goes on is a toss-up, so a mask of all ones or none stands in for the branch. */
static void find_latest_ends(const cm_block *block, cm_case_span *restrict spans)
{
    const uint32_t *cases = block->cases;
    const cm_time *ends = block->ends;
    cm_time latest = ends[0];
    for (size_t i = 0, count = block->count, before = 0; i < count; before = cases[i++]) {
        const int64_t goes_on = -(int64_t)(cases[i] == before);
        spans[cases[i]].end = latest = ends[i] + (CM_MAX(latest - ends[i], 0) & goes_on);
    }
}

static bool measure_spans(cm_measures *measures, const cm_block *block, cm_error *err)
{
    if (!CM_RESERVE(measures->spans, measures->span_capacity, block->case_count, err))
        return false;
    cm_case_span *spans = measures->spans;
    const bool has_ends = block->parts & CM_HAS_ENDS;
    if (has_ends)
        find_latest_ends(block, spans);
    for (size_t c = 0; c < block->case_count; c++) {
        const uint32_t first = block->firsts[c], after = block->firsts[c + 1];
        const cm_case_span before = block->opens
                                        ? (cm_case_span){block->starts[first], block->starts[first], 0, 0}
                                        : measures->open_span;
        const cm_time end = CM_MAX(before.end, has_ends ? spans[c].end : block->starts[after - 1]);
        spans[c] = (cm_case_span){before.start, end, cm_duration(measures->calendar, before.start, end),
                                  before.events + after - first};
    }
    measures->open_span = spans[block->case_count - 1];
    return true;
}

static bool wants(const cm_measures *measures, unsigned measure)
{
    return (measures->wanted & measure) == measure;
}

bool cm_measure(cm_measures *measures, const cm_block *block, cm_error *err)
{
    measures->block = block;
    measures->first_number = measures->cases + block->opens;
    measures->cases = measures->first_number + block->case_count - 1;
    if (!block->opens)
        put_event_before(block, measures->last_event);
    measures->last_event = cm_block_event(block, block->count - 1);
    return (!wants(measures, CM_MEASURE_STEPS) || list_steps(measures, block, err)) &&
           (!wants(measures, CM_MEASURE_WAITS) || measure_waits(measures, block, err)) &&
           (!wants(measures, CM_MEASURE_WORK) || measure_work(measures, block, err)) &&
           (!wants(measures, CM_MEASURE_SPANS) || measure_spans(measures, block, err));
}

void cm_measures_free(cm_measures *measures)
{
    free(measures->steps);
    free(measures->waits);
    free(measures->work_room);
    free(measures->spans);
    *measures = (cm_measures){0};
}

bool cm_case_values_watch(cm_case_values *values, const cm_block *block, uint32_t column, cm_error *err)
{
    if (block->opens)
        values->open.length = 0;
    if (block->closes || values->open.length)
        return true;
    const cm_text value = cm_case_value(values, block, column, 0);
    return cm_buffer_append(&values->open, value.bytes, value.length, err);
}
