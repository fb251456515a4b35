/* An event on its way to its case: what lanes, buckets and checkpoints hold.
 *
 * - Head, 8 bytes. From its lowest bit: the record's size (12 bits), the id's length (8), and the ids of the
 *   activity (20) and the resource (24).
 * - Hash of the case id, 4 bytes, so that the id is hashed once.
 * - Start, 8 bytes.
 * - The fields of cm_record_layout that the log needs, the same in all its records.
 * - The size and the id's length, 4 bytes each, only if the head has no room for them and says 0.
 * - The case id. It is empty if it is that of the record before, which is how a run of rows is combined.
 * - The cells: see log/cells.h. */
#pragma once

#include <stddef.h>

#include "base/padded.h"
#include "log/event.h"

enum { CM_RECORD_HASH = 8, CM_RECORD_START = 12, CM_RECORD_LEAST = 20 };
enum { CM_RECORD_SIZE_MASK = 0xfff, CM_RECORD_ID_SHIFT = 12, CM_RECORD_ID_MASK = 0xff };
enum { CM_RECORD_ACTIVITY_SHIFT = 20, CM_RECORD_RESOURCE_SHIFT = 40 };

/* Where each field stands in a record, or 0 if the log has none. */
typedef struct {
    uint32_t end;       /* cm_time. In a log of instants this is CM_RECORD_START */
    uint32_t lifecycle; /* int32_t: twice the id of the transition, or see cm_record_pair */
    uint32_t order;     /* cm_sum: the --order number, mapped to an unsigned one in the same order */
    uint32_t position;  /* cm_position. Without it, records arrive in the order of the input */
    uint32_t trace;     /* cm_position of the XES trace that holds it, or 0 */
    uint32_t verdict;   /* uint64_t: the predicates that its row fails */
    uint32_t fixed;     /* the bytes up to the end of the fields */
} cm_record_layout;

/* Turns a layout whose members only say whether a field is wanted into one of places. */
static inline cm_record_layout cm_record_lay_out(cm_record_layout wanted)
{
    uint32_t *const places[] = {&wanted.end,      &wanted.lifecycle, &wanted.order,
                                &wanted.position, &wanted.trace,     &wanted.verdict};
    const uint32_t sizes[] = {sizeof(cm_time),     sizeof(uint32_t),    sizeof(cm_sum),
                              sizeof(cm_position), sizeof(cm_position), sizeof(uint64_t)};
    wanted.fixed = CM_RECORD_LEAST;
    for (size_t i = 0; i < CM_COUNT_OF(places); i++)
        if (*places[i]) {
            *places[i] = wanted.fixed;
            wanted.fixed += sizes[i];
        }
    wanted.end = wanted.end ? wanted.end : CM_RECORD_START;
    return wanted;
}

static inline uint64_t cm_record_names(uint32_t activity, uint32_t resource)
{
    return (uint64_t)activity << CM_RECORD_ACTIVITY_SHIFT | (uint64_t)resource << CM_RECORD_RESOURCE_SHIFT;
}

static inline uint32_t cm_record_activity(const char *record)
{
    return (uint32_t)(cm_load64(record) >> CM_RECORD_ACTIVITY_SHIFT) & CM_MOST_ACTIVITIES;
}

static inline uint32_t cm_record_resource(const char *record)
{
    return (uint32_t)(cm_load64(record) >> CM_RECORD_RESOURCE_SHIFT);
}

static inline void cm_record_rename(char *record, uint32_t activity, uint32_t resource)
{
    const uint64_t sizes = cm_load64(record) & ((UINT64_C(1) << CM_RECORD_ACTIVITY_SHIFT) - 1);
    cm_store64(record, sizes | cm_record_names(activity, resource));
}

static inline uint32_t cm_record_hash(const char *record)
{
    return cm_load32(record + CM_RECORD_HASH);
}

static inline cm_time cm_record_start(const char *record)
{
    return (cm_time)cm_load64(record + CM_RECORD_START);
}

static inline cm_time cm_record_end(const cm_record_layout *layout, const char *record)
{
    return (cm_time)cm_load64(record + layout->end);
}

static inline uint32_t cm_record_transition(const cm_record_layout *layout, const char *record)
{
    return layout->lifecycle ? cm_load32(record + layout->lifecycle) / 2 : 0;
}

static inline void cm_record_set_transition(const cm_record_layout *layout, char *record, uint32_t transition)
{
    cm_store32(record + layout->lifecycle, 2 * transition);
}

/* Makes a start's record stand for a pair, whose end and cells are those of a record less than 1 GiB away.
 * The transition gives way to twice that distance plus one, so its lowest bit tells the two apart. */
static inline void cm_record_pair(const cm_record_layout *layout, char *start, ptrdiff_t distance)
{
    cm_store32(start + layout->lifecycle, (uint32_t)(2 * distance + 1));
}

/* The record that has an event's end and cells: its own, unless it is a pair. */
static inline const char *cm_record_partner(const cm_record_layout *layout, const char *record)
{
    const int32_t field = layout->lifecycle ? (int32_t)cm_load32(record + layout->lifecycle) : 0;
    return record + (field & 1) * (field >> 1);
}

static inline cm_sum cm_record_order(const cm_record_layout *layout, const char *record)
{
    cm_sum order = 0;
    if (layout->order)
        memcpy(&order, record + layout->order, sizeof order);
    return order;
}

/* A field of 64 bits, or 0 if the log has none. */
static inline uint64_t cm_record_field(const char *record, uint32_t place)
{
    return place ? cm_load64(record + place) : 0;
}

static inline size_t cm_record_size(const cm_record_layout *layout, const char *record)
{
    const size_t size = cm_load32(record) & CM_RECORD_SIZE_MASK;
    return CM_LIKELY(size) ? size : cm_load32(record + layout->fixed);
}

/* The record that some bytes start with, or none if they end before it does. */
static inline cm_text cm_record_at_front(const cm_record_layout *layout, cm_text bytes)
{
    const bool shows_size = bytes.length >= layout->fixed + 8 ||
                            (bytes.length >= layout->fixed && cm_load32(bytes.bytes) & CM_RECORD_SIZE_MASK);
    const size_t size = shows_size ? cm_record_size(layout, bytes.bytes) : SIZE_MAX;
    return (cm_text){bytes.bytes, size <= bytes.length ? size : 0};
}

static inline cm_text cm_record_id(const cm_record_layout *layout, const char *record)
{
    const uint32_t head = cm_load32(record);
    if (CM_LIKELY(head & CM_RECORD_SIZE_MASK))
        return (cm_text){record + layout->fixed, head >> CM_RECORD_ID_SHIFT & CM_RECORD_ID_MASK};
    return (cm_text){record + layout->fixed + 8, cm_load32(record + layout->fixed + 4)};
}

static inline cm_text cm_record_cells(const cm_record_layout *layout, const char *record)
{
    const cm_text id = cm_record_id(layout, record);
    const char *cells = id.bytes + id.length;
    return (cm_text){cells, (size_t)(record + cm_record_size(layout, record) - cells)};
}

/* The room that writing a record takes, with what copying a padded id may write beyond it. */
static inline size_t cm_record_room(const cm_record_layout *layout, size_t id_length, size_t cell_bytes)
{
    return layout->fixed + 8 + id_length + cell_bytes + CM_SHORT_TEXT;
}

/* Writes the head, the sizes and the padded id. Returns the place of the cells, with which the record ends.
 */
static inline char *cm_record_begin(const cm_record_layout *layout, char *record, uint64_t names, cm_text id,
                                    size_t cell_bytes)
{
    const size_t size = layout->fixed + id.length + cell_bytes;
    if (CM_LIKELY(size <= CM_RECORD_SIZE_MASK && id.length <= CM_RECORD_ID_MASK)) {
        cm_store64(record, names | id.length << CM_RECORD_ID_SHIFT | size);
        return cm_padded_copy(record + layout->fixed, id);
    }
    cm_store64(record, names);
    cm_store64(record + layout->fixed, (uint64_t)id.length << 32 | (size + 8));
    return cm_padded_copy(record + layout->fixed + 8, id);
}

/* Writes a record that has the names and fields of another, with this padded id and these cells. Returns its
 * size. */
static inline size_t cm_record_copy(const cm_record_layout *layout, char *to, const char *record, cm_text id,
                                    cm_text cells)
{
    memcpy(to, record, layout->fixed);
    char *at =
        cm_record_begin(layout, to, cm_record_names(cm_record_activity(record), cm_record_resource(record)),
                        id, cells.length);
    if (cells.length)
        memcpy(at, cells.bytes, cells.length);
    return (size_t)(at - to) + cells.length;
}
