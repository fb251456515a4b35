/* Turns whole traces into rows, one for each event. */
#include <stdlib.h>

#include "formats/xes/reader.h"

static cm_text text_of(const cm_xes_pending *pending, const cm_xes_value *value)
{
    return (cm_text){pending->text.bytes + value->begin, value->length};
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
        pending->trace_cells[value->key] = shown ? text_of(pending, value) : (cm_text){0};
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
        rows->columns[reader->column_of_event_key[value->key]][row] = text_of(pending, value);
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

bool cm_xes_deliver(cm_xes_reader *reader, cm_error *err)
{
    cm_xes_pending *pending = &reader->pending;
    bool ok = true, ascii = cm_text_is_ascii(cm_buffer_text(&pending->text));
    reader->rows->count = 0;
    for (size_t trace = 0, event = 0; ok && trace < pending->whole_traces; trace++) {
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
    pending->text.length = pending->whole_traces = 0;
    for (cm_xes_scope scope = 0; scope < CM_XES_SCOPES; scope++)
        pending->values[scope].count = pending->elements[scope].count = 0;
    return ok;
}

void cm_xes_pending_free(cm_xes_pending *pending)
{
    cm_buffer_free(&pending->text);
    for (cm_xes_scope scope = 0; scope < CM_XES_SCOPES; scope++) {
        free(pending->values[scope].items);
        free(pending->elements[scope].items);
    }
    free(pending->trace_cells);
}
