#include "formats/row_writer.h"

/* A batch of long cells is delivered early. */
#define MOST_TEXT (256 * CM_KIB)

static void clear(cm_row_writer *writer)
{
    writer->rows->count = writer->texts.length = writer->row_start = 0;
    writer->rows->all_whole = true;
    writer->rows->traced = false;
}

void cm_row_writer_begin(cm_row_writer *writer, cm_rows *rows, size_t own_count, cm_row_sink sink)
{
    writer->rows = rows;
    writer->sink = sink;
    writer->own_used = cm_rows_used_below(rows, own_count);
    clear(writer);
}

void cm_row_writer_free(cm_row_writer *writer)
{
    cm_buffer_free(&writer->texts);
}

void cm_row_writer_start(cm_row_writer *writer, uint64_t offset, uint64_t line)
{
    cm_rows *rows = writer->rows;
    const cm_text empty = cm_empty_cell();
    for (size_t i = 0; i < writer->own_used; i++)
        rows->columns[rows->used[i]][rows->count] = empty;
    rows->offsets[rows->count] = offset;
    rows->lines[rows->count] = line;
    rows->shapes[rows->count] = CM_ROW_WHOLE;
    writer->texts.length = writer->row_start;
}

/* The cells move along with their texts. */
static bool make_room(cm_row_writer *writer, size_t extra, cm_error *err)
{
    const cm_rows *rows = writer->rows;
    cm_buffer larger = {0};
    if (!cm_buffer_reserve(&larger, 2 * writer->texts.length + extra, err))
        return false;
    cm_buffer_append(&larger, writer->texts.bytes, writer->texts.length, err);
    for (size_t i = 0; i < writer->own_used; i++)
        for (cm_text *cells = rows->columns[rows->used[i]], *cell = cells; cell <= cells + rows->count;
             cell++)
            if (cell->length)
                cell->bytes = larger.bytes + (cell->bytes - writer->texts.bytes);
    cm_buffer_free(&writer->texts);
    writer->texts = larger;
    return true;
}

bool cm_row_writer_put(cm_row_writer *writer, size_t column, cm_text cell, cm_error *err)
{
    cm_buffer *texts = &writer->texts;
    if (texts->capacity - texts->length <= cell.length && !make_room(writer, cell.length, err))
        return false;
    writer->rows->columns[column][writer->rows->count] =
        cell.length ? (cm_text){texts->bytes + texts->length, cell.length} : cm_empty_cell();
    return cm_buffer_append(texts, cell.bytes, cell.length, err);
}

void cm_row_writer_mark(cm_row_writer *writer, cm_row_shape shape, size_t place)
{
    cm_rows *rows = writer->rows;
    if (rows->shapes[rows->count] != CM_ROW_WHOLE && rows->widths[rows->count] <= place)
        return;
    rows->shapes[rows->count] = (uint8_t)shape;
    rows->widths[rows->count] = (uint32_t)place;
}

bool cm_row_writer_end(cm_row_writer *writer, cm_error *err)
{
    cm_rows *rows = writer->rows;
    rows->all_whole &= rows->shapes[rows->count++] == CM_ROW_WHOLE;
    writer->row_start = writer->texts.length;
    return (rows->count < CM_BATCH_ROWS && writer->texts.length < MOST_TEXT) ||
           cm_row_writer_deliver(writer, err);
}

bool cm_row_writer_deliver(cm_row_writer *writer, cm_error *err)
{
    writer->rows->ascii = cm_text_is_ascii(cm_buffer_text(&writer->texts));
    bool taken = writer->rows->count == 0 || writer->sink.take(writer->sink.context, writer->rows, err);
    clear(writer);
    return taken;
}
