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

    /* The cases that wait to make a block. */
    uint32_t firsts[BATCH + 2];
    cm_span ids[BATCH + 1];
    size_t case_count;
    cm_buffer text, memory;
} reader;

static bool fail_order(const reader *r, cm_error *err)
{
    return cm_array_file_damaged(&r->store->file, "the events of a case",
                                 "are not in the order of their starts", err);
}

static bool flush(reader *r, bool opens, bool closes, cm_error *err)
{
    const uint32_t begin = r->firsts[0];
    const bool has_ids = !(r->visit->without_ids && opens && closes);
    cm_block block = {.schema = r->visit->schema,
                      .parts = CM_HAS_ENDS | (has_ids ? CM_HAS_IDS : 0),
                      .count = r->firsts[r->case_count] - begin,
                      .case_count = r->case_count,
                      .opens = opens,
                      .closes = closes,
                      .text = cm_buffer_text(&r->text)};
    r->case_count = r->text.length = 0;
    if (block.case_count == 0 || !cm_block_lay_out(&block, &r->memory, block.count, block.case_count, err))
        return cm_ok(err);
    block.ids = has_ids ? r->ids : NULL;
    for (uint32_t c = 0; c <= block.case_count; c++)
        block.firsts[c] = r->firsts[c] - begin;
    for (uint32_t i = 0, c = 0; i < block.count; i++) {
        const cm_event event = r->events[begin + i];
        block.cases[i] = c += i == block.firsts[c + 1];
        block.starts[i] = event.start;
        block.ends[i] = event.end;
        block.activities[i] = event.activity;
        block.resources[i] = event.resource;
    }
    return r->visit->sink.take(r->visit->sink.context, &block, err);
}

/* A stretch is a block by itself. */
static bool deliver(reader *r, size_t begin, size_t end, bool closes, cm_error *err)
{
    const bool opens = r->opening == r->first + begin, is_whole = opens && closes;
    cm_text id = {0};
    if (!(r->visit->without_ids && is_whole) && !cm_texts_read(&r->store->ids, r->opening, 1, &id, err))
        return false;
    r->ids[r->case_count] = (cm_span){(uint32_t)r->text.length, (uint32_t)id.length};
    r->firsts[r->case_count++] = (uint32_t)begin;
    r->firsts[r->case_count] = (uint32_t)end;
    return cm_buffer_append(&r->text, id.bytes, id.length, err) && (is_whole || flush(r, opens, closes, err));
}

/* Appends events, and lists those that open a case. There is no branch here that would depend on the data. */
static bool read_batch(reader *r, size_t count, uint32_t *openings, size_t *opening_count, cm_error *err)
{
    int64_t id_lengths[BATCH];
    cm_event *events = r->events + r->count;
    if (!cm_array_numbers(&r->store->ids.lengths, r->first + r->count, count, id_lengths, err) ||
        !cm_event_store_read(r->store, r->first + r->count, count, events, err))
        return false;
    const uint32_t *activities = r->visit->schema->activities.ids,
                   *resources = r->visit->schema->resources.ids;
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
        if (!flush(r, true, true, err))
            return false;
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
    const bool read = read_cases(r, err) && flush(r, true, true, err);
    cm_buffer_free(&r->text);
    cm_buffer_free(&r->memory);
    free(r);
    return read;
}
