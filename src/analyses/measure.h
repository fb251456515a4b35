/* What several analyses derive from a block, worked out once: its steps, and every duration. */
#pragma once

#include "log/block.h"
#include "time/working_time.h"

/* Every duration goes through here. `calendar` is NULL unless only working time counts. */
static inline int64_t cm_duration(const cm_calendar *calendar, cm_time from, cm_time to)
{
    const int64_t elapsed =
        calendar ? cm_calendar_worked(calendar, to) - cm_calendar_worked(calendar, from) : to - from;
    return CM_MAX(elapsed, 0);
}

enum {
    CM_MEASURE_STEPS = 1,
    CM_MEASURE_WAITS = 2 | CM_MEASURE_STEPS,
    CM_MEASURE_WORK = 4,
    CM_MEASURE_SPANS = 8
};

/* A case, up to the end of this block. */
typedef struct {
    cm_time start, end; /* the end is never before the start */
    int64_t duration;
    uint64_t events;
} cm_case_span;

/* It is meant to be used for one block after another. Set the first two members, and zero the rest. */
typedef struct {
    unsigned wanted;
    const cm_calendar *calendar;

    /* Of the last block. Where it continues a case, its event -1 is the one before. */
    const cm_block *block;
    uint64_t
        first_number; /* this rank's cases are numbered from 1, and case c of the block has this plus c */
    size_t step_count;
    uint32_t *steps;     /* the events that follow another in their case */
    int64_t *waits;      /* by step */
    const int64_t *work; /* by event, without the time it rested. NULL if none takes time */
    cm_case_span *spans; /* by case */

    uint64_t cases; /* that have begun */
    cm_event last_event;
    cm_case_span open_span;
    int64_t *work_room;
    size_t step_capacity, wait_capacity, work_capacity, span_capacity;
} cm_measures;

bool cm_measure(cm_measures *measures, const cm_block *block, cm_error *err);
void cm_measures_free(cm_measures *measures);

/* A case's value in a column that has a slot: that of its first cell that is not empty. */
typedef struct {
    cm_buffer open; /* of the case that came in stretches */
} cm_case_values;

/* The code of the value that a case has within this block, or CM_CODE_EMPTY. */
static inline uint32_t cm_case_code(const cm_block *block, const uint32_t *codes, size_t index)
{
    uint32_t event = block->firsts[index];
    while (CM_UNLIKELY(codes[event] == CM_CODE_EMPTY) && event + 1 < block->firsts[index + 1])
        event++;
    return codes[event];
}

/* Must see every block. Zeroed is ready; release `open` with cm_buffer_free. */
bool cm_case_values_watch(cm_case_values *values, const cm_block *block, uint32_t column, cm_error *err);

/* Of a case that ends in the block that was watched last. */
static inline cm_text cm_case_value(const cm_case_values *values, const cm_block *block, uint32_t column,
                                    size_t index)
{
    if (!block->opens && values->open.length)
        return cm_buffer_text(&values->open);
    return cm_block_value(block, column, cm_case_code(block, cm_block_codes(block, column), index));
}
