/* Sums up durations by a key, however many keys there are: their count, total, extremes and quantiles.
 *
 * A sketch for every key would not stay in the cache. So a key lists the bins of its durations, and passes
 * them on, packed if they are many. The ranks merge those by key. */
#pragma once

#include "analyses/totals.h"
#include "exchange/sort.h"

#define CM_TIMING_COUNTERS 2

/* One cache line, with what a key has gathered since it last passed that on. */
typedef struct {
    uint64_t total; /* its low 64 bits */
    int64_t min, max;
    uint16_t *bins;
    uint16_t count, capacity, carries;
    uint64_t
        counters[CM_TIMING_COUNTERS]; /* for the caller to add to, after cm_timings_add; they are summed */
    uint64_t mark;                    /* the caller's; 0 at first */
} cm_timing;

typedef struct {
    cm_durations durations;
    uint64_t count, counters[CM_TIMING_COUNTERS];
} cm_timing_totals;

/* Takes a padded key. */
typedef struct {
    bool (*take)(void *context, cm_text key, const cm_timing_totals *totals, cm_error *err);
    void *context;
} cm_timing_sink;

/* Zeroed is empty. */
typedef struct {
    cm_dictionary keys;
    cm_timing *items; /* by the id in `keys` */
    size_t capacity, bin_bytes;
    cm_timing_sink witness; /* if set, sees each part that is passed on, without its quantiles */
    cm_sketch *sketch;
    cm_buffer part;
    cm_sort sort;
} cm_timings;

/* Not collective, like all but the last. Release it with cm_timings_free, also after a failure. */
bool cm_timings_init(cm_timings *timings, cm_workspace space, cm_error *err);
void cm_timings_free(cm_timings *timings);

/* The index of a key among the items, which is valid until cm_timings_forget. CM_NO_ID on failure. */
uint32_t cm_timings_find(cm_timings *timings, cm_text key, cm_error *err);

bool cm_timings_make_room(cm_timings *timings, cm_timing *timing, cm_error *err);

static inline bool cm_timings_add(cm_timings *timings, cm_timing *timing, int64_t duration, cm_error *err)
{
    if (CM_UNLIKELY(timing->count == timing->capacity) && !cm_timings_make_room(timings, timing, err))
        return false;
    timing->bins[timing->count++] = cm_sketch_bin(duration);
    if (CM_UNLIKELY(__builtin_add_overflow(timing->total, (uint64_t)duration, &timing->total)))
        timing->carries++;
    timing->min = CM_MIN(timing->min, duration);
    timing->max = CM_MAX(timing->max, duration);
    return true;
}

/* To be called after each block: keeps the lists of bins within the memory. */
bool cm_timings_relieve(cm_timings *timings, cm_error *err);

/* The bytes that the keys take, which only cm_timings_forget gives back, and whether it is time for that. */
size_t cm_timings_key_bytes(const cm_timings *timings);
bool cm_timings_are_full(const cm_timings *timings);

/* Passes everything on, and forgets the keys with their marks. */
bool cm_timings_forget(cm_timings *timings, cm_error *err);

/* Collective, once: gives each rank's sink a range of the keys, in bytewise order, and rank 0 the first. */
bool cm_timings_finish(cm_timings *timings, cm_timing_sink sink, cm_error *err);
