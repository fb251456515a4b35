/* A run is some events of one case, in its order, as the value of a pair that is sorted. Most cases are one
 * run, which costs far less than sorting their events one by one.
 *
 * An event has only the cells that differ from those of the event before it in the run, since most columns
 * describe the case. These changes are packed cells, and CM_CODE_EMPTY stands where one has become empty. */
#pragma once

#include "base/padded.h"
#include "base/varint.h"
#include "log/block.h"

/* Replaces `changes` by what turns the one list of padded cells into the other. */
bool cm_find_changes(const cm_schema *schema, cm_text before, cm_text after, cm_buffer *changes,
                     cm_error *err);

/* A run's first byte. */
enum { CM_RUN_CLOSES = 1, CM_RUN_HAS_ENDS = 2 };

/* Replaces `run` by one without events. `place` is that of its first in the case, from 1. */
static inline bool cm_event_run_begin(cm_buffer *run, const cm_block *block, size_t index, uint64_t place,
                                      cm_error *err)
{
    const cm_text id = cm_block_id(block, index);
    run->length = 0;
    if (!cm_buffer_reserve(run, 1 + 2 * CM_VARINT_SIZE + id.length + CM_SHORT_TEXT, err))
        return false;
    run->bytes[0] = block->parts & CM_HAS_ENDS ? CM_RUN_HAS_ENDS : 0;
    run->length =
        (size_t)(cm_padded_copy(cm_varint_put(cm_varint_put(run->bytes + 1, place), id.length), id) -
                 run->bytes);
    return true;
}

/* The changes are padded. */
static inline bool cm_event_run_add(cm_buffer *run, const cm_block *block, size_t event, cm_text changes,
                                    cm_error *err)
{
    if (!cm_buffer_reserve(run, sizeof(cm_event) + CM_VARINT_SIZE + changes.length + CM_SHORT_TEXT, err))
        return false;
    char *at = run->bytes + run->length;
    cm_store64(at, (uint64_t)block->resources[event] << 32 | block->activities[event]);
    cm_store64(at += sizeof(uint64_t), (uint64_t)block->starts[event]);
    cm_store64(at += block->parts & CM_HAS_ENDS ? sizeof(cm_time) : 0, (uint64_t)block->ends[event]);
    run->length =
        (size_t)(cm_padded_copy(cm_varint_put(at + sizeof(cm_time), changes.length), changes) - run->bytes);
    return true;
}

/* Says that the case ends with the run. */
static inline void cm_event_run_close(cm_buffer *run)
{
    run->bytes[0] |= CM_RUN_CLOSES;
}

/* A view of a run that is being read. Zeroed has no events left. */
typedef struct {
    cm_text id;
    uint64_t place; /* of the next event */
    unsigned flags;
    const char *at, *end;
} cm_event_run;

static inline cm_event_run cm_event_run_open(cm_text bytes)
{
    cm_event_run run = {
        .flags = (uint8_t)bytes.bytes[0], .at = bytes.bytes + 1, .end = bytes.bytes + bytes.length};
    run.place = cm_varint_take(&run.at);
    run.id = cm_counted_take(&run.at);
    return run;
}

static inline bool cm_event_run_has_more(const cm_event_run *run)
{
    return run->at != run->end;
}

/* Whether the event that was taken last ends its case. */
static inline bool cm_event_run_has_closed(const cm_event_run *run)
{
    return !cm_event_run_has_more(run) && run->flags & CM_RUN_CLOSES;
}

static inline cm_event cm_event_run_take(cm_event_run *run, cm_text *changes)
{
    const char *at = run->at;
    cm_event event = {.activity = cm_load32(at), .resource = cm_load32(at + sizeof(uint32_t))};
    event.start = (cm_time)cm_load64(at += sizeof(uint64_t));
    event.end = (cm_time)cm_load64(at += run->flags & CM_RUN_HAS_ENDS ? sizeof(cm_time) : 0);
    at += sizeof(cm_time);
    *changes = cm_counted_take(&at);
    run->at = at;
    run->place++;
    return event;
}
