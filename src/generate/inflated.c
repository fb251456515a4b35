/* A kept case is its id behind a length, its number of events in 64 bits, and the events. */
#include "generate/inflated.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/varint.h"
#include "exchange/collect.h"
#include "formats/csv/writer.h"
#include "time/calendar.h"
#include "time/format.h"

/* That of a converted log. Its last column keeps events with equal times in order, however the rows are
 * mixed. */
#define HEADER "case,activity,start,end,resource,casemill:order\n"
#define ROW_BUT_NAMES (2 * CM_ISO_TIME_SIZE + 2 * CM_NUMBER_SIZE)

typedef struct {
    cm_text id;
    uint64_t lot, count;
    const char *events;
} original;

/* Names as CSV fields. */
typedef struct {
    cm_buffer bytes;
    size_t *starts;
} field_list;

typedef struct {
    cm_process base;
    cm_buffer kept;
    original *cases;
    size_t capacity;
    field_list activities, resources;
    bool timed;
} inflated;

static bool keep_case(cm_originals *originals, const cm_block *block, size_t index, cm_error *err)
{
    cm_buffer *cases = &originals->cases;
    const size_t first = block->firsts[index], count = block->firsts[index + 1] - first;
    originals->size +=
        count * sizeof(cm_event) + (block->opens ? block->ids[index].length + 2 * sizeof(original) : 0);
    if (originals->size > originals->memory)
        return true; /* refused once the whole size is known */
    if (block->opens) {
        if (!cm_counted_append(cases, cm_block_id(block, index), err) ||
            !cm_buffer_append(cases, &(uint64_t){0}, sizeof(uint64_t), err))
            return false;
        originals->count_at = cases->length - sizeof(uint64_t);
    }
    char *total = cases->bytes + originals->count_at;
    cm_store64(total, cm_load64(total) + count);
    return cm_block_append_events(block, first, count, cases, err);
}

bool cm_originals_take(void *originals, const cm_block *block, cm_error *err)
{
    for (size_t c = 0; c < block->case_count; c++)
        if (!keep_case(originals, block, c, err))
            return false;
    return true;
}

static cm_event event_of(const original *source, size_t step)
{
    cm_event event;
    memcpy(&event, source->events + step * sizeof event, sizeof event);
    return event;
}

static void move_to(const inflated *self, cm_made_event *made, uint32_t step, cm_time start_of_step_before)
{
    const original *source = &self->cases[made->case_number % self->base.cycle];
    cm_time shift = start_of_step_before - event_of(source, made->step).start;
    made->step = step;
    made->event = event_of(source, step);
    made->event.start += shift;
    made->event.end += shift;
}

static void begin(const cm_process *process, cm_made_event *made, cm_time start)
{
    move_to((const inflated *)process, made, 0, start);
}

static void advance(const cm_process *process, cm_made_event *made, uint32_t step)
{
    move_to((const inflated *)process, made, step, made->event.start);
}

static cm_text field(const field_list *list, uint32_t id)
{
    return (cm_text){list->bytes.bytes + list->starts[id], list->starts[id + 1] - list->starts[id]};
}

static bool print(const cm_process *process, const cm_made_event *made, size_t zeros, cm_buffer *rows,
                  cm_error *err)
{
    const inflated *self = (const inflated *)process;
    cm_text activity = field(&self->activities, made->event.activity);
    cm_text resource = field(&self->resources, made->event.resource);
    if (!cm_buffer_reserve(rows, zeros + activity.length + resource.length + ROW_BUT_NAMES, err))
        return false;
    char *to = cm_put_case_id(rows->bytes + rows->length, made, zeros, 0);
    to = cm_put_text(to, activity);
    to += self->timed ? cm_time_format(made->event.start, to) : 0;
    *to++ = ',';
    to += self->timed ? cm_time_format(made->event.end, to) : 0;
    to = cm_put_number(cm_put_text(to, resource), made->step + 1, 0);
    *to++ = '\n';
    rows->length = (size_t)(to - rows->bytes);
    return true;
}

static void release(cm_process *process)
{
    inflated *self = (inflated *)process;
    cm_buffer_free(&self->kept);
    cm_buffer_free(&self->activities.bytes);
    cm_buffer_free(&self->resources.bytes);
    free(self->activities.starts);
    free(self->resources.starts);
    free(self->cases);
    free(process->firsts);
    free(self);
}

/* Each field comes with the commas on both its sides. */
static bool make_fields(field_list *list, const cm_text *names, size_t count, const cm_options *options,
                        cm_error *err)
{
    cm_guard guard = options->raw_text ? CM_GUARD_NOTHING : CM_GUARD_REVERSIBLY;
    uint64_t guarded = 0;
    list->starts = cm_allocate(count + 1, sizeof *list->starts, err);
    for (size_t id = 0; id < count && cm_ok(err); id++) {
        cm_buffer_append(&list->bytes, ",", 1, err);
        cm_csv_append_field(&list->bytes, names[id], guard, &guarded, err);
        cm_buffer_append(&list->bytes, ",", 1, err);
        list->starts[id + 1] = list->bytes.length;
    }
    return cm_ok(err);
}

static int compare_lots(const void *left, const void *right)
{
    const original *a = left, *b = right;
    return a->lot != b->lot ? CM_COMPARE(a->lot, b->lot) : cm_text_compare(a->id, b->id);
}

/* In an order drawn by lot, so that a part of the cycle is a fair sample. */
static bool list_cases(inflated *self, uint64_t seed, cm_error *err)
{
    size_t count = 0;
    for (const char *at = self->kept.bytes; at < self->kept.bytes + self->kept.length; count++) {
        if (!CM_RESERVE(self->cases, self->capacity, count + 1, err))
            return false;
        cm_text id = cm_counted_take(&at);
        self->cases[count] = (original){id, cm_hash_seeded(id, seed), cm_load64(at), at + sizeof(uint64_t)};
        at = self->cases[count].events + self->cases[count].count * sizeof(cm_event);
    }
    qsort(self->cases, count, sizeof *self->cases, compare_lots);
    self->base.cycle = count;
    return (self->base.firsts = cm_allocate(count + 1, sizeof *self->base.firsts, err)) != NULL;
}

static void measure_cases(inflated *self)
{
    cm_process *process = &self->base;
    cm_sum durations = 0;
    for (size_t i = 0; i < process->cycle; i++) {
        const original *source = &self->cases[i];
        cm_time start = event_of(source, 0).start, end = start;
        for (size_t step = 0; step < source->count; step++)
            end = CM_MAX(end, CM_MAX(event_of(source, step).start, event_of(source, step).end));
        process->firsts[i + 1] = process->firsts[i] + source->count;
        process->origin = CM_MIN(process->origin, start);
        process->longest_duration = CM_MAX(process->longest_duration, end - start);
        durations += (uint64_t)(end - start);
    }
    process->origin -= (process->origin - CM_FIRST_TIME) % process->tick;
    process->mean_duration = (cm_time)cm_mean(durations, process->cycle);
}

cm_process *cm_inflated_process(const cm_team *team, cm_originals *originals, cm_original_names names,
                                const cm_options *options, cm_error *err)
{
    cm_team_sum(team, &originals->size, 1);
    if (originals->size > originals->memory)
        cm_error_set(err, CM_FAILED, "every rank must hold the cases of %s, which needs --memory %s or more",
                     options->from, cm_show_size(CM_ORIGINALS_PART * originals->size).text);
    if (!cm_team_agree(team, err) || !cm_collect_everywhere(team, &originals->cases, err))
        return NULL;
    inflated *self = cm_allocate(1, sizeof *self, err);
    if (!self)
        return NULL;
    *self = (inflated){.base = {.header = HEADER,
                                .origin = CM_LAST_TIME,
                                .tick = CM_SECOND,
                                .keeps_cases_whole = true,
                                .begin = begin,
                                .advance = advance,
                                .print = print,
                                .free = release},
                       .kept = originals->cases,
                       .timed = names.timed};
    originals->cases = (cm_buffer){0};
    if (!list_cases(self, options->seed, err) ||
        !make_fields(&self->activities, names.activities, names.activity_count, options, err) ||
        !make_fields(&self->resources, names.resources, names.resource_count, options, err)) {
        release(&self->base);
        return NULL;
    }
    measure_cases(self);
    return &self->base;
}
