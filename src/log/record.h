/* An event on its way to its case: what lanes, buckets and checkpoints hold.
 *
 *   head            8 bytes   see below
 *   start           8
 *   end             8         only if it differs from the start
 *   id length       4         only if the head has no room for it
 *   detail length   4         only if there is a detail (see log/detail.h)
 *   case id                   empty if it is that of the record before, which is how a run of rows is
 * combined detail
 *
 * From its lowest bit, the head has the id's length (8 bits), whether there is an end and a detail (1 each),
 * and the ids of the transition (10), the activity (20) and the resource (24). */
#pragma once

#include "base/buffer.h"
#include "base/padded.h"
#include "log/event.h"

typedef enum { CM_TRANSITIONS, CM_ACTIVITIES, CM_RESOURCES, CM_NAME_KINDS } cm_name_kind;

enum { CM_RECORD_LONG_ID = 255, CM_RECORD_HAS_END = 1 << 8, CM_RECORD_HAS_DETAIL = 1 << 9 };

/* The bytes before the id are at most this many, and a record is at least CM_RECORD_LEAST. */
#define CM_RECORD_FRONT 32
#define CM_RECORD_LEAST 16

static inline unsigned cm_name_shift(cm_name_kind kind)
{
    return kind == CM_TRANSITIONS ? 10 : kind == CM_ACTIVITIES ? 20 : 40;
}

/* The largest id. */
static inline uint32_t cm_name_limit(cm_name_kind kind)
{
    return (UINT32_C(1) << (kind == CM_TRANSITIONS ? 10 : kind == CM_ACTIVITIES ? 20 : 24)) - 1;
}

/* The part of a head that holds these ids. */
static inline uint64_t cm_record_names(uint32_t transition, uint32_t activity, uint32_t resource)
{
    return (uint64_t)transition << cm_name_shift(CM_TRANSITIONS) |
           (uint64_t)activity << cm_name_shift(CM_ACTIVITIES) |
           (uint64_t)resource << cm_name_shift(CM_RESOURCES);
}

static inline uint32_t cm_record_name(uint64_t head, cm_name_kind kind)
{
    return (uint32_t)(head >> cm_name_shift(kind)) & cm_name_limit(kind);
}

/* A view. */
typedef struct {
    uint64_t head; /* only its names count when the record is written */
    cm_time start, end;
    cm_text id, detail;
} cm_record;

/* Returns the record's size. If padded bytes end inside the record, that size reaches past them. */
static inline size_t cm_record_read(const char *bytes, cm_record *record)
{
    uint64_t head = cm_load64(bytes);
    size_t front = CM_RECORD_LEAST + (head & CM_RECORD_HAS_END) / (CM_RECORD_HAS_END / 8);
    size_t id_length = head & CM_RECORD_LONG_ID, detail_length = 0;
    record->head = head;
    record->start = (cm_time)cm_load64(bytes + 8);
    record->end = (cm_time)cm_load64(bytes + front - 8);
    if (CM_UNLIKELY(id_length == CM_RECORD_LONG_ID)) {
        id_length = cm_load32(bytes + front);
        front += 4;
    }
    if (CM_UNLIKELY(head & CM_RECORD_HAS_DETAIL)) {
        detail_length = cm_load32(bytes + front);
        front += 4;
    }
    record->id = (cm_text){bytes + front, id_length};
    record->detail = (cm_text){bytes + front + id_length, detail_length};
    return front + id_length + detail_length;
}

/* The id must be padded. */
static inline bool cm_record_append(cm_buffer *lane, cm_record record, cm_error *err)
{
    if (!cm_buffer_reserve(lane, CM_RECORD_FRONT + record.id.length + record.detail.length, err))
        return false;
    char *bytes = lane->bytes + lane->length, *at = bytes + CM_RECORD_LEAST;
    uint64_t has_end = record.end != record.start;
    uint64_t head = record.head >> cm_name_shift(CM_TRANSITIONS) << cm_name_shift(CM_TRANSITIONS);
    cm_store64(bytes + 8, (uint64_t)record.start);
    cm_store64(at, (uint64_t)record.end);
    at += 8 * has_end;
    if (CM_UNLIKELY(record.id.length >= CM_RECORD_LONG_ID)) {
        cm_store32(at, (uint32_t)record.id.length);
        at += 4;
    }
    if (record.detail.length) {
        head |= CM_RECORD_HAS_DETAIL;
        cm_store32(at, (uint32_t)record.detail.length);
        at += 4;
    }
    cm_store64(bytes, head | has_end * CM_RECORD_HAS_END | CM_MIN(record.id.length, CM_RECORD_LONG_ID));
    at = cm_padded_copy(at, record.id);
    if (record.detail.length)
        memcpy(at, record.detail.bytes, record.detail.length);
    lane->length += (size_t)(at - bytes) + record.detail.length;
    return true;
}
