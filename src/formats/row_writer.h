/* Fills a batch cell by cell, for a source whose cells come in any order and do not last. */
#pragma once

#include "base/buffer.h"
#include "formats/rows.h"

/* Zeroed can begin. */
typedef struct {
    cm_rows *rows;
    cm_row_sink sink;
    size_t own_used;  /* how many of the columns in use are the file's own */
    cm_buffer texts;  /* of the batch's cells */
    size_t row_start; /* in `texts` */
} cm_row_writer;

/* Starts on a slice of a file with `own_count` columns. Borrows the batch. */
void cm_row_writer_begin(cm_row_writer *writer, cm_rows *rows, size_t own_count, cm_row_sink sink);
void cm_row_writer_free(cm_row_writer *writer);

/* Starts a whole row of empty cells, in place of one that was not ended. */
void cm_row_writer_start(cm_row_writer *writer, uint64_t offset, uint64_t line);

static inline bool cm_row_writer_wants(const cm_row_writer *writer, size_t column)
{
    return writer->rows->columns[column] != NULL;
}

/* Copies a cell of a column that is wanted. */
bool cm_row_writer_put(cm_row_writer *writer, size_t column, cm_text cell, cm_error *err);

/* Marks the row as bad. Of two marks, that of the earlier place stays. */
void cm_row_writer_mark(cm_row_writer *writer, cm_row_shape shape, size_t place);

/* The bytes of the row's cells so far. */
static inline size_t cm_row_writer_size(const cm_row_writer *writer)
{
    return writer->texts.length - writer->row_start;
}

/* Ends the row, and delivers the batch if it is full. */
bool cm_row_writer_end(cm_row_writer *writer, cm_error *err);

/* Delivers the rows that were ended. */
bool cm_row_writer_deliver(cm_row_writer *writer, cm_error *err);
