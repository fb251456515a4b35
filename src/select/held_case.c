/* In the spool, a stretch is its sizes, its events, its details and their payloads. */
#include "select/held_case.h"

typedef struct {
    size_t events, details, payload_bytes;
} sizes;

bool cm_held_case_add(cm_held_case *held, const cm_case *stretch, cm_error *err)
{
    sizes size = {stretch->count, stretch->details ? stretch->count : 0, 0};
    for (size_t i = 0; i < size.details; i++)
        size.payload_bytes += stretch->details[i].payload.length;
    bool added = cm_spool_append(&held->spool, &size, sizeof size, err) &&
                 cm_spool_append(&held->spool, stretch->events, size.events * sizeof(cm_event), err) &&
                 cm_spool_append(&held->spool, stretch->details, size.details * sizeof(cm_detail), err);
    for (size_t i = 0; added && i < size.details; i++)
        added = cm_spool_append(&held->spool, stretch->details[i].payload.bytes,
                                stretch->details[i].payload.length, err);
    held->stretches++;
    return added;
}

/* Copies, since bytes in a spool are not aligned. */
static void *take_items(cm_spool_reader *reader, size_t size, cm_buffer *items, cm_error *err)
{
    return size && cm_buffer_reserve(items, size, err) && cm_spool_next(reader, items->bytes, size, err)
               ? items->bytes
               : NULL;
}

static bool take_stretch(cm_held_case *held, cm_spool_reader *reader, cm_case *stretch, cm_error *err)
{
    sizes size;
    if (!cm_spool_next(reader, &size, sizeof size, err))
        return false;
    stretch->count = size.events;
    stretch->events = take_items(reader, size.events * sizeof(cm_event), &held->events, err);
    cm_detail *details = take_items(reader, size.details * sizeof(cm_detail), &held->details, err);
    const char *payload = size.payload_bytes ? cm_spool_take(reader, size.payload_bytes, err) : "";
    for (size_t i = 0; details && payload && i < size.details; payload += details[i++].payload.length)
        details[i].payload.bytes = payload;
    stretch->details = details;
    return cm_ok(err);
}

bool cm_held_case_deliver(cm_held_case *held, cm_text id, cm_case_sink sink, cm_error *err)
{
    cm_spool_reader reader = {.spool = &held->spool};
    for (size_t i = 0; i < held->stretches && cm_ok(err); i++) {
        cm_case stretch = {.id = id, .opens = i == 0, .closes = i + 1 == held->stretches};
        if (take_stretch(held, &reader, &stretch, err))
            sink.take(sink.context, &stretch, err);
    }
    cm_spool_reader_free(&reader);
    return cm_ok(err);
}

void cm_held_case_clear(cm_held_case *held)
{
    cm_spool_clear(&held->spool);
    held->stretches = 0;
}

void cm_held_case_free(cm_held_case *held)
{
    cm_spool_free(&held->spool);
    cm_buffer_free(&held->events);
    cm_buffer_free(&held->details);
}
