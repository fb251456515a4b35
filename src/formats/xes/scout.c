/* A long trace is delivered in parts, and may be shared out among slices. Each part needs the trace's
 * attributes, which can stand anywhere in it, so a second reader runs ahead for them. With a stream of its
 * own it only moves forward, and reads the file once at most, also a compressed one. */
#include <stdlib.h>

#include "base/varint.h"
#include "formats/xes/reader.h"

typedef struct cm_xes_scout {
    cm_xes_reader *reader;
    uint64_t begin, end; /* of the trace that it has read last; `end` is where the next begins */
    cm_buffer attributes;
} scout;

void cm_xes_scout_free(scout *ahead)
{
    if (!ahead)
        return;
    cm_source_close((cm_source *)ahead->reader);
    cm_buffer_free(&ahead->attributes);
    free(ahead);
}

static scout *scout_of(cm_xes_reader *reader, cm_error *err)
{
    if (reader->scout)
        return reader->scout;
    scout *ahead = cm_allocate(1, sizeof *ahead, err);
    if (!ahead || !(ahead->reader = cm_xes_twin(reader, err))) {
        free(ahead);
        return NULL;
    }
    ahead->reader->trace_attributes = &ahead->attributes;
    return reader->scout = ahead;
}

static bool read_trace(cm_xes_reader *reader, uint64_t begin, uint64_t line, cm_error *err)
{
    scout *ahead = reader->scout;
    ahead->attributes.length = ahead->begin = ahead->end = 0;
    cm_xes_move_to(ahead->reader, begin, line);
    if (!cm_xes_read_until(ahead->reader, begin + 1, err)) {
        reader->failed_at_line = ahead->reader->failed_at_line;
        reader->line = ahead->reader->line;
        return false;
    }
    ahead->begin = begin;
    ahead->end = ahead->reader->at_end ? UINT64_MAX : ahead->reader->offset;
    return true;
}

static bool take_attributes(cm_xes_reader *reader, cm_error *err)
{
    const cm_buffer *list = &reader->scout->attributes;
    for (const char *at = list->bytes; cm_ok(err) && (size_t)(at - list->bytes) < list->length;) {
        cm_xes_tag tag = {.kind = CM_XES_OTHER, .key = cm_counted_take(&at)};
        tag.value = cm_counted_take(&at);
        cm_xes_take_attribute(reader, CM_XES_OF_TRACE, &tag, err);
    }
    reader->pending.looked_ahead = true;
    return cm_ok(err);
}

bool cm_xes_look_ahead(cm_xes_reader *reader, cm_error *err)
{
    const cm_xes_element *trace =
        &reader->pending.elements[CM_XES_OF_TRACE].items[reader->pending.whole_traces];
    return scout_of(reader, err) && read_trace(reader, trace->offset, trace->line, err) &&
           take_attributes(reader, err);
}

/* Only reading from a known start tells a trace's tag from one in a comment. */
bool cm_xes_reopen_trace(cm_xes_reader *reader, cm_error *err)
{
    scout *ahead = scout_of(reader, err);
    if (!ahead)
        return false;
    if (ahead->end == 0 || ahead->begin > reader->offset)
        ahead->end = reader->first_trace;
    while (ahead->end <= reader->offset)
        if (!read_trace(reader, ahead->end, reader->line, err))
            return false;
    reader->open_names[reader->depth] = cm_text_of("trace");
    return cm_xes_enter(reader, &(cm_xes_tag){.kind = CM_XES_TRACE, .offset = ahead->begin}, err) &&
           take_attributes(reader, err);
}
