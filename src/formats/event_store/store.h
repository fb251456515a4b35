/* An open event store. Private to this folder. */
#pragma once

#include "formats/event_store/event_store.h"
#include "formats/event_store/texts.h"

struct cm_event_store {
    cm_array_file file;
    uint64_t events;
    int64_t time_unit;      /* in microseconds; 0 in a log without times */
    int64_t ties_reordered; /* times and position alone would give a case another order */
    cm_texts activities, resources, columns, ids;
    cm_array activity, resource, start, duration;
};

/* Reads up to CM_TEXTS_AT_ONCE events, and checks their ranges. They bear the store's codes. */
bool cm_event_store_read(cm_event_store *store, uint64_t first, size_t count, cm_event *events,
                         cm_error *err);

/* Fills an empty dictionary with a list of names, which must be distinct. */
bool cm_event_store_list(cm_texts *texts, cm_dictionary *names, cm_error *err);

/* Opens the texts of a further column. Close them also after a failure. */
bool cm_event_store_column(cm_event_store *store, size_t column, cm_texts *texts, cm_error *err);
