/* CSV as a source. Its units are records and blank lines. */
#include <stdlib.h>

#include "formats/csv/reader.h"

/* Rescanning a longer record after each read would cost more than libcsv does. */
#define LONGEST_SCANNED (64 * CM_KIB)

/* Moves the cursor past the next line end, but gives up at the slice's limit. */
static bool skip_line(cm_csv_reader *reader, cm_error *err)
{
    while (cm_csv_position(reader) < reader->slice->limit) {
        cm_text unread = cm_csv_unread(reader);
        for (size_t at = 0; at < unread.length; at++) {
            if (cm_csv_is_line_end(unread.bytes[at])) {
                reader->cursor += cm_csv_after_line_end(unread, at);
                return true;
            }
        }
        reader->cursor += unread.length;
        if (reader->window_is_last)
            return true;
        if (!cm_csv_read_more(reader, err))
            return false;
    }
    return true;
}

static bool find_first_record(cm_csv_reader *reader, cm_error *err)
{
    cm_slice *slice = reader->slice;
    bool guess = slice->guess && slice->begin > reader->dialect.body_offset;
    cm_csv_seek(reader, guess ? slice->begin - 1 : CM_MAX(slice->begin, reader->dialect.body_offset));
    if (guess && !skip_line(reader, err))
        return false;
    if (slice->begin == 0)
        slice->lines = reader->dialect.body_lines;
    else
        slice->begin = cm_csv_position(reader);
    return true;
}

static bool take_some(cm_csv_reader *reader, cm_error *err)
{
    cm_text unread = cm_csv_unread(reader);
    if (unread.length == 0)
        return cm_csv_read_more(reader, err);
    if (!reader->scanner)
        return cm_csv_take_by_library(reader, err);
    unread.length = CM_MIN(unread.length, CM_GIB);
    reader->scanner(&reader->scan, unread, CM_BATCH_ROWS - reader->rows->count);
    if (reader->scan.line_ends)
        return cm_csv_take_scanned(reader, err);
    if (reader->scan.stuck || reader->window_is_last || unread.length > LONGEST_SCANNED)
        return cm_csv_take_by_library(reader, err);
    return cm_csv_read_more(reader, err);
}

static bool at_end(const cm_csv_reader *reader)
{
    return reader->window_is_last && reader->cursor == reader->window.length;
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    cm_csv_reader *reader = (cm_csv_reader *)source;
    reader->slice = slice;
    reader->rows = rows;
    reader->sink = sink;
    reader->own_used = cm_rows_used_below(rows, source->header.count);
    rows->count = 0;
    rows->traced = false;

    bool fine = cm_csv_deliver(reader, err) && find_first_record(reader, err);
    while (fine && cm_csv_position(reader) < slice->limit && !at_end(reader))
        fine = take_some(reader, err);
    fine = fine && cm_csv_deliver(reader, err);
    slice->end = cm_csv_position(reader);
    slice->at_end = at_end(reader);
    slice->consumed = cm_stream_consumed(reader->stream);
    if (!fine)
        cm_csv_seek(reader, UINT64_MAX); /* the window may be half unquoted */
    return fine;
}

static void close_source(cm_source *source)
{
    cm_csv_reader *reader = (cm_csv_reader *)source;
    cm_csv_library_close(reader);
    if (reader->stream)
        cm_stream_close(reader->stream);
    cm_header_free(&source->header);
    cm_buffer_free(&reader->window);
    free(reader->record.cells);
    free(reader);
}

static bool prepare(cm_csv_reader *reader, const cm_options *options, cm_error *err)
{
    cm_source *source = &reader->source;
    reader->stream =
        cm_input_stream(&source->input, source->input.facts.code_page ? NULL : options->encoding, err);
    if (!reader->stream || !cm_csv_dialect_find(reader->stream, source->input.path, options, &reader->dialect,
                                                &source->header, err))
        return false;
    cm_csv_dialect_describe(&reader->dialect, source->dialect, sizeof source->dialect);
    source->stream = reader->stream;
    reader->max_record = options->max_record;
    reader->scanner = options->parser == CM_PARSER_LIBCSV ? NULL : cm_scanner_of(cm_kernel_best());
    reader->scan.delimiter = reader->dialect.delimiter;
    reader->scan.quoted = reader->dialect.quoted;
    reader->record.cells = cm_allocate(source->header.count, sizeof(cm_text), err);
    return reader->record.cells && cm_buffer_reserve(&reader->window, 0, err) &&
           cm_csv_library_open(reader, err);
}

cm_source *cm_csv_source_open(const cm_input *input, const cm_options *options, cm_error *err)
{
    cm_csv_reader *reader = cm_allocate(1, sizeof *reader, err);
    if (!reader)
        return NULL;
    reader->source = (cm_source){.input = *input, .read = read_slice, .close = close_source};
    if (prepare(reader, options, err))
        return &reader->source;
    close_source(&reader->source);
    return NULL;
}
