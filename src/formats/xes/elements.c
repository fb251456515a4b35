/* What the elements of an XES file mean, whichever tokenizer found them. */
#include <stdlib.h>

#include "base/varint.h"
#include "formats/xes/reader.h"

/* Enough to fill several batches, and little enough to stay in cache. */
#define DELIVER_AT_ELEMENTS (8 * CM_BATCH_ROWS)
#define DELIVER_AT_BYTES (256 * CM_KIB)
/* A trace that takes more than this is read twice, and not held. */
#define LONG_TRACE_BYTES (2 * CM_MIB)

static uint64_t length_bit(cm_text key)
{
    return UINT64_C(1) << key.length % 64;
}

static void keep_key(cm_xes_reader *reader, cm_xes_scope scope, uint32_t key)
{
    if (key == CM_NO_ID)
        return;
    reader->kept[scope][key] = true;
    reader->kept_lengths[scope] |= length_bit(cm_dictionary_text(&reader->keys[scope], key));
}

bool cm_xes_begin_rows(cm_xes_reader *reader, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    reader->rows = rows;
    reader->sink = sink;
    reader->empty_traces = 0;
    for (cm_xes_scope scope = 0; scope < CM_XES_SCOPES; scope++) {
        free(reader->kept[scope]);
        reader->kept[scope] = cm_allocate(reader->keys[scope].count, sizeof(bool), err);
        reader->kept_lengths[scope] = 0;
        if (!reader->kept[scope])
            return false;
        for (size_t i = 0; i < rows->used_count && rows->used[i] < reader->source.header.count; i++)
            keep_key(reader, scope, reader->origins[rows->used[i]].key[scope]);
    }
    return true;
}

/* The header rests on the start of the file. What comes later must not prove it wrong unnoticed. */
static bool check_against_survey(cm_xes_reader *reader, uint32_t key, const cm_xes_tag *tag, cm_error *err)
{
    if (reader->origins[reader->column_of_event_key[key]].key[CM_XES_OF_TRACE] == CM_NO_ID)
        return true;
    return cm_xes_fail(reader, tag->line, err,
                       "%s is a key of both traces and events; write case: before it if you mean the traces'",
                       cm_show(tag->key).text);
}

static uint32_t kept_key(const cm_xes_reader *reader, cm_xes_scope scope, cm_text name)
{
    uint32_t key = reader->kept_lengths[scope] & length_bit(name)
                       ? cm_dictionary_find(&reader->keys[scope], name)
                       : CM_NO_ID;
    return key != CM_NO_ID && reader->kept[scope][key] ? key : CM_NO_ID;
}

/* That is how a data frame's missing value gets into XES, whatever the type of its column. */
static bool is_nan(const cm_xes_tag *tag)
{
    if (tag->kind != CM_XES_FLOAT)
        return false;
    cm_text value = cm_text_trim(tag->value);
    size_t sign = value.length && (value.bytes[0] == '-' || value.bytes[0] == '+');
    return cm_text_equal_folded(cm_text_after(value, sign), cm_text_of("nan"));
}

bool cm_xes_take_attribute(cm_xes_reader *reader, cm_xes_scope scope, const cm_xes_tag *tag, cm_error *err)
{
    if (scope == CM_XES_OF_TRACE && reader->pending.looked_ahead)
        return true;
    if (scope == CM_XES_OF_TRACE && reader->trace_attributes && !is_nan(tag))
        return cm_counted_append(reader->trace_attributes, tag->key, err) &&
               cm_counted_append(reader->trace_attributes, tag->value, err);
    if (CM_UNLIKELY(reader->survey))
        return cm_xes_survey_note(reader, scope, tag, err);
    if (reader->lacks_times && scope == CM_XES_OF_EVENT &&
        cm_text_equal(tag->key, cm_text_of("time:timestamp")))
        return cm_xes_fail(reader, tag->line, err,
                           "this event has a time, but the first ones have none; give --no-time to keep the "
                           "file's order, or --time time:timestamp --on-error skip to leave those out");
    uint32_t key = kept_key(reader, scope, tag->key);
    if (key == CM_NO_ID || is_nan(tag))
        return true;
    cm_buffer *text = &reader->pending.text[scope];
    cm_xes_values *values = &reader->pending.values[scope];
    if ((scope == CM_XES_OF_EVENT && !check_against_survey(reader, key, tag, err)) ||
        !CM_RESERVE(values->items, values->capacity, values->count + 1, err))
        return false;
    values->items[values->count++] = (cm_xes_value){key, text->length, tag->value.length};
    return cm_buffer_append(text, tag->value.bytes, tag->value.length, err);
}

bool cm_xes_take_text(cm_xes_reader *reader, uint64_t line, cm_error *err)
{
    const cm_xes_scope scope = reader->in_event ? CM_XES_OF_EVENT : CM_XES_OF_TRACE;
    const cm_xes_tag tag = {CM_XES_OTHER, cm_buffer_text(&reader->bare_key), cm_empty_cell(), reader->offset,
                            line};
    reader->bare_key.length = 0;
    if (reader->survey)
        return cm_xes_survey_note(reader, scope, &tag, err);
    return kept_key(reader, scope, tag.key) == CM_NO_ID ||
           cm_xes_fail(reader, line, err,
                       "the attribute %s has text between its tags, and value= is missing; XES writes it as "
                       "<string key=\"...\" value=\"...\"/>",
                       cm_show(tag.key).text);
}

static bool collects(const cm_xes_reader *reader)
{
    return !reader->survey && !reader->trace_attributes;
}

static size_t event_bytes(const cm_xes_pending *pending)
{
    return pending->text[CM_XES_OF_EVENT].length +
           pending->values[CM_XES_OF_EVENT].count * sizeof(cm_xes_value) +
           pending->elements[CM_XES_OF_EVENT].count * sizeof(cm_xes_element);
}

static bool begin_element(cm_xes_reader *reader, cm_xes_scope scope, const cm_xes_tag *tag, cm_error *err)
{
    if (!collects(reader))
        return true;
    if (scope == CM_XES_OF_EVENT && event_bytes(&reader->pending) > LONG_TRACE_BYTES &&
        !cm_xes_deliver_part(reader, err))
        return false;
    cm_xes_elements *elements = &reader->pending.elements[scope];
    if (!CM_RESERVE(elements->items, elements->capacity, elements->count + 1, err))
        return false;
    elements->items[elements->count++] = (cm_xes_element){.offset = tag->offset, .line = tag->line};
    return true;
}

bool cm_xes_enter(cm_xes_reader *reader, const cm_xes_tag *tag, cm_error *err)
{
    size_t depth = reader->depth++;
    reader->bare_key.length = 0;
    if (tag->kind == CM_XES_TRACE) {
        if (depth != 1)
            return cm_xes_fail(reader, tag->line, err,
                               "this trace is not directly inside <log>, as XES requires; look for a missing "
                               "end tag before it");
        reader->in_trace = true;
        return begin_element(reader, CM_XES_OF_TRACE, tag, err);
    }
    if (tag->kind == CM_XES_EVENT) {
        if (depth != 2 || !reader->in_trace)
            return cm_xes_fail(reader, tag->line, err,
                               "this event is not directly inside a <trace>, so it has no case; put it in "
                               "one, or export the log as CSV");
        reader->in_event = true;
        return begin_element(reader, CM_XES_OF_EVENT, tag, err);
    }
    if (depth >= CM_XES_MAX_DEPTH)
        return cm_xes_fail(reader, tag->line, err,
                           "elements are nested deeper than the limit of %d; look for missing end tags",
                           CM_XES_MAX_DEPTH);
    if (!reader->in_trace || depth != (reader->in_event ? 3 : 2))
        return true;
    if (tag->value.bytes)
        return cm_xes_take_attribute(reader, reader->in_event ? CM_XES_OF_EVENT : CM_XES_OF_TRACE, tag, err);
    return cm_buffer_append(&reader->bare_key, tag->key.bytes, tag->key.length, err);
}

bool cm_xes_leave(cm_xes_reader *reader, cm_error *err)
{
    size_t depth = --reader->depth;
    cm_xes_pending *pending = &reader->pending;
    reader->bare_key.length = 0;
    if (depth == 2 && reader->in_event) {
        reader->in_event = false;
        if (collects(reader))
            cm_xes_end_element(pending, CM_XES_OF_EVENT);
    } else if (depth == 1 && reader->in_trace) {
        reader->in_trace = false;
        if (!collects(reader))
            return true;
        cm_xes_end_element(pending, CM_XES_OF_TRACE);
        pending->whole_traces++;
        if (pending->whole_traces + pending->elements[CM_XES_OF_EVENT].count >= DELIVER_AT_ELEMENTS ||
            pending->text[CM_XES_OF_EVENT].length + pending->text[CM_XES_OF_TRACE].length >=
                DELIVER_AT_BYTES ||
            pending->looked_ahead)
            return cm_xes_deliver(reader, err);
    }
    return true;
}
