#include "generate/slots.h"

#include <math.h>
#include <stdlib.h>

#define NEVER INT64_MAX
#define BINS 32768

static bool receive(void *context, uint32_t bucket, cm_text block, cm_error *err)
{
    (void)bucket;
    return cm_buffer_append(context, block.bytes, block.length, err);
}

bool cm_slots_init(cm_slots *slots, cm_team *team, const cm_outline *outline, size_t slot_events,
                   cm_error *err)
{
    double event_gap = outline->arrival_gap * (double)outline->cases / (double)outline->events;
    double slot_length = fmin(event_gap * (double)slot_events, 365.0 * CM_DAY);
    *slots = (cm_slots){.outline = outline, .slot_length = (cm_time)slot_length + 1, .next_case = team->rank};
    cm_buffer_reserve(&slots->bins, (BINS + 1) * sizeof(size_t), err);
    cm_shuffle_plan plan = {.bucket_count = (uint32_t)team->size,
                            .round_bytes = 2 * slot_events * sizeof(cm_made_event),
                            .sink = {receive, &slots->arrived}};
    return cm_shuffle_init(&slots->shuffle, team, plan, err);
}

void cm_slots_free(cm_slots *slots)
{
    cm_shuffle_free(&slots->shuffle);
    free(slots->open);
    cm_buffer_free(&slots->arrived);
    cm_buffer_free(&slots->sorted);
    cm_buffer_free(&slots->bins);
}

static cm_time slot_start(const cm_slots *slots, size_t rank)
{
    return slots->outline->process->origin + (slots->first_slot + (int64_t)rank) * slots->slot_length;
}

/* Sends a case's events that lie before `end`. True if it has later ones. */
static bool follow(cm_slots *slots, cm_made_event *made, cm_time end, cm_error *err)
{
    const cm_process *process = slots->outline->process;
    while (made->event.start < end) {
        int64_t rank = (made->event.start - slot_start(slots, 0)) / slots->slot_length;
        if (!cm_buffer_append(&slots->shuffle.lanes[rank], made, sizeof *made, err) ||
            made->step + 1 == made->steps)
            return false;
        process->advance(process, made, made->step + 1);
    }
    return true;
}

/* These two return the time of the first event that they leave for later. */

static cm_time open_new_cases(cm_slots *slots, cm_time end, cm_error *err)
{
    for (; slots->next_case < slots->outline->cases; slots->next_case += slots->shuffle.post.team->size) {
        cm_made_event made = cm_outline_case(slots->outline, slots->next_case);
        if (made.event.start >= end ||
            !CM_RESERVE(slots->open, slots->open_capacity, slots->open_count + 1, err))
            return made.event.start;
        slots->open[slots->open_count++] = made;
    }
    return NEVER;
}

static cm_time follow_open_cases(cm_slots *slots, cm_time end, cm_error *err)
{
    cm_time next = NEVER;
    for (size_t i = 0; i < slots->open_count;) {
        cm_made_event *made = &slots->open[i];
        if (follow(slots, made, end, err)) {
            next = CM_MIN(next, made->event.start);
            i++;
        } else {
            *made = slots->open[--slots->open_count];
        }
    }
    return next;
}

static int compare_events(const void *left, const void *right)
{
    const cm_made_event *a = left, *b = right;
    if (a->event.start != b->event.start)
        return CM_COMPARE(a->event.start, b->event.start);
    return a->case_number != b->case_number ? CM_COMPARE(a->case_number, b->case_number)
                                            : CM_COMPARE(a->step, b->step);
}

/* Times are spread evenly, so most bins get one event or none. */
static void sort_slot(cm_slots *slots, cm_error *err)
{
    slots->sorted.length = 0;
    if (!slots->arrived.length || !cm_buffer_reserve(&slots->sorted, slots->arrived.length, err))
        return;
    const cm_made_event *events = (const void *)slots->arrived.bytes;
    cm_made_event *sorted = (void *)slots->sorted.bytes;
    size_t count = slots->arrived.length / sizeof *events;
    size_t *ends = memset(slots->bins.bytes, 0, (BINS + 1) * sizeof *ends);
    cm_time start = slot_start(slots, slots->shuffle.post.team->rank);
    int shift = 64 - __builtin_clzll((uint64_t)slots->slot_length / BINS | 1);

    for (size_t i = 0; i < count; i++)
        ends[((events[i].event.start - start) >> shift) + 1]++;
    for (size_t bin = 0; bin < BINS; bin++)
        ends[bin + 1] += ends[bin];
    for (size_t i = 0; i < count; i++)
        sorted[ends[(events[i].event.start - start) >> shift]++] = events[i];
    for (size_t bin = 0, begin = 0; bin < BINS; begin = ends[bin++])
        if (ends[bin] - begin > 1)
            qsort(sorted + begin, ends[bin] - begin, sizeof *sorted, compare_events);
    slots->sorted.length = slots->arrived.length;
}

bool cm_slots_round(cm_slots *slots, bool *more, cm_error *err)
{
    cm_team *team = slots->shuffle.post.team;
    cm_time end = slot_start(slots, team->size);
    cm_time next_case = open_new_cases(slots, end, err), next_step = follow_open_cases(slots, end, err);
    slots->arrived.length = 0;
    if (!cm_shuffle_send(&slots->shuffle, more, err))
        return false;
    sort_slot(slots, err);

    int64_t negated_next = -CM_MIN(next_case, next_step);
    if (!cm_team_agree_on_most(team, &negated_next, 1, err))
        return false;
    *more = -negated_next != NEVER;
    if (*more)
        slots->first_slot = (-negated_next - slots->outline->process->origin) / slots->slot_length;
    return true;
}
