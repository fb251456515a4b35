/* XES as a source, whose unit is the trace, or in a long trace the event. */
#include <expat.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/columns/layout.h"
#include "formats/xes/reader.h"

#define READ_AHEAD (128 * CM_KIB)
#define EVENT_TAG "<event"

bool cm_xes_load(cm_xes_reader *reader, uint64_t begin, uint64_t end, cm_error *err)
{
    cm_buffer *window = &reader->window;
    uint64_t held_end = reader->window_offset + window->length;
    bool holds_begin = begin >= reader->window_offset && begin <= held_end;
    if (holds_begin && (end <= held_end || reader->window_is_last))
        return true;
    size_t kept = holds_begin ? held_end - begin : 0;
    if (kept)
        memmove(window->bytes, window->bytes + window->length - kept, kept);
    window->length = kept;
    reader->window_offset = begin;
    reader->window_is_last = false;
    size_t size = CM_MAX(end - begin - kept, READ_AHEAD), got;
    if (!cm_buffer_reserve(window, size, err) ||
        !cm_stream_read(reader->stream, begin + kept, window->bytes + kept, size, &got, err))
        return false;
    window->length += got;
    memset(window->bytes + window->length, 0, CM_PADDING);
    reader->window_is_last = got < size;
    return true;
}

void cm_xes_move_to(cm_xes_reader *reader, uint64_t offset, uint64_t line)
{
    reader->offset = offset;
    reader->line = line;
    reader->depth = 1;
    reader->bare_key.length = 0;
    reader->in_trace = reader->in_event = reader->at_end = reader->failed_at_line = false;
}

/* A slice that begins at an event knows that by its tag, and reopens a "trace", so neither may have a prefix.
 */
bool cm_xes_stops_at(cm_xes_reader *reader, const cm_xes_tag *tag, uint64_t limit)
{
    if (tag->kind == CM_XES_TRACE && reader->depth == 1 && tag->offset >= limit) {
        cm_xes_move_to(reader, tag->offset, tag->line);
        return true;
    }
    if (tag->kind != CM_XES_EVENT || reader->depth != 2 || !reader->pending.looked_ahead ||
        tag->offset < reader->slice_limit ||
        !cm_text_equal(cm_buffer_text(&reader->trace_tag), cm_text_of("<trace")))
        return false;
    reader->offset = tag->offset;
    reader->line = tag->line;
    return true;
}

bool cm_xes_read_until(cm_xes_reader *reader, uint64_t limit, cm_error *err)
{
    if (reader->options->parser == CM_PARSER_LIBCSV)
        return cm_xes_expat_read(reader, limit, err);
    for (bool reached = false; !reached && !reader->at_end; reached |= reader->offset >= limit)
        if (!cm_xes_simple_read(reader, limit, &reached, err) ||
            (!reached && !cm_xes_expat_read(reader, CM_MIN(limit, reader->offset + 1), err)))
            return false;
    return true;
}

static const char *find_trace_tag(cm_text text, cm_text tag)
{
    const char *end = text.bytes + text.length;
    for (const char *at = text.bytes; (at = memmem(at, (size_t)(end - at), tag.bytes, tag.length)); at++)
        if (at[tag.length] && strchr("> \t\r\n/", at[tag.length]))
            return at;
    return NULL;
}

/* Moves `begin` to the next thing that looks like a trace. Far past the limit, any guess is as good. */
static bool guess_start(cm_xes_reader *reader, cm_slice *slice, cm_error *err)
{
    cm_text tag = cm_buffer_text(&reader->trace_tag);
    for (; slice->begin < slice->limit || slice->begin - slice->limit < READ_AHEAD;
         slice->begin += READ_AHEAD / 2) {
        size_t reach = READ_AHEAD / 2 + tag.length;
        if (!cm_xes_load(reader, slice->begin, slice->begin + reach + 1, err))
            return false;
        size_t at = slice->begin - reader->window_offset;
        cm_text text = {reader->window.bytes + at, CM_MIN(reach, reader->window.length - at)};
        const char *found = find_trace_tag(text, tag);
        if (found || text.length < reach) {
            slice->begin += found ? (size_t)(found - text.bytes) : text.length;
            break;
        }
    }
    return true;
}

static bool enter_slice(cm_xes_reader *reader, cm_slice *slice, cm_error *err)
{
    if (slice->guess && slice->begin && slice->begin <= reader->first_trace)
        slice->begin = reader->first_trace;
    else if (slice->guess && slice->begin && !guess_start(reader, slice, err))
        return false;
    cm_xes_move_to(reader, slice->begin ? slice->begin : reader->first_trace,
                   slice->begin ? 0 : reader->head_lines);
    reader->slice_limit = slice->limit;
    if (!cm_xes_load(reader, reader->offset, reader->offset + strlen(EVENT_TAG), err))
        return false;
    const cm_text next =
        cm_text_after(cm_buffer_text(&reader->window), reader->offset - reader->window_offset);
    reader->at_end = next.length == 0;
    return reader->offset >= slice->limit || !cm_text_starts_with(next, EVENT_TAG) ||
           cm_xes_reopen_trace(reader, err);
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    cm_xes_reader *reader = (cm_xes_reader *)source;
    if (!cm_xes_begin_rows(reader, rows, sink, err) || !enter_slice(reader, slice, err))
        return false;
    /* The traces before a fault go out first, so that the first fault is told wherever the slices are cut. */
    cm_error fault = {0};
    bool read =
        reader->at_end || reader->offset >= slice->limit || cm_xes_read_until(reader, slice->limit, &fault);
    const bool delivered = !read || !reader->in_trace || cm_xes_deliver_part(reader, err);
    if (!cm_xes_deliver(reader, err) || !delivered)
        return false;
    slice->end = reader->offset;
    slice->lines = reader->line;
    slice->at_end = reader->at_end;
    slice->consumed = cm_stream_consumed(reader->stream);
    slice->empty_traces = reader->empty_traces;
    if (reader->failed_at_line) {
        slice->failed_at_line = true;
        slice->failed_line = reader->line;
    }
    if (!read)
        cm_error_set(err, fault.status, "%s", fault.message);
    return read;
}

static void close_reader(cm_source *source)
{
    cm_xes_reader *reader = (cm_xes_reader *)source;
    cm_header_free(&source->header);
    cm_stream_close(reader->stream);
    XML_ParserFree(reader->expat);
    cm_buffer_free(&reader->root_tag);
    cm_buffer_free(&reader->trace_tag);
    cm_buffer_free(&reader->window);
    cm_buffer_free(&reader->scratch);
    cm_buffer_free(&reader->bare_key);
    cm_xes_scout_free(reader->scout);
    for (cm_xes_scope scope = 0; scope < CM_XES_SCOPES; scope++) {
        cm_dictionary_free(&reader->keys[scope]);
        free(reader->kept[scope]);
    }
    free(reader->column_of_event_key);
    free(reader->origins);
    free(reader->unseen);
    cm_xes_pending_free(&reader->pending);
    free(reader);
}

static bool read_head(cm_xes_reader *reader, const cm_words *wanted, cm_error *err)
{
    cm_error fault = {0};
    if (cm_xes_expat_read(reader, 0, &fault)) {
        reader->first_trace = reader->offset;
        reader->head_lines = reader->line;
        if (cm_xes_find_columns(reader, wanted, &fault))
            return true;
    }
    if (reader->failed_at_line)
        return cm_fail(err, "%s, line %" PRIu64 ": %s", reader->source.input.path, reader->line + 1,
                       fault.message);
    cm_error_set(err, fault.status, "%s", fault.message);
    return false;
}

static cm_xes_reader *new_reader(const cm_input *input, const cm_options *options, const char *encoding,
                                 cm_error *err)
{
    cm_xes_reader *reader = cm_allocate(1, sizeof *reader, err);
    if (!reader)
        return NULL;
    cm_source *source = &reader->source;
    *source = (cm_source){.input = *input, .read = read_slice, .close = close_reader};
    reader->options = options;
    reader->encoding = input->facts.encoding[0] ? source->input.facts.encoding : encoding;
    source->stream = reader->stream = cm_input_stream(input, reader->encoding, err);
    reader->expat = XML_ParserCreate(NULL);
    if (!reader->expat)
        cm_error_set(err, CM_FAILED, "out of memory while opening %s", input->path);
    if (reader->stream && reader->expat)
        return reader;
    close_reader(source);
    return NULL;
}

cm_xes_reader *cm_xes_twin(const cm_xes_reader *reader, cm_error *err)
{
    cm_xes_reader *twin = new_reader(&reader->source.input, reader->options, reader->encoding, err);
    if (twin && cm_buffer_append(&twin->root_tag, reader->root_tag.bytes, reader->root_tag.length, err))
        return twin;
    cm_source_close((cm_source *)twin);
    return NULL;
}

static cm_source *open_as(const cm_input *input, const cm_options *options, const char *encoding,
                          const cm_words *wanted, cm_error *err)
{
    cm_xes_reader *reader = new_reader(input, options, encoding, err);
    if (!reader)
        return NULL;
    cm_source *source = &reader->source;
    if (!read_head(reader, wanted, err)) {
        close_reader(source);
        return NULL;
    }
    snprintf(source->dialect, sizeof source->dialect, "XES%s", source->untimed ? ", with no timestamps" : "");
    return source;
}

cm_source *cm_xes_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                       cm_error *err)
{
    cm_source *source = open_as(input, options, options->encoding, wanted, err);
    if (!source || !options->encoding || !cm_is_converted_among_others(source, options))
        return source;
    close_reader(source);
    return open_as(input, options, NULL, wanted, err);
}
