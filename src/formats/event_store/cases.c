/* The store's cases, straight from its columns. */
#include <stdlib.h>

#include "formats/event_store/store.h"

#define BATCH CM_TEXTS_AT_ONCE
#define LONGEST_STRETCH (32 * CM_KIB)

typedef struct {
    cm_event_store *store;
    const cm_store_visit *visit;
    uint64_t first;   /* the place in the store of events[0] */
    size_t count;     /* between batches, all are of one case, which may go on */
    uint64_t opening; /* the place of that case's first event */
    cm_event events[LONGEST_STRETCH + BATCH];
} reader;

static bool fail_order(const reader *r, cm_error *err)
{
    return cm_array_file_damaged(&r->store->file, "the events of a case",
                                 "are not in the order of their starts", err);
}

static bool deliver(reader *r, size_t begin, size_t end, bool closes, cm_error *err)
{
    const cm_case_sink *sink = &r->visit->sink;
    cm_case stretch = {{"", 0}, r->events + begin, NULL, end - begin, r->opening == r->first + begin, closes};
    if (!(r->visit->without_ids && stretch.opens && closes) &&
        !cm_texts_read(&r->store->ids, r->opening, 1, &stretch.id, err))
        return false;
    return sink->take(sink->context, &stretch, err);
}

/* Appends events, and lists those that open a case. There is no branch here that would depend on the data. */
static bool read_batch(reader *r, size_t count, uint32_t *openings, size_t *opening_count, cm_error *err)
{
    int64_t id_lengths[BATCH];
    cm_event *events = r->events + r->count;
    if (!cm_array_numbers(&r->store->ids.lengths, r->first + r->count, count, id_lengths, err) ||
        !cm_event_store_read(r->store, r->first + r->count, count, events, err))
        return false;
    const uint32_t *activities = r->visit->activities, *resources = r->visit->resources;
    cm_time before = r->count ? events[-1].start : INT64_MIN;
    size_t found = 0, disorder = 0;
    for (size_t i = 0, held = r->count; i < count; before = events[i++].start) {
        size_t opens = id_lengths[i] != 0;
        events[i].activity = activities[events[i].activity];
        events[i].resource = resources[events[i].resource];
        disorder |= (events[i].start < before) > opens;
        openings[found] = (uint32_t)(held + i);
        found += opens;
    }
    r->count += count;
    *opening_count = found;
    return !disorder || fail_order(r, err);
}

static void drop_front(reader *r, size_t count)
{
    r->first += count;
    r->count -= count;
    if (count)
        memmove(r->events, r->events + count, r->count * sizeof *r->events);
}

static bool read_cases(reader *r, cm_error *err)
{
    for (uint64_t left; (left = r->store->events - r->first - r->count);) {
        uint32_t openings[BATCH];
        size_t opening_count, begin = 0;
        if (!read_batch(r, CM_MIN(left, BATCH), openings, &opening_count, err))
            return false;
        for (size_t i = 0; i < opening_count; begin = openings[i++]) {
            if (openings[i] && !deliver(r, begin, openings[i], true, err))
                return false;
            r->opening = r->first + openings[i];
            if (r->opening >= r->visit->end)
                return true;
        }
        drop_front(r, begin);
        /* One event stays, since the last stretch must not be empty. */
        if (r->count > LONGEST_STRETCH) {
            if (!deliver(r, 0, r->count - 1, false, err))
                return false;
            drop_front(r, r->count - 1);
        }
    }
    return deliver(r, 0, r->count, true, err);
}

/* Moves *place on to the first event of a case, or to `end`. */
static bool find_opening(cm_event_store *store, uint64_t *place, uint64_t end, cm_error *err)
{
    if (*place == 0)
        return cm_texts_find_filled(&store->ids, place, err);
    while (*place < end) {
        int64_t lengths[BATCH];
        size_t count = CM_MIN(end - *place, BATCH);
        if (!cm_array_numbers(&store->ids.lengths, *place, count, lengths, err))
            return false;
        for (size_t i = 0; i < count; i++, ++*place)
            if (lengths[i])
                return true;
    }
    return true;
}

bool cm_event_store_visit(cm_event_store *store, const cm_store_visit *visit, cm_error *err)
{
    uint64_t first = visit->begin;
    if (!find_opening(store, &first, visit->end, err) || first == visit->end)
        return cm_ok(err);
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return false;
    r->store = store;
    r->visit = visit;
    r->first = r->opening = first;
    bool read = read_cases(r, err);
    free(r);
    return read;
}
