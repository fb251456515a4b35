/* Blocks of cases, straight from the store's arrays. */
#include <stdlib.h>

#include "formats/event_store/block_columns.h"

/* A block should stay in the cache. A case may be some times longer before it is cut into stretches. */
#define BLOCK_EVENTS (4 * CM_KIB)
#define BLOCK_BYTES CM_MIB
#define STRETCH_FACTOR 8

typedef struct {
    cm_store_block b;
    size_t good_count;     /* of a block's events */
    cm_lengths_place next; /* the next case, and its first event */
    uint32_t firsts[BLOCK_EVENTS + 1];
    cm_time last_start; /* of the block before */
    cm_buffer memory;
} reader;

/* Marks where cases open, and adds the marks up: a loop for each case would mispredict its end. */
static void number_cases(const cm_block *block)
{
    uint32_t *cases = block->cases;
    memset(cases, 0, block->count * sizeof *cases);
    for (size_t c = 1; c < block->case_count; c++)
        cases[block->firsts[c]] = 1;
    for (uint32_t i = 0, opened = 0, count = (uint32_t)block->count; i < count; i++)
        cases[i] = opened += cases[i];
}

CM_CLONED static bool is_in_order(const cm_time *starts, const uint32_t *cases, size_t count)
{
    uint32_t disorder = 0;
    for (size_t i = 1; i < count; i++)
        disorder |= (starts[i] < starts[i - 1]) & (cases[i] == cases[i - 1]);
    return !disorder;
}

static void renumber(uint32_t *restrict codes, size_t count, const uint32_t *ids)
{
    for (size_t i = 0; i < count; i++)
        codes[i] = ids[codes[i]];
}

/* `earliest` is the start of the event before a stretch. */
static bool fill_events(const cm_store_block *b, cm_time earliest, cm_error *err)
{
    const cm_block *block = &b->block;
    for (size_t i = 0; i < block->count; i += CM_STORE_BATCH) {
        const cm_event_arrays to = {block->starts + i, block->ends + i, block->activities + i,
                                    block->resources + i};
        if (!cm_event_store_read(b->store, b->first_event + i, CM_MIN(block->count - i, CM_STORE_BATCH), to,
                                 err))
            return false;
    }
    renumber(block->activities, block->count, block->schema->activities.ids);
    renumber(block->resources, block->count, block->schema->resources.ids);
    for (size_t i = 0; block->positions && i < block->count; i++)
        block->positions[i] = b->first_event + i;
    return (block->starts[0] >= earliest && is_in_order(block->starts, block->cases, block->count)) ||
           cm_array_file_damaged(&b->store->file, "the events of a case",
                                 "are not in the order of their starts", err);
}

/* Of the next cases, or of a stretch of the next one that starts after `done` of its events. */
static bool deliver(reader *r, size_t case_count, uint64_t done, bool closes, cm_error *err)
{
    cm_store_block *b = &r->b;
    cm_block *block = &b->block;
    const cm_time earliest = done ? r->last_start : INT64_MIN;
    const bool needs_id = done || !closes;
    *block = (cm_block){.schema = b->scan->schema,
                        .parts = b->scan->parts | (needs_id ? CM_HAS_IDS : 0) |
                                 (b->store->has_durations ? CM_HAS_ENDS : 0),
                        .count = r->firsts[case_count],
                        .case_count = case_count,
                        .opens = done == 0,
                        .closes = closes};
    b->first_case = r->next.index;
    b->first_event = r->next.offset + done;
    if (!cm_block_lay_out(block, &r->memory, block->count, case_count, err))
        return false;
    memcpy(block->firsts, r->firsts, (case_count + 1) * sizeof *r->firsts);
    number_cases(block);
    if (!fill_events(b, earliest, err) || !cm_store_block_fill_columns(b, err))
        return false;
    r->last_start = block->starts[block->count - 1];
    return b->scan->sink.take(b->scan->sink.context, block, err);
}

/* In stretches, if it is too long for one block. */
static bool deliver_one_case(reader *r, uint64_t size, cm_error *err)
{
    for (uint64_t done = 0; done < size; done += r->firsts[1]) {
        r->firsts[1] = (uint32_t)CM_MIN(size - done, STRETCH_FACTOR * r->good_count);
        if (!deliver(r, 1, done, done + r->firsts[1] == size, err))
            return false;
    }
    r->next = (cm_lengths_place){r->next.index + 1, r->next.offset + size};
    return true;
}

/* Lists the next cases that fit a block, and tells the size of the one after them that does not. */
static bool gather_cases(reader *r, size_t *count, uint64_t *refused, cm_error *err)
{
    cm_lengths *sizes = &r->b.store->case_sizes;
    const uint64_t wanted = r->b.scan->end - r->next.offset;
    int64_t batch[CM_STORE_BATCH];
    uint64_t events = 0;
    for (size_t taken = 0, some;;) {
        some = CM_MIN(sizes->items.count - r->next.index - taken, CM_STORE_BATCH);
        if (!cm_lengths_read(sizes, r->next.index + taken, some, batch, err))
            return false;
        size_t i = 0;
        for (; i < some && events < wanted && (uint64_t)batch[i] - 1 < r->good_count - events; i++)
            r->firsts[++taken] = (uint32_t)(events += (uint64_t)batch[i]);
        if (i < some || some == 0) {
            *count = taken;
            *refused = i < some ? (uint64_t)batch[i] : 0;
            return true;
        }
    }
}

static bool deliver_next(reader *r, cm_error *err)
{
    size_t count;
    uint64_t refused;
    if (!gather_cases(r, &count, &refused, err))
        return false;
    if (count == 0)
        return refused ? deliver_one_case(r, refused, err) : cm_event_store_fail_case(r->b.store, err);
    if (!deliver(r, count, 0, true, err))
        return false;
    r->next = (cm_lengths_place){r->next.index + count, r->next.offset + r->firsts[count]};
    return true;
}

/* The first case that opens at the event or later. */
static bool find_case(cm_event_store *store, uint64_t event, cm_lengths_place *found, cm_error *err)
{
    int64_t size;
    *found = (cm_lengths_place){0};
    if (event == 0)
        return true;
    if (!cm_lengths_find(&store->case_sizes, event - 1, found, err) ||
        !cm_lengths_read(&store->case_sizes, found->index, 1, &size, err))
        return false;
    *found = store->case_sizes.end;
    return true;
}

bool cm_event_store_scan(cm_event_store *store, const cm_store_scan *scan, cm_error *err)
{
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return false;
    r->b = (cm_store_block){.store = store, .scan = scan};
    if (cm_store_block_init(&r->b, err) && find_case(store, scan->begin, &r->next, err)) {
        r->good_count = CM_CLAMP(BLOCK_BYTES / r->b.event_bytes, 1, BLOCK_EVENTS);
        while (r->next.offset < scan->end && deliver_next(r, err)) {
        }
    }
    cm_store_block_free(&r->b);
    cm_buffer_free(&r->memory);
    free(r);
    return cm_ok(err);
}
