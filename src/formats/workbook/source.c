/* A sheet as a source. Its units are rows, and its offsets those of the sheet's XML. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "base/varint.h"
#include "formats/columns/outline.h"
#include "formats/row_writer.h"
#include "formats/workbook/header.h"
#include "formats/workbook/workbook.h"

typedef struct {
    cm_source source;
    const cm_options *options;
    cm_book book;
    cm_sheet sheet;
    cm_sheet_head head;
    cm_row_writer writer;

} reader;

/* A row is passed over if it is blank or repeats the header. Nearly all are cleared by their first cell.
 * Notes beside the table do not count. */
static bool is_filler(reader *r, const cm_sheet_row *row, cm_error *err)
{
    const cm_header *header = &r->source.header;
    char room[CM_NUMERAL_SIZE];
    size_t names = 0;
    for (const cm_sheet_cell *cell = row->cells;
         cell < row->cells + row->count && cell->column < header->count; cell++) {
        cm_text text;
        if (cell->type == CM_CELL_NUMBER || cm_cell_is_uncalculated(cell) ||
            !cm_sheet_spell(&r->sheet, cell, false, room, &text, err))
            return false;
        if (text.length &&
            (r->options->no_header || !cm_text_equal_folded(text, cm_header_name(header, cell->column))))
            return false;
        names += text.length > 0;
    }
    size_t all_names = 0;
    for (size_t column = 0; names && column < header->count; column++)
        all_names += cm_header_name(header, column).length > 0;
    return names == all_names;
}

static bool put_cell(reader *r, const cm_sheet_cell *cell, cm_error *err)
{
    char room[CM_NUMERAL_SIZE];
    cm_text text;
    if (cm_cell_is_uncalculated(cell))
        cm_row_writer_mark(&r->writer, CM_ROW_HAS_FORMULA, cell->column);
    if (!cm_sheet_spell(&r->sheet, cell, r->options->time_format != NULL, room, &text, err) ||
        !cm_row_writer_put(&r->writer, cell->column, text, err))
        return false;
    return cm_row_writer_size(&r->writer) <= r->options->max_record ||
           cm_fail(err, "%s has a row that is longer than %s; raise --max-record", r->source.input.path,
                   cm_show_size(r->options->max_record).text);
}

static bool take_row(void *context, const cm_sheet_row *row, cm_error *err)
{
    reader *r = context;
    if (is_filler(r, row, err))
        return true;
    cm_row_writer_start(&r->writer, row->offset, row->line);
    for (const cm_sheet_cell *cell = row->cells;
         cell < row->cells + row->count && cell->column < r->source.header.count && cm_ok(err); cell++)
        if (cm_row_writer_wants(&r->writer, cell->column))
            put_cell(r, cell, err);
    return cm_ok(err) && cm_row_writer_end(&r->writer, err);
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    reader *r = (reader *)source;
    const bool from_start = slice->begin == 0;
    slice->guess &= slice->begin > r->head.body;
    slice->begin = CM_MAX(slice->begin, r->head.body);
    cm_row_writer_begin(&r->writer, rows, source->header.count, sink);

    /* The rows before a fault go out first, so that the first fault is told wherever the slices are cut. */
    cm_error fault = {0};
    if (cm_sheet_read(&r->sheet, slice, from_start ? r->head.body_line : 0, (cm_sheet_sink){take_row, r},
                      &fault) &&
        slice->at_end)
        cm_strings_verify(&r->book.strings, &fault);
    if (cm_row_writer_deliver(&r->writer, err) && !cm_ok(&fault))
        *err = fault;
    slice->begin = from_start ? 0 : slice->begin;
    slice->consumed = (uint64_t)((cm_sum)source->input.facts.size * slice->end / r->sheet.part.size);
    return cm_ok(err);
}

static void close_source(cm_source *source)
{
    reader *r = (reader *)source;
    cm_row_writer_free(&r->writer);
    cm_sheet_close(&r->sheet);
    cm_book_close(&r->book);
    cm_header_free(&source->header);
    free(r);
}

static bool open_sheet(reader *r, cm_error *err)
{
    const cm_input *input = &r->source.input;
    const char *notes = input->details->notes.bytes;
    const size_t index = cm_varint_take(&notes);
    if (!cm_book_open(&r->book, input, err))
        return false;
    if (index >= r->book.sheet_names.count || r->book.sheet_members[index] == CM_NO_MEMBER)
        return cm_fail(err, "%s changed while it was being read", input->path);
    if (!cm_sheet_open(&r->sheet, &r->book, index, err) ||
        !cm_sheet_find_header(&r->sheet, r->options, &r->head, &r->source.header, err))
        return false;
    return !r->head.hidden_row ||
           cm_fail(err, "%s, row %" PRIu64 ": " CM_HIDDEN_ROW, input->path, r->head.hidden_row);
}

cm_source *cm_workbook_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                            cm_error *err)
{
    (void)wanted;
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return NULL;
    cm_source *source = &r->source;
    *source = (cm_source){.input = *input,
                          .dialect = "Workbook",
                          .date_cells = true,
                          .read = read_slice,
                          .close = close_source};
    r->options = options;
    if (!open_sheet(r, err)) {
        close_source(source);
        return NULL;
    }
    source->stream = r->sheet.part.stream;
    r->sheet.skims = options->parser != CM_PARSER_LIBCSV;
    if (options->no_header)
        snprintf(source->dialect, sizeof source->dialect, "Workbook, no header");
    else if (r->head.number > 1)
        snprintf(source->dialect, sizeof source->dialect, "Workbook, header in row %" PRIu64, r->head.number);
    return source;
}
