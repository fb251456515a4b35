/* The rows of one sheet, as its XML has them. Any <row> can be parsed without those before it, so a sheet has
 * slices as other text has. */
#pragma once

#include "formats/source.h"
#include "formats/workbook/book.h"

typedef enum { CM_CELL_NUMBER, CM_CELL_SHARED, CM_CELL_TEXT, CM_CELL_TRUTH } cm_cell_type;

typedef struct {
    uint32_t column, style;
    cm_cell_type type;
    bool has_formula;
    size_t begin, end; /* of its stored value, in the row's texts */
} cm_sheet_cell;

typedef struct {
    uint64_t offset;
    uint64_t line;        /* as in cm_rows */
    cm_sheet_cell *cells; /* those with a value or a formula, from left to right */
    size_t count, capacity;
    cm_buffer texts;
} cm_sheet_row;

/* Takes a row that has cells. */
typedef struct {
    bool (*take)(void *context, const cm_sheet_row *row, cm_error *err);
    void *context;
} cm_sheet_sink;

/* Zeroed can be closed. It must not move once it is open. */
typedef struct {
    cm_book *book;
    cm_part part;
    cm_buffer opening,
        row_tag; /* "<worksheet><sheetData>" and "<row", with the prefixes that this sheet gives them */
    uint64_t first_row; /* its offset, or the part's size if there is none */
    /* Rows state their numbers, as nearly all writers have them do. Lines are then those, less one, and a
     * slice adds none. Otherwise rows are counted. */
    bool numbered;
    bool skims; /* for the caller to set; see skim.h */

    /* The stretch being read. */
    uint64_t begin, limit, end;
    cm_sheet_sink sink;
    cm_sheet_row row;
    cm_sheet_cell cell;
    uint64_t next_line;
    uint32_t next_column;
    bool in_data, in_row, in_cell, in_sounds, has_value;
} cm_sheet;

/* Borrows the book. Release the sheet with cm_sheet_close, also after a failure. */
bool cm_sheet_open(cm_sheet *sheet, cm_book *book, size_t index, cm_error *err);
void cm_sheet_close(cm_sheet *sheet);

/* As a source reads, but that `begin` is at least `first_row`, and `first_line` is the count of lines there.
 */
bool cm_sheet_read(cm_sheet *sheet, cm_slice *slice, uint64_t first_line, cm_sheet_sink sink, cm_error *err);

/* A cell as a CSV export would have it, valid until the next call. A date has a clock if `full_dates`, even
 * at midnight. */
bool cm_sheet_spell(cm_sheet *sheet, const cm_sheet_cell *cell, bool full_dates, char room[CM_NUMERAL_SIZE],
                    cm_text *text, cm_error *err);

/* Programs that write formulas leave it to Excel to calculate them. */
static inline bool cm_cell_is_uncalculated(const cm_sheet_cell *cell)
{
    return cell->has_formula && cell->begin == cell->end;
}
