/* What the parts of the CSV source share: a window on the file, and the batch of rows that point into it. */
#pragma once

#include "formats/csv/dialect.h"
#include "formats/csv/scan.h"
#include "formats/signature.h"
#include "formats/source.h"

/* One record's fields. Those beyond the header's columns are only counted. */
typedef struct {
    cm_text *cells;
    size_t count;
    bool surplus; /* one of those has text */
} cm_csv_record;

typedef struct {
    cm_source source;
    cm_csv_dialect dialect;
    uint64_t max_record;
    cm_stream *stream;

    /* Records before the cursor are unquoted where they lie. */
    cm_buffer window;
    uint64_t origin; /* the file offset of the window's first byte */
    size_t cursor;
    bool window_is_last;

    /* The slice being read. */
    cm_slice *slice;
    cm_rows *rows;
    cm_row_sink sink;
    size_t own_used; /* how many of the columns in use are the file's own */

    cm_csv_record record;
    struct cm_csv_library *library;
    cm_scanner *scanner; /* NULL under --parser libcsv */
    cm_scan scan;
} cm_csv_reader;

static inline uint64_t cm_csv_position(const cm_csv_reader *reader)
{
    return reader->origin + reader->cursor;
}

static inline bool cm_csv_is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* The offset after the line end that starts at `at`. */
static inline size_t cm_csv_after_line_end(cm_text text, size_t at)
{
    return at + 1 + (text.bytes[at] == '\r' && text.bytes[at + 1] == '\n');
}

/* The window from the cursor on, without a last CR whose LF may be yet to come. */
cm_text cm_csv_unread(const cm_csv_reader *reader);

/* Moves the cursor to a file offset. */
void cm_csv_seek(cm_csv_reader *reader, uint64_t offset);

/* Delivers the batch, then drops the bytes before the cursor and reads more. */
bool cm_csv_read_more(cm_csv_reader *reader, cm_error *err);

bool cm_csv_deliver(cm_csv_reader *reader, cm_error *err);

void cm_csv_add_field(cm_csv_reader *reader, cm_text field);
bool cm_csv_repeats_header(const cm_csv_reader *reader, size_t column, cm_text cell);

/* Adds `record` to the batch as the row at the cursor, unless it is blank, a rule, or repeats the header. */
bool cm_csv_add_row(cm_csv_reader *reader, cm_error *err);

/* Fails the slice at the record that starts at the cursor. */
bool cm_csv_fail(cm_csv_reader *reader, const char *message, cm_error *err);
bool cm_csv_check_length(cm_csv_reader *reader, size_t record_length, cm_error *err);

/* Takes the records that the last scan found whole, at least one. */
bool cm_csv_take_scanned(cm_csv_reader *reader, cm_error *err);

/* Takes one record through libcsv. */
bool cm_csv_take_by_library(cm_csv_reader *reader, cm_error *err);
bool cm_csv_library_open(cm_csv_reader *reader, cm_error *err);
void cm_csv_library_close(cm_csv_reader *reader);
