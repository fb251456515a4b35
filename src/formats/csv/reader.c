#include "formats/csv/reader.h"

#include <inttypes.h>

/* Small enough to stay in the cache between the system's copy and the scan. */
#define READ_SIZE (128 * CM_KIB)
#define SHORTEST_RULE 8

cm_text cm_csv_unread(const cm_csv_reader *reader)
{
    cm_text unread = {reader->window.bytes + reader->cursor, reader->window.length - reader->cursor};
    if (!reader->window_is_last && unread.length && unread.bytes[unread.length - 1] == '\r')
        unread.length--;
    return unread;
}

void cm_csv_seek(cm_csv_reader *reader, uint64_t offset)
{
    if (offset == cm_csv_position(reader))
        return;
    reader->origin = offset;
    reader->cursor = reader->window.length = 0;
    reader->window_is_last = false;
}

/* Other ranks read what follows a slice, so little more than that is fetched. For a record that runs on, the
 * steps double up to the usual size. */
static size_t next_read_size(const cm_csv_reader *reader)
{
    uint64_t end = reader->origin + reader->window.length, limit = reader->slice->limit;
    size_t size = READ_SIZE;
    if (limit < end + READ_SIZE)
        size = (limit > end ? limit - end : 0) + CM_KIB;
    return CM_MAX(size, CM_MIN(reader->window.length, READ_SIZE));
}

bool cm_csv_read_more(cm_csv_reader *reader, cm_error *err)
{
    if (!cm_csv_deliver(reader, err))
        return false;
    cm_buffer *window = &reader->window;
    window->length -= reader->cursor;
    memmove(window->bytes, window->bytes + reader->cursor, window->length);
    reader->origin += reader->cursor;
    reader->cursor = 0;

    size_t size = next_read_size(reader), got = 0;
    if (!cm_buffer_reserve(window, size, err) ||
        !cm_stream_read(reader->stream, reader->origin + window->length, window->bytes + window->length, size,
                        &got, err))
        return false;
    window->length += got;
    reader->window_is_last = got < size;
    /* No stale LF may seem to follow a last CR. */
    memset(window->bytes + window->length, 0, CM_PADDING);
    return true;
}

bool cm_csv_deliver(cm_csv_reader *reader, cm_error *err)
{
    cm_rows *rows = reader->rows;
    bool taken = rows->count == 0 || reader->sink.take(reader->sink.context, rows, err);
    rows->count = 0;
    rows->ascii = rows->all_whole = true;
    return taken;
}

void cm_csv_add_field(cm_csv_reader *reader, cm_text field)
{
    cm_csv_record *record = &reader->record;
    if (record->count < reader->source.header.count)
        record->cells[record->count] = field;
    else
        record->surplus |= field.length > 0;
    record->count++;
}

bool cm_csv_repeats_header(const cm_csv_reader *reader, size_t column, cm_text cell)
{
    cm_text name = cm_header_name(&reader->source.header, column);
    return cm_text_equal_folded(cell, name) || cm_text_equal_folded(cell, cm_text_trim(name));
}

/* A line of dashes, as SAP's lists and psql draw them. */
static bool is_rule(const cm_csv_record *record)
{
    size_t strokes = 0;
    for (const cm_text *cell = record->cells; cell < record->cells + record->count; cell++)
        for (size_t i = 0; i < cell->length; i++, strokes++)
            if (cell->bytes[i] != '-' && cell->bytes[i] != '+')
                return false;
    return strokes >= SHORTEST_RULE;
}

static bool is_filler(const cm_csv_reader *reader)
{
    const cm_csv_record *record = &reader->record;
    const cm_header *header = &reader->source.header;
    bool blank = !record->surplus,
         repeat = blank && reader->dialect.has_header && record->count >= header->count;
    for (size_t i = 0; (blank || repeat) && i < CM_MIN(record->count, header->count); i++) {
        blank &= record->cells[i].length == 0;
        repeat = repeat && cm_csv_repeats_header(reader, i, record->cells[i]);
    }
    return blank || repeat || (record->count < header->count && is_rule(record));
}

bool cm_csv_add_row(cm_csv_reader *reader, cm_error *err)
{
    if (is_filler(reader))
        return true;
    const cm_csv_record *record = &reader->record;
    cm_rows *rows = reader->rows;
    size_t row = rows->count++;
    cm_row_shape shape = record->surplus ? CM_ROW_LONG : CM_ROW_WHOLE;
    for (size_t i = 0; i < reader->own_used; i++) {
        size_t column = rows->used[i];
        rows->columns[column][row] = column < record->count ? record->cells[column] : cm_empty_cell();
        shape = column < record->count ? shape : CM_ROW_SHORT;
    }
    rows->offsets[row] = cm_csv_position(reader);
    rows->lines[row] = reader->slice->lines;
    rows->widths[row] = (uint32_t)record->count;
    rows->shapes[row] = (uint8_t)shape;
    rows->all_whole &= shape == CM_ROW_WHOLE;
    rows->ascii = false;
    return rows->count < CM_BATCH_ROWS || cm_csv_deliver(reader, err);
}

bool cm_csv_fail(cm_csv_reader *reader, const char *message, cm_error *err)
{
    /* An earlier row may be bad too, and the first fault is the one to tell. */
    if (!cm_csv_deliver(reader, err))
        return false;
    reader->slice->failed_at_line = true;
    reader->slice->failed_line = reader->slice->lines;
    return cm_fail(err, "%s", message);
}

bool cm_csv_check_length(cm_csv_reader *reader, size_t record_length, cm_error *err)
{
    if (record_length <= reader->max_record)
        return true;
    cm_error reason = {0};
    cm_error_set(&reason, CM_FAILED,
                 "the record that starts here is longer than %" PRIu64
                 " bytes. If a quote in it never closes, "
                 "mend it or use --quote none; if it really is that long, raise --max-record",
                 reader->max_record);
    return cm_csv_fail(reader, reason.message, err);
}
