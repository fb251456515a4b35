#include "analyses/tallies/timings.h"

#include "base/memory.h"
#include "exchange/reduce.h"

#include <stdlib.h>

#define LEAST_BINS 64
#define MOST_BINS 16384
#define LEAST_PACKED 1024 /* a shorter list has so few bins twice that packing would gain little */

_Static_assert(sizeof(cm_timing) == 64, "a cache line");

bool cm_timings_init(cm_timings *timings, cm_workspace space, cm_error *err)
{
    *timings = (cm_timings){.sketch = cm_allocate(1, sizeof *timings->sketch, err),
                            .sort = cm_sort_new(cm_workspace_part(space, 2))};
    return timings->sketch != NULL;
}

void cm_timings_free(cm_timings *timings)
{
    for (size_t i = 0; i < timings->keys.count; i++)
        free(timings->items[i].bins);
    cm_dictionary_free(&timings->keys);
    free(timings->items);
    free(timings->sketch);
    cm_buffer_free(&timings->part);
    cm_sort_free(&timings->sort);
    *timings = (cm_timings){0};
}

/* realloc would lay each item across two cache lines. */
static bool grow_items(cm_timings *timings, cm_error *err)
{
    const size_t capacity = timings->capacity + timings->capacity / 2 + 8;
    cm_timing *items = aligned_alloc(sizeof *items, capacity * sizeof *items);
    if (!items)
        return cm_fail_memory(err);
    if (timings->items)
        memcpy(items, timings->items, timings->keys.count * sizeof *items);
    free(timings->items);
    timings->items = items;
    timings->capacity = capacity;
    return true;
}

uint32_t cm_timings_find(cm_timings *timings, cm_text key, cm_error *err)
{
    const size_t known = timings->keys.count;
    if (known == timings->capacity && !grow_items(timings, err))
        return CM_NO_ID;
    const uint32_t index = cm_dictionary_add(&timings->keys, key, err);
    if (index == known)
        timings->items[index] = (cm_timing){.min = INT64_MAX};
    return index;
}

static bool append_bins(cm_timings *timings, const cm_timing *timing, cm_error *err)
{
    const cm_text bins = {(const char *)timing->bins, timing->count * sizeof *timing->bins};
    if (timing->count < LEAST_PACKED)
        return cm_buffer_append(&timings->part, bins.bytes, bins.length, err);
    cm_sketch_add_bins(timings->sketch, bins);
    return cm_sketch_pack(timings->sketch, &timings->part, err);
}

/* A part is its totals, and then its list of bins or their packed sketch. */
static bool pass_on(cm_timings *timings, cm_timing *timing, cm_error *err)
{
    if (timing->count == 0)
        return true;
    const cm_text key = cm_dictionary_text(&timings->keys, (size_t)(timing - timings->items));
    cm_timing_totals part = {
        {.total = (cm_sum)timing->carries << 64 | timing->total, .min = timing->min, .max = timing->max},
        .count = timing->count};
    memcpy(part.counters, timing->counters, sizeof part.counters);
    timings->part.length = 0;
    const bool passed =
        (!timings->witness.take || timings->witness.take(timings->witness.context, key, &part, err)) &&
        cm_buffer_append(&timings->part, &part, sizeof part, err) && append_bins(timings, timing, err) &&
        cm_sort_add(&timings->sort, (cm_pair){key, cm_buffer_text(&timings->part)}, err);
    *timing = (cm_timing){
        .min = INT64_MAX, .bins = timing->bins, .capacity = timing->capacity, .mark = timing->mark};
    return passed;
}

static bool pass_all_on(cm_timings *timings, cm_error *err)
{
    for (size_t i = 0; i < timings->keys.count; i++) {
        cm_timing *timing = &timings->items[i];
        if (cm_ok(err))
            pass_on(timings, timing, err);
        free(timing->bins);
        timing->bins = NULL;
        timing->capacity = 0;
    }
    timings->bin_bytes = 0;
    return cm_ok(err);
}

bool cm_timings_make_room(cm_timings *timings, cm_timing *timing, cm_error *err)
{
    if (timing->capacity >= MOST_BINS)
        return pass_on(timings, timing, err);
    size_t capacity = timing->capacity;
    const bool grown = CM_RESERVE(timing->bins, capacity, CM_MAX(2 * capacity, LEAST_BINS), err);
    timings->bin_bytes += (capacity - timing->capacity) * sizeof *timing->bins;
    timing->capacity = (uint16_t)capacity;
    return grown;
}

bool cm_timings_relieve(cm_timings *timings, cm_error *err)
{
    return timings->bin_bytes <= timings->sort.space.memory / 2 || pass_all_on(timings, err);
}

size_t cm_timings_key_bytes(const cm_timings *timings)
{
    return timings->keys.count * (sizeof(cm_timing) + 3 * sizeof(uint64_t)) + timings->keys.bytes.length;
}

bool cm_timings_are_full(const cm_timings *timings)
{
    return cm_timings_key_bytes(timings) > CM_MAX(timings->sort.space.memory / 2, 256 * CM_KIB);
}

bool cm_timings_forget(cm_timings *timings, cm_error *err)
{
    pass_all_on(timings, err);
    cm_dictionary_clear(&timings->keys);
    return cm_ok(err);
}

typedef struct {
    cm_timing_totals sum;
    cm_sketch *sketch;
    cm_timing_sink sink;
} reduction;

static void fold_part(void *context, cm_text value)
{
    reduction *r = context;
    cm_timing_totals part, *sum = &r->sum;
    memcpy(&part, value.bytes, sizeof part);
    sum->durations.total += part.durations.total;
    sum->durations.min = sum->count ? CM_MIN(sum->durations.min, part.durations.min) : part.durations.min;
    sum->durations.max = CM_MAX(sum->durations.max, part.durations.max);
    sum->count += part.count;
    for (size_t i = 0; i < CM_TIMING_COUNTERS; i++)
        sum->counters[i] += part.counters[i];
    (part.count < LEAST_PACKED ? cm_sketch_add_bins
                               : cm_sketch_add_packed)(r->sketch, cm_text_after(value, sizeof part));
}

static bool emit_key(void *context, cm_text key, cm_error *err)
{
    reduction *r = context;
    cm_timing_totals totals = r->sum;
    totals.durations = cm_durations_of(r->sketch, totals.count, totals.durations.total, totals.durations.min,
                                       totals.durations.max);
    cm_sketch_clear(r->sketch);
    r->sum = (cm_timing_totals){0};
    return r->sink.take(r->sink.context, key, &totals, err);
}

bool cm_timings_finish(cm_timings *timings, cm_timing_sink sink, cm_error *err)
{
    cm_timings_forget(timings, err);
    reduction r = {.sketch = timings->sketch, .sink = sink};
    const bool finished = cm_reduce_by_key(&timings->sort, (cm_reducer){fold_part, emit_key, &r}, err);
    cm_timings_free(timings);
    return finished;
}
