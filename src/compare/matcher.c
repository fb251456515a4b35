#include "compare/matcher.h"

#include <stdlib.h>

/* A longer case is put aside in parts, so that reading one back takes little memory. */
#define LONGEST_PART 4096

/* What the dictionary takes for an id, beside its bytes. */
#define BYTES_PER_ID 32

typedef struct cm_aside_head aside_head;

/* An indexed case's events. It has none once it is matched. */
typedef struct {
    size_t first, count;
} span;

static bool put_aside(cm_matcher *matcher, const cm_block *block, size_t index, cm_error *err)
{
    const cm_text id = cm_block_id(block, index);
    for (size_t at = block->firsts[index], end = block->firsts[index + 1]; at < end; at += LONGEST_PART) {
        const aside_head head = {block->bucket, (uint32_t)id.length,
                                 (uint32_t)CM_MIN(end - at, LONGEST_PART)};
        matcher->given.length = 0;
        if (!cm_block_append_events(block, at, head.count, &matcher->given, err) ||
            !cm_spool_append(&matcher->aside, &head, sizeof head, err) ||
            !cm_spool_append(&matcher->aside, id.bytes, id.length, err) ||
            !cm_spool_append(&matcher->aside, matcher->given.bytes, matcher->given.length, err))
            return false;
    }
    return true;
}

bool cm_matcher_take_old(void *matcher, const cm_block *block, cm_error *err)
{
    for (size_t c = 0; c < block->case_count; c++)
        if (!put_aside(matcher, block, c, err))
            return false;
    return true;
}

/* Gives the last events in a buffer the joint numbering, and returns them. */
static cm_event *renumber(const cm_matcher *matcher, cm_diff_side side, const cm_buffer *buffer, size_t count)
{
    cm_event *events = (cm_event *)(void *)(buffer->bytes + buffer->length) - count;
    const uint32_t *activities = matcher->activities->ids[side], *resources = matcher->resources->ids[side];
    for (size_t i = 0; i < count; i++) {
        events[i].activity = activities[events[i].activity];
        events[i].resource = resources[events[i].resource];
    }
    return events;
}

static bool enter_all(cm_matcher *matcher, cm_text id, const cm_event *events, size_t count, cm_fate fate,
                      cm_error *err)
{
    for (size_t i = 0; i < count; i++)
        if (!cm_ledger_enter(matcher->ledger, id, events[i], fate, err))
            return false;
    return true;
}

static span *span_of(const cm_matcher *matcher, size_t index)
{
    return (span *)(void *)matcher->spans.bytes + index;
}

static cm_event *events_of(const cm_matcher *matcher, span old)
{
    return (cm_event *)(void *)matcher->events.bytes + old.first;
}

static bool empty_index(cm_matcher *matcher, cm_error *err)
{
    for (size_t i = 0; i < matcher->ids.count && cm_ok(err); i++)
        enter_all(matcher, cm_dictionary_text(&matcher->ids, i), events_of(matcher, *span_of(matcher, i)),
                  span_of(matcher, i)->count, CM_REMOVED, err);
    cm_dictionary_clear(&matcher->ids);
    matcher->spans.length = matcher->events.length = 0;
    return cm_ok(err);
}

static bool has_room(const cm_matcher *matcher)
{
    const cm_dictionary *ids = &matcher->ids;
    return matcher->events.length + matcher->spans.length + ids->bytes.length + ids->count * BYTES_PER_ID <
           matcher->memory / 2;
}

/* The newest events belong to `id`. False, with no error, if it was indexed before and they are no sequel. */
static bool index_part(cm_matcher *matcher, cm_text id, size_t count, cm_error *err)
{
    span part = {matcher->events.length / sizeof(cm_event) - count, count};
    size_t known = matcher->ids.count, index = cm_dictionary_add(&matcher->ids, id, err);
    if (index == known)
        return cm_buffer_append(&matcher->spans, &part, sizeof part, err);
    if (index + 1 != known)
        return false;
    span_of(matcher, index)->count += count;
    return true;
}

static bool take_back_part(cm_matcher *matcher, bool wanted, cm_error *err)
{
    aside_head head = matcher->ahead;
    cm_text id = {cm_spool_take(&matcher->reader, head.id_length + head.count * sizeof(cm_event), err),
                  head.id_length};
    if (!id.bytes ||
        !cm_buffer_append(&matcher->events, id.bytes + id.length, head.count * sizeof(cm_event), err))
        return false;
    const cm_event *events = renumber(matcher, CM_OLD, &matcher->events, head.count);
    if (wanted && has_room(matcher) && index_part(matcher, id, head.count, err))
        return true;
    matcher->events.length -= head.count * sizeof(cm_event);
    return cm_ok(err) && enter_all(matcher, id, events, head.count, CM_REMOVED, err);
}

/* Indexes this bucket. The new log has nothing in those on the way. */
static bool move_to(cm_matcher *matcher, uint32_t bucket, cm_error *err)
{
    aside_head *ahead = &matcher->ahead;
    matcher->reader.spool = &matcher->aside;
    matcher->next_bucket = bucket + 1;
    empty_index(matcher, err);
    while (cm_ok(err) && (ahead->count || cm_spool_next(&matcher->reader, ahead, sizeof *ahead, err)) &&
           ahead->bucket <= bucket) {
        take_back_part(matcher, ahead->bucket == bucket, err);
        ahead->count = 0;
    }
    return cm_ok(err);
}

static int compare_events(const void *left, const void *right)
{
    const cm_event *a = left, *b = right;
    return a->start != b->start         ? CM_COMPARE(a->start, b->start)
           : a->end != b->end           ? CM_COMPARE(a->end, b->end)
           : a->activity != b->activity ? CM_COMPARE(a->activity, b->activity)
                                        : CM_COMPARE(a->resource, b->resource);
}

/* A case is in this order already, unless times are tied. */
static void sort_events(cm_event *events, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (compare_events(&events[i - 1], &events[i]) > 0) {
            qsort(events, count, sizeof *events, compare_events);
            return;
        }
}

static bool book_common(cm_matcher *matcher, cm_text id, const cm_event *events, size_t count, cm_error *err)
{
    if (matcher->lists_common)
        return enter_all(matcher, id, events, count, CM_COMMON, err);
    matcher->common += count;
    return true;
}

static bool match(cm_matcher *matcher, cm_text id, cm_event *old, size_t old_count, cm_event *new,
                  size_t new_count, cm_error *err)
{
    if (old_count == new_count && memcmp(old, new, old_count * sizeof *old) == 0)
        return book_common(matcher, id, old, old_count, err);
    sort_events(old, old_count);
    sort_events(new, new_count);
    size_t i = 0, j = 0;
    for (bool fine = true; fine && i < old_count && j < new_count;) {
        int order = compare_events(&old[i], &new[j]);
        fine = order < 0   ? cm_ledger_enter(matcher->ledger, id, old[i], CM_REMOVED, err)
               : order > 0 ? cm_ledger_enter(matcher->ledger, id, new[j], CM_ADDED, err)
                           : book_common(matcher, id, &old[i], 1, err);
        i += order <= 0;
        j += order >= 0;
    }
    return cm_ok(err) && enter_all(matcher, id, old + i, old_count - i, CM_REMOVED, err) &&
           enter_all(matcher, id, new + j, new_count - j, CM_ADDED, err);
}

static bool find_partner(cm_matcher *matcher, cm_text id, cm_event *events, size_t count, cm_error *err)
{
    const uint32_t index = cm_dictionary_find(&matcher->ids, id);
    if (index == CM_NO_ID)
        return enter_all(matcher, id, events, count, CM_ADDED, err);
    const span old = *span_of(matcher, index);
    span_of(matcher, index)->count = 0;
    return match(matcher, id, events_of(matcher, old), old.count, events, count, err);
}

bool cm_matcher_take_new(void *context, const cm_block *block, cm_error *err)
{
    cm_matcher *matcher = context;
    matcher->given.length = 0;
    if ((block->bucket >= matcher->next_bucket && !move_to(matcher, block->bucket, err)) ||
        !cm_block_append_events(block, 0, block->count, &matcher->given, err))
        return false;
    cm_event *events = renumber(matcher, CM_NEW, &matcher->given, block->count);
    for (size_t c = 0; c < block->case_count; c++)
        if (!find_partner(matcher, cm_block_id(block, c), events + block->firsts[c],
                          block->firsts[c + 1] - block->firsts[c], err))
            return false;
    return true;
}

bool cm_matcher_finish(cm_matcher *matcher, cm_error *err)
{
    return move_to(matcher, UINT32_MAX, err);
}

void cm_matcher_free(cm_matcher *matcher)
{
    cm_spool_reader_free(&matcher->reader);
    cm_spool_free(&matcher->aside);
    cm_dictionary_free(&matcher->ids);
    cm_buffer_free(&matcher->spans);
    cm_buffer_free(&matcher->events);
    cm_buffer_free(&matcher->given);
}
