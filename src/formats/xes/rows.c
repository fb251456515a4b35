/* Turns whole traces into rows, one for each event. */
#include <stdlib.h>

#include "formats/xes/reader.h"

static cm_text text_of(const cm_xes_pending *pending, cm_xes_scope scope, const cm_xes_value *value)
{
    return (cm_text){pending->text[scope].bytes + value->begin, value->length};
}

static size_t first_value(const cm_xes_elements *elements, size_t index)
{
    return index ? elements->items[index - 1].values_end : 0;
}

static void show_trace_values(cm_xes_pending *pending, size_t trace, bool shown)
{
    const cm_xes_elements *traces = &pending->elements[CM_XES_OF_TRACE];
    for (size_t i = first_value(traces, trace); i < traces->items[trace].values_end; i++) {
        const cm_xes_value *value = &pending->values[CM_XES_OF_TRACE].items[i];
        pending->trace_cells[value->key] = shown ? text_of(pending, CM_XES_OF_TRACE, value) : (cm_text){0};
    }
}

static void add_row(cm_xes_reader *reader, uint64_t trace_offset, size_t event)
{
    const cm_xes_pending *pending = &reader->pending;
    const cm_xes_elements *events = &pending->elements[CM_XES_OF_EVENT];
    cm_rows *rows = reader->rows;
    size_t row = rows->count++;
    rows->offsets[row] = events->items[event].offset;
    rows->lines[row] = events->items[event].line;
    rows->traces[row] = trace_offset;

    const cm_text empty = cm_empty_cell();
    for (size_t i = 0; i < rows->used_count && rows->used[i] < reader->source.header.count; i++) {
        uint32_t key = reader->origins[rows->used[i]].key[CM_XES_OF_TRACE];
        rows->columns[rows->used[i]][row] =
            key != CM_NO_ID && pending->trace_cells[key].bytes ? pending->trace_cells[key] : empty;
    }
    for (size_t i = first_value(events, event); i < events->items[event].values_end; i++) {
        const cm_xes_value *value = &pending->values[CM_XES_OF_EVENT].items[i];
        rows->columns[reader->column_of_event_key[value->key]][row] =
            text_of(pending, CM_XES_OF_EVENT, value);
    }
}

static bool pass_batch(cm_xes_reader *reader, bool ascii, cm_error *err)
{
    cm_rows *rows = reader->rows;
    rows->ascii = ascii;
    rows->all_whole = rows->traced = true;
    bool taken = rows->count == 0 || reader->sink.take(reader->sink.context, rows, err);
    rows->count = 0;
    return taken;
}

static void forget(cm_xes_pending *pending, cm_xes_scope scope)
{
    pending->text[scope].length = pending->values[scope].count = pending->elements[scope].count = 0;
}

static bool deliver_events(cm_xes_reader *reader, size_t traces, cm_error *err)
{
    cm_xes_pending *pending = &reader->pending;
    bool ok = true, ascii = cm_text_is_ascii(cm_buffer_text(&pending->text[CM_XES_OF_EVENT])) &&
                            cm_text_is_ascii(cm_buffer_text(&pending->text[CM_XES_OF_TRACE]));
    reader->rows->count = 0;
    for (size_t trace = pending->delivered_traces, event = 0; ok && trace < traces; trace++) {
        const cm_xes_element *whole = &pending->elements[CM_XES_OF_TRACE].items[trace];
        reader->empty_traces += event == whole->events_end;
        show_trace_values(pending, trace, true);
        for (; ok && event < whole->events_end; event++) {
            add_row(reader, whole->offset, event);
            ok = reader->rows->count < CM_BATCH_ROWS || pass_batch(reader, ascii, err);
        }
        show_trace_values(pending, trace, false);
    }
    ok = ok && pass_batch(reader, ascii, err);
    pending->delivered_traces = pending->whole_traces;
    forget(pending, CM_XES_OF_EVENT);
    return ok;
}

bool cm_xes_deliver(cm_xes_reader *reader, cm_error *err)
{
    cm_xes_pending *pending = &reader->pending;
    bool ok = deliver_events(reader, pending->whole_traces, err);
    forget(pending, CM_XES_OF_TRACE);
    pending->whole_traces = pending->delivered_traces = 0;
    pending->looked_ahead = false;
    return ok;
}

void cm_xes_end_element(cm_xes_pending *pending, cm_xes_scope scope)
{
    cm_xes_element *element = &pending->elements[scope].items[pending->elements[scope].count - 1];
    element->values_end = pending->values[scope].count;
    element->events_end = pending->elements[CM_XES_OF_EVENT].count;
}

bool cm_xes_deliver_part(cm_xes_reader *reader, cm_error *err)
{
    cm_xes_pending *pending = &reader->pending;
    if (!pending->looked_ahead && !cm_xes_look_ahead(reader, err))
        return false;

    cm_xes_end_element(pending, CM_XES_OF_TRACE);
    return deliver_events(reader, pending->whole_traces + 1, err);
}

void cm_xes_pending_free(cm_xes_pending *pending)
{
    for (cm_xes_scope scope = 0; scope < CM_XES_SCOPES; scope++) {
        cm_buffer_free(&pending->text[scope]);
        free(pending->values[scope].items);
        free(pending->elements[scope].items);
    }
    free(pending->trace_cells);
}
