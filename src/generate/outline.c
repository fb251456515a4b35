#include "generate/outline.h"

#include <math.h>

#include "generate/random.h"
#include "time/calendar.h"

#define USUAL_SPAN (730 * CM_DAY)
/* Rows in order of time need the open cases in memory, so a very large log spans more years instead. */
#define USUAL_OPEN_CASES 65536
#define LARGEST_LOG (UINT64_C(1) << CM_OFFSET_BITS)
#define TOLERANCE 0.009

static uint64_t cycle_events(const cm_process *process)
{
    return process->firsts[process->cycle];
}

static uint64_t events_before(const cm_process *process, uint64_t case_number)
{
    return case_number / process->cycle * cycle_events(process) +
           process->firsts[case_number % process->cycle];
}

static uint64_t case_holding(const cm_process *process, uint64_t index)
{
    uint64_t within = index % cycle_events(process);
    size_t low = 0;
    for (size_t range = process->cycle; range > 1; range -= range / 2)
        low += process->firsts[low + range / 2] <= within ? range / 2 : 0;
    return index / cycle_events(process) * process->cycle + low;
}

cm_made_event cm_outline_case(const cm_outline *outline, uint64_t case_number)
{
    const cm_process *process = outline->process;
    uint64_t end = CM_MIN(events_before(process, case_number + 1), outline->events);
    cm_made_event made = {.case_number = case_number,
                          .steps = (uint32_t)(end - events_before(process, case_number))};
    double turn = (double)case_number + (uint32_t)cm_random(outline->arrival_key, case_number) * 0x1p-32;
    cm_time ticks = (cm_time)(turn * outline->arrival_gap / (double)process->tick);
    process->begin(process, &made, process->origin + ticks * process->tick);
    return made;
}

cm_made_event cm_outline_event(const cm_outline *outline, uint64_t index)
{
    const cm_process *process = outline->process;
    cm_made_event made = cm_outline_case(outline, case_holding(process, index));
    process->advance(process, &made, (uint32_t)(index - events_before(process, made.case_number)));
    return made;
}

void cm_outline_next(const cm_outline *outline, cm_made_event *made)
{
    if (made->step + 1 < made->steps)
        outline->process->advance(outline->process, made, made->step + 1);
    else
        *made = cm_outline_case(outline, made->case_number + 1);
}

typedef struct {
    uint64_t events, bytes;
} extent;

/* Adds rows to `so_far`: up to `most` of them, while the bytes stay within `size`. */
static extent add_rows(const cm_outline *outline, extent so_far, uint64_t most, uint64_t size, cm_error *err)
{
    cm_buffer row = {0};
    cm_made_event made = cm_outline_event(outline, so_far.events);
    for (; most-- && cm_outline_print(outline, &made, &row, err) && so_far.bytes + row.length <= size;
         row.length = 0) {
        so_far = (extent){so_far.events + 1, so_far.bytes + row.length};
        cm_outline_next(outline, &made);
    }
    cm_buffer_free(&row);
    return so_far;
}

/* Cycles differ in size mostly by the digits of their case ids, so one stands for ever more of its
 * successors. */
static extent rows_within(const cm_outline *outline, uint64_t size, cm_error *err)
{
    uint64_t cycle = cycle_events(outline->process);
    extent so_far = {0, strlen(outline->process->header)};
    for (;;) {
        extent after = add_rows(outline, so_far, cycle, size, err);
        if (after.events < so_far.events + cycle)
            return after;
        uint64_t bytes = after.bytes - so_far.bytes;
        uint64_t alike = CM_MIN(so_far.events / cycle / 4, (size - after.bytes) / bytes);
        so_far = (extent){after.events + alike * cycle, after.bytes + alike * bytes};
    }
}

static void meet_size(cm_outline *outline, uint64_t size, cm_error *err)
{
    extent fitting = rows_within(outline, size, err);
    double missing = (double)(size - fitting.bytes);
    if (fitting.events && missing > TOLERANCE * (double)size)
        outline->zeros = (size_t)round(missing / (double)fitting.events);
    outline->events = CM_MAX(fitting.events, 1);
}

/* A case that is cut short would be a variant that the original does not have. */
static uint64_t nearest_whole_case(const cm_process *process, uint64_t events)
{
    uint64_t last = case_holding(process, events - 1);
    uint64_t fewer = events - events_before(process, last), more = events_before(process, last + 1) - events;
    if ((double)CM_MIN(fewer, more) > TOLERANCE / 2 * (double)events)
        return events;
    return more <= fewer ? events + more : events - fewer;
}

static double arrival_gap(const cm_process *process, double cases)
{
    double wanted = fmax((double)USUAL_SPAN / cases, (double)process->mean_duration / USUAL_OPEN_CASES);
    double room = (double)(CM_LAST_TIME - process->longest_duration - process->origin - CM_DAY);
    return CM_CLAMP(room / cases, 0, wanted);
}

bool cm_outline_make(cm_outline *outline, const cm_process *process, const cm_options *options, cm_error *err)
{
    if (options->size > LARGEST_LOG || options->events > LARGEST_LOG / 128)
        return cm_fail_usage(
            err, "a log file may have up to 16 TiB, or 137 billion generated events; make several");
    *outline = (cm_outline){.process = process,
                            .events = UINT64_MAX,
                            .arrival_key = cm_random(~options->seed, 0),
                            .order_key = cm_random(~options->seed, 1)};
    if (options->size)
        meet_size(outline, options->size, err);
    else
        outline->events = options->events;
    if (process->keeps_cases_whole && !outline->zeros)
        outline->events = nearest_whole_case(process, outline->events);
    outline->cases = case_holding(process, outline->events - 1) + 1;
    outline->arrival_gap = arrival_gap(process, (double)outline->cases);
    return cm_ok(err);
}
