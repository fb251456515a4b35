/* Reads one record with libcsv, which defines what a field is, and refuses the quoting that would make it
 * swallow rows. libcsv cannot be stopped, so it is fed a line at a time. */
#include <csv.h>
#include <stdlib.h>

#include "formats/csv/reader.h"

#define NO_BREAK SIZE_MAX

typedef struct cm_csv_library {
    struct csv_parser parser;
    cm_csv_reader *reader;
    cm_text raw;      /* the record so far */
    size_t unquoted;  /* how much of it the values of its fields have replaced */
    size_t broken_at; /* where the first line end in the field at hand lies, or NO_BREAK */
    bool ended, stray_quote;
} library;

bool cm_csv_library_open(cm_csv_reader *reader, cm_error *err)
{
    library *csv = reader->library = cm_allocate(1, sizeof *csv, err);
    if (!csv)
        return false;
    csv->reader = reader;
    csv_init(&csv->parser, 0);
    csv_set_delim(&csv->parser, (unsigned char)reader->dialect.delimiter);
    /* libcsv must have a quote. Without quoting it never sees a line end, so that one is harmless. */
    csv_set_quote(&csv->parser, reader->dialect.quoted ? '"' : '\n');
    csv_set_blk_size(&csv->parser, 256 * CM_KIB);
    return true;
}

void cm_csv_library_close(cm_csv_reader *reader)
{
    library *csv = reader->library;
    if (!csv)
        return;
    csv_free(&csv->parser);

    free(csv);
}

static size_t find_line_end(cm_text text, size_t from)
{
    while (from < text.length && !cm_csv_is_line_end(text.bytes[from]))
        from++;
    return from;
}

/* Whether a value of several lines stands in the record as it would be written: in quotes, with its own
 * quotes doubled. Its first line end tells where to look. */
static bool is_quoted_properly(const library *csv, cm_text value)
{
    size_t head = 1;
    for (size_t i = 0; i < value.length && !cm_csv_is_line_end(value.bytes[i]); i++)
        head += value.bytes[i] == '"' ? 2 : 1;
    if (csv->broken_at < csv->unquoted + head)
        return false;
    const char *at = csv->raw.bytes + csv->broken_at - head, *end = csv->raw.bytes + csv->raw.length;
    bool alike = *at++ == '"';
    for (size_t i = 0; alike && i < value.length; i++)
        for (int copies = 1 + (value.bytes[i] == '"'); alike && copies > 0; copies--)
            alike = at < end && *at++ == value.bytes[i];
    return alike && at < end && *at == '"';
}

/* A value is never longer than what libcsv has read of it, so it can take that place in the window, and live
 * as long as other cells. */
static void on_field(void *bytes, size_t length, void *context)
{
    library *csv = context;
    cm_csv_reader *reader = csv->reader;
    cm_text value = {bytes, length};
    if (csv->broken_at != NO_BREAK && memchr(bytes, '"', length))
        csv->stray_quote |= !is_quoted_properly(csv, value);
    csv->broken_at = NO_BREAK;
    cm_csv_add_field(reader, value);
    if (length)
        memcpy(reader->window.bytes + reader->cursor + csv->unquoted, bytes, length);
    csv->unquoted += length;
}

static void on_record(int terminator, void *context)
{
    (void)terminator;
    ((library *)context)->ended = true;
}

/* Finds the end of the line that starts `from` bytes into the record, or of the file. */
static bool reach_line_end(cm_csv_reader *reader, size_t from, size_t *end, cm_error *err)
{
    for (*end = from;;) {
        cm_text unread = cm_csv_unread(reader);
        *end = find_line_end(unread, *end);
        if (!cm_csv_check_length(reader, *end, err))
            return false;
        if (*end < unread.length || reader->window_is_last)
            return true;
        if (!cm_csv_read_more(reader, err))
            return false;
    }
}

static bool feed(library *csv, size_t from, size_t to, cm_error *err)
{
    csv->raw = (cm_text){cm_csv_unread(csv->reader).bytes, to};
    return csv_parse(&csv->parser, csv->raw.bytes + from, to - from, on_field, on_record, csv) == to - from ||
           cm_fail(err, "libcsv: %s", csv_strerror(csv_error(&csv->parser)));
}

/* Ends the record where the text ends. False if that is inside quotes. */
static bool finish(library *csv)
{
    csv_set_opts(&csv->parser, CSV_STRICT | CSV_STRICT_FINI);
    bool closed = csv_fini(&csv->parser, on_field, on_record, csv) == 0;
    csv_set_opts(&csv->parser, 0);
    csv->ended = true;
    return closed;
}

/* Parses the record at the cursor, and tells its length and its number of line ends. */
static bool parse_record(cm_csv_reader *reader, size_t *length, uint64_t *lines, cm_error *err)
{
    library *csv = reader->library;
    while (!csv->ended) {
        size_t from = *length, end = 0;
        if (!reach_line_end(reader, from, &end, err))
            return false;
        cm_text unread = cm_csv_unread(reader);
        bool last = end == unread.length, first = from == 0;
        if (first && end >= strlen(CM_UTF8_BOM) &&
            memcmp(unread.bytes, CM_UTF8_BOM, strlen(CM_UTF8_BOM)) == 0)
            from = strlen(CM_UTF8_BOM);
        bool stands_alone = first && (!reader->dialect.quoted || !memchr(unread.bytes, '"', end));
        *length = last ? end : cm_csv_after_line_end(unread, end);
        *lines += !last;
        if (!feed(csv, from, stands_alone ? end : *length, err))
            return false;
        if (!last && !stands_alone)
            csv->broken_at = CM_MIN(csv->broken_at, end);
        if ((last || stands_alone) && !finish(csv))
            return cm_csv_fail(reader,
                               "a quote in the record that starts here never closes; close it, double the "
                               "quotes inside a quoted field, or use --quote none if quotes are plain text",
                               err);
    }
    return !csv->stray_quote ||
           cm_csv_fail(reader,
                       "a field that starts here has a stray quote and runs on over a line end, which would "
                       "swallow rows; double the quotes inside a quoted field, or use --quote none if quotes "
                       "are plain text",
                       err);
}

/* The window may have moved since the first values were put there. */
static void point_at_values(cm_csv_reader *reader)
{
    const char *value = reader->window.bytes + reader->cursor;
    for (size_t i = 0; i < CM_MIN(reader->record.count, reader->source.header.count); i++) {
        reader->record.cells[i].bytes = value;
        value += reader->record.cells[i].length;
    }
}

bool cm_csv_take_by_library(cm_csv_reader *reader, cm_error *err)
{
    library *csv = reader->library;
    csv_fini(&csv->parser, NULL, NULL, NULL); /* a wrong guess may have left it inside a record */
    csv->unquoted = 0;
    csv->broken_at = NO_BREAK;
    csv->ended = csv->stray_quote = false;
    reader->record = (cm_csv_record){.cells = reader->record.cells};

    size_t length = 0;
    uint64_t lines = 0;
    if (!parse_record(reader, &length, &lines, err))
        return false;
    point_at_values(reader);
    if (!cm_csv_add_row(reader, err))
        return false;
    reader->cursor += length;
    reader->slice->lines += lines;
    reader->slice->libcsv_rows++;
    return true;
}
