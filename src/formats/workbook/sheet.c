#include "formats/workbook/sheet.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "formats/workbook/skim.h"

enum { ROOT = 1, DATA, ROW, CELL }; /* depths */

#define MOST_COLUMNS 16384
#define LONGEST_ROW (16 * CM_MIB)
#define LONGEST_TAG_NAME 64
#define EXPAT_STRETCH (16 * CM_KIB) /* where one row is not plain, the next are likely not either */
#define GUESS_BLOCK 4096

static bool is(const char *name, const char *other)
{
    return name[0] == other[0] && strcmp(name, other) == 0;
}

static void start_row(cm_sheet *sheet, const char **attributes)
{
    const uint64_t offset = cm_part_position(&sheet->part);
    if (offset >= sheet->limit) {
        sheet->end = offset;
        cm_part_stop(&sheet->part);
        return;
    }
    const uint64_t number =
        sheet->numbered ? cm_part_number(cm_text_of(cm_part_attribute(attributes, "r")), UINT32_MAX, 0) : 0;
    sheet->row.offset = offset;
    sheet->row.line = number ? number - 1 : sheet->next_line;

    sheet->row.count = sheet->row.texts.length = sheet->next_column = 0;
    sheet->in_row = true;
}

/* A reference such as AB12 has its column in letters, which count from 1 in base 26. */
static uint32_t column_of(const char *reference, uint32_t otherwise)
{
    uint32_t number = 0;
    for (; (*reference | 0x20) >= 'a' && (*reference | 0x20) <= 'z' && number <= MOST_COLUMNS; reference++)
        number = 26 * number + (uint32_t)((*reference | 0x20) - 'a' + 1);
    return number ? number - 1 : otherwise;
}

/* Text is also a formula's string, an error such as #N/A, and a date in ISO 8601. */
static cm_cell_type type_of(const char *type)
{
    return is(type, "s")             ? CM_CELL_SHARED
           : is(type, "b")           ? CM_CELL_TRUTH
           : !*type || is(type, "n") ? CM_CELL_NUMBER
                                     : CM_CELL_TEXT;
}

static void start_cell(cm_sheet *sheet, const char **attributes)
{
    cm_sheet_cell cell = {.column = sheet->next_column, .begin = sheet->row.texts.length};
    for (; *attributes; attributes += 2)
        if (is(attributes[0], "r"))
            cell.column = column_of(attributes[1], cell.column);
        else if (is(attributes[0], "t"))
            cell.type = type_of(attributes[1]);
        else if (is(attributes[0], "s"))
            cell.style = (uint32_t)cm_part_number(cm_text_of(attributes[1]), UINT32_MAX, 0);
    if (cell.column < sheet->next_column || cell.column >= MOST_COLUMNS)
        cm_part_fail(&sheet->part, "a row has its cells out of order, or past column XFD");
    sheet->cell = cell;
    sheet->next_column = cell.column + 1;
    sheet->part.text_start = cell.begin;
    sheet->in_cell = true;
    sheet->has_value = sheet->in_sounds = false;
}

static void start_in_cell(cm_sheet *sheet, const char *name)
{
    sheet->cell.has_formula |= is(name, "f");
    sheet->in_sounds |= is(name, "rPh");
    if (is(name, "is")) { /* some writers give the string as a <v> too */
        sheet->cell.type = CM_CELL_TEXT;
        sheet->row.texts.length = sheet->cell.begin;
    } else if ((is(name, "v") && !sheet->has_value) || (is(name, "t") && !sheet->in_sounds)) {
        sheet->part.text = &sheet->row.texts;
        sheet->has_value = true;
    }
}

static void on_start(void *context, const char *name, const char **attributes)
{
    cm_sheet *sheet = context;
    const size_t depth = sheet->part.depth;
    if (depth == ROW) /* what was skimmed only in part may have left these set */
        sheet->in_row = sheet->in_cell = false;
    if (sheet->in_cell)
        start_in_cell(sheet, name);
    else if (depth == CELL && sheet->in_row && is(name, "c"))
        start_cell(sheet, attributes);
    else if (depth == ROW && sheet->in_data && is(name, "row"))
        start_row(sheet, attributes);
    else if (depth == DATA)
        sheet->in_data = cm_part_position(&sheet->part) < sheet->begin; /* only the one in `opening` */
}

static void end_cell(cm_sheet *sheet)
{
    cm_sheet_row *row = &sheet->row;
    cm_sheet_cell *cell = &sheet->cell;
    if (cell->type == CM_CELL_TEXT) {
        cm_strings_unescape(&row->texts, cell->begin);
        cell->has_formula &= !sheet->has_value; /* its result may be the empty string */
    }
    cell->end = row->texts.length;
    sheet->in_cell = false;
    if (cell->end > LONGEST_ROW)
        cm_part_fail(&sheet->part, "a row is longer than the limit of 16 MiB");
    else if ((cell->end > cell->begin || cell->has_formula) &&
             CM_RESERVE(row->cells, row->capacity, row->count + 1, sheet->part.err))
        row->cells[row->count++] = *cell;
}

static void on_end(void *context, const char *name)
{
    cm_sheet *sheet = context;
    sheet->part.text = NULL;
    if (sheet->part.depth > CELL) {
        sheet->in_sounds &= !is(name, "rPh");
    } else if (sheet->in_cell) {
        end_cell(sheet);
    } else if (sheet->part.depth == ROW && sheet->in_row) {
        sheet->in_row = false;
        sheet->next_line = sheet->row.line + 1;
        if (sheet->row.count)
            sheet->sink.take(sheet->sink.context, &sheet->row, sheet->part.err);
    }
}

/* Moves `begin` to the next thing that looks like a row, or to the end. */
static bool guess_start(cm_sheet *sheet, cm_slice *slice, cm_error *err)
{
    const cm_text tag = cm_buffer_text(&sheet->row_tag);
    char bytes[GUESS_BLOCK + LONGEST_TAG_NAME + 2];
    for (size_t got; slice->begin < sheet->part.size; slice->begin += GUESS_BLOCK) {
        if (!cm_stream_read(sheet->part.stream, slice->begin, bytes, GUESS_BLOCK + tag.length, &got, err))
            return false;
        for (const char *at = bytes; (at = memmem(at, (size_t)(bytes + got - 1 - at), tag.bytes, tag.length));
             at++)
            if (at[tag.length] && strchr("> \t\r\n/", at[tag.length])) {
                slice->begin += (uint64_t)(at - bytes);
                return true;
            }
    }
    slice->begin = sheet->part.size;
    return true;
}

/* Reads on from `end`, which it moves to the start of a later row, or to the end of the part. */
static bool read_stretch(cm_sheet *sheet, uint64_t limit, cm_error *err)
{
    cm_part *part = &sheet->part;
    sheet->begin = sheet->end;
    sheet->limit = limit;
    sheet->end = part->size;
    sheet->in_data = sheet->in_row = sheet->in_cell = false;
    if (!cm_part_begin(part, sheet->begin, cm_buffer_text(&sheet->opening),
                       (cm_part_handlers){on_start, on_end, sheet}, err) ||
        (sheet->skims && !cm_part_skim(part, err)))
        return false;
    sheet->limit = sheet->skims ? CM_MIN(limit, part->offset + EXPAT_STRETCH) : limit;
    return cm_part_finish(part, err);
}

bool cm_sheet_read(cm_sheet *sheet, cm_slice *slice, uint64_t first_line, cm_sheet_sink sink, cm_error *err)
{
    if (slice->guess && !guess_start(sheet, slice, err))
        return false;
    sheet->sink = sink;
    sheet->next_line = first_line;
    for (sheet->end = slice->begin; sheet->end < CM_MIN(slice->limit, sheet->part.size);)
        if (!read_stretch(sheet, slice->limit, err))
            return false;
    slice->end = sheet->end;
    slice->lines = sheet->numbered ? 0 : sheet->next_line;
    slice->at_end = slice->end == sheet->part.size;
    return true;
}

static void on_head(void *context, const char *name, const char **attributes)
{
    cm_sheet *sheet = context;
    cm_part *part = &sheet->part;
    if (part->depth == DATA)
        sheet->in_data = is(name, "sheetData") && !sheet->in_row;
    if (part->depth > ROOT && !sheet->in_data)
        return;
    if (strlen(part->full_name) > LONGEST_TAG_NAME || (part->depth == ROOT && !is(name, "worksheet"))) {
        cm_part_fail(part, "it is no worksheet");
    } else if (part->depth < ROW) {
        sheet->in_row = part->depth == DATA; /* a second list of rows does not count */
        cm_buffer_print(&sheet->opening, part->err, "<%s>", part->full_name);
    } else if (part->depth == ROW && is(name, "row")) {
        cm_buffer_print(&sheet->row_tag, part->err, "<%s", part->full_name);
        sheet->first_row = cm_part_position(part);
        sheet->numbered = *cm_part_attribute(attributes, "r");
        cm_part_stop(part);
    }
}

bool cm_sheet_open(cm_sheet *sheet, cm_book *book, size_t index, cm_error *err)
{
    *sheet = (cm_sheet){.book = book};
    if (!cm_book_open_part(book, book->sheet_members[index], &sheet->part, err))
        return false;
    sheet->first_row = sheet->part.size;
    return cm_buffer_reserve(&sheet->row.texts, 0, err) &&
           cm_part_begin(&sheet->part, 0, cm_text_of(""), (cm_part_handlers){on_head, NULL, sheet}, err) &&
           cm_part_finish(&sheet->part, err);
}

void cm_sheet_close(cm_sheet *sheet)
{
    cm_part_close(&sheet->part);
    cm_buffer_free(&sheet->opening);
    cm_buffer_free(&sheet->row_tag);
    cm_buffer_free(&sheet->row.texts);
    free(sheet->row.cells);
    *sheet = (cm_sheet){0};
}

static cm_text spell_number(const cm_book *book, uint32_t style, cm_text stored, bool full_dates,
                            char room[CM_NUMERAL_SIZE])
{
    cm_shows shows = style < book->styles.length ? (cm_shows)book->styles.bytes[style] : CM_SHOWS_NUMBER;
    shows = full_dates && shows == CM_SHOWS_DATE ? CM_SHOWS_DATE_AND_CLOCK : shows;
    double days;
    cm_text time;
    if (shows != CM_SHOWS_NUMBER && cm_parse_real(stored, &days) &&
        cm_spell_days(days, shows, book->from_1904, room, &time))
        return time;
    return cm_numeral_respell(stored, room);
}

bool cm_sheet_spell(cm_sheet *sheet, const cm_sheet_cell *cell, bool full_dates, char room[CM_NUMERAL_SIZE],
                    cm_text *text, cm_error *err)
{
    const cm_text stored =
        cm_text_trim((cm_text){sheet->row.texts.bytes + cell->begin, cell->end - cell->begin});
    if (cell->type == CM_CELL_TEXT || stored.length == 0) {
        *text = stored;
    } else if (cell->type == CM_CELL_TRUTH) {
        *text = cm_text_of(stored.bytes[0] == '1' || stored.bytes[0] == 't' ? "TRUE" : "FALSE");
    } else if (cell->type == CM_CELL_NUMBER) {
        *text = spell_number(sheet->book, cell->style, stored, full_dates, room);
    } else {
        if (cm_strings_get(&sheet->book->strings, cm_part_number(stored, UINT32_MAX, UINT64_MAX), text,
                           err) &&
            !text->bytes)
            cm_part_fail(&sheet->part, "a cell refers to a string that the workbook does not have");
        *text = cm_ok(err) ? cm_text_trim(*text) : stored;
    }
    return cm_ok(err);
}
