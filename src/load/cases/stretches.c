#include "load/cases/stretches.h"

#include <stdlib.h>

#include "base/memory.h"
#include "log/trace_label.h"

static bool flush(cm_stretches *stretches, bool closes, cm_error *err)
{
    cm_case *stretch = &stretches->stretch;
    stretch->events = stretches->events;
    stretch->details = stretches->with_details ? stretches->details : NULL;
    stretch->closes = closes;
    bool taken = stretches->sink.take(stretches->sink.context, stretch, err);
    *stretch = (cm_case){.id = stretch->id, .opens = closes};
    stretches->payloads.length = 0;
    return taken;
}

/* A later trace of the same name. */
static bool open_namesake(cm_stretches *stretches, cm_text id, cm_position trace, cm_error *err)
{
    char room[CM_TRACE_LABEL_SIZE];
    stretches->id.length = 0;
    if (!cm_buffer_append(&stretches->id, id.bytes, id.length, err) ||
        !cm_buffer_print(&stretches->id, err, " %s", cm_trace_label(trace, room).bytes))
        return false;
    stretches->stretch.id = cm_buffer_text(&stretches->id);
    return true;
}

/* Copies a payload that the pile will overwrite. The copies must not move, so they grow only between
 * stretches. */
static bool keep_payload(cm_stretches *stretches, cm_text *payload, cm_error *err)
{
    cm_buffer *kept = &stretches->payloads;
    size_t count = stretches->stretch.count;
    bool full =
        count * sizeof(cm_entry) > stretches->memory / 2 || kept->capacity - kept->length <= payload->length;
    if (count && full && !flush(stretches, false, err))
        return false;
    if (stretches->stretch.count == 0 &&
        !cm_buffer_reserve(kept, CM_MAX(stretches->memory / 2, payload->length), err))
        return false;
    const char *copy = kept->bytes + kept->length;
    bool copied = cm_buffer_append(kept, payload->bytes, payload->length, err);
    payload->bytes = copy;
    return copied;
}

static bool add(cm_stretches *stretches, const cm_entry *entry, bool large, cm_error *err)
{
    cm_text payload = entry->detail.payload;
    if (large && !keep_payload(stretches, &payload, err))
        return false;
    size_t at = stretches->stretch.count++;
    if (!CM_RESERVE(stretches->events, stretches->event_capacity, at + 1, err))
        return false;
    stretches->events[at] = entry->event;
    if (!stretches->with_details)
        return true;
    if (!CM_RESERVE(stretches->details, stretches->detail_capacity, at + 1, err))
        return false;
    stretches->details[at] = entry->detail;
    stretches->details[at].instance = (cm_text){0};
    stretches->details[at].payload = payload;
    return true;
}

bool cm_stretches_deliver(cm_stretches *stretches, cm_text id, cm_pile *pile, cm_error *err)
{
    stretches->stretch = (cm_case){.id = id, .opens = true};
    cm_position trace = 0;
    for (const cm_entry *entry; (entry = cm_pile_next(pile, err)); trace = entry->detail.trace) {
        if (stretches->stretch.count && entry->detail.trace != trace &&
            !(flush(stretches, true, err) && open_namesake(stretches, id, entry->detail.trace, err)))
            return false;
        if (!add(stretches, entry, pile->sorter != NULL, err))
            return false;
    }
    return cm_ok(err) && (stretches->stretch.count == 0 || flush(stretches, true, err));
}

void cm_stretches_free(cm_stretches *stretches)
{
    free(stretches->events);
    free(stretches->details);
    cm_buffer_free(&stretches->id);
    cm_buffer_free(&stretches->payloads);
}
