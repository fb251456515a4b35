/* An open event store. Private to this folder. */
#pragma once

#include "formats/event_store/column.h"
#include "formats/event_store/event_store.h"

struct cm_event_store {
    cm_array_file file;
    const cm_options *options;
    int64_t format;
    uint64_t events;
    int64_t time_unit; /* in microseconds; 0 in a log without times */
    int64_t has_durations;
    int64_t ties_reordered; /* times and position alone would give a case another order */
    cm_texts activities, resources, column_names;
    cm_array activity, resource, start, duration;

    /* Format 1 has no sizes. Its ids have a cell for each event, which is empty unless that opens a case. */
    cm_lengths case_sizes;
    cm_store_column ids;
    cm_store_column *further; /* each is opened when it is first asked for */
    size_t further_count;
};

/* Where to put events. */
typedef struct {
    cm_time *starts, *ends; /* these may be one, unless the store has durations */
    uint32_t *activities, *resources;
} cm_event_arrays;

/* Reads up to CM_STORE_BATCH events, and checks their ranges. They bear the store's codes. */
bool cm_event_store_read(cm_event_store *store, uint64_t first, size_t count, cm_event_arrays to,
                         cm_error *err);

/* The open column at this place of the header, for which cm_event_store_has_texts holds. NULL on failure. */
cm_store_column *cm_event_store_column(cm_event_store *store, size_t column, cm_error *err);

/* Makes the arrays share the memory, as so many columns will be read side by side. */
void cm_event_store_expect(cm_event_store *store, size_t columns);

/* Fails, as a case has no events, or no id. */
bool cm_event_store_fail_case(const cm_event_store *store, cm_error *err);
