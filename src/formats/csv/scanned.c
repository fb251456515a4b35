/* Turns the separators of simple records into rows. While all records are alike it works column by column and
 * touches only the columns in use; otherwise it goes record by record. */
#include "formats/csv/reader.h"

static cm_text without_quotes(cm_text cell)
{
    size_t quoted = cell.length && cell.bytes[0] == '"';
    return (cm_text){cell.bytes + quoted, cell.length - 2 * quoted};
}

/* In place. Within a simple record, every quote left in a cell is the first of two. */
static cm_text without_escapes(cm_text cell)
{
    char *to = memchr(cell.bytes, '"', cell.length);
    if (!to)
        return cell;
    for (const char *from = to; from < cell.bytes + cell.length; from += 1 + (*from == '"'))
        *to++ = *from;
    return (cm_text){cell.bytes, (size_t)(to - cell.bytes)};
}

static cm_text field_value(const cm_scan *scan, cm_text field)
{
    field = cm_text_trim(field);
    return scan->quoted ? without_escapes(without_quotes(field)) : field;
}

static bool starts_with_bom(const char *bytes)
{
    return memcmp(bytes, CM_UTF8_BOM, strlen(CM_UTF8_BOM)) == 0;
}

/* Takes the record at the cursor, whose first separator is **next, counted from the start of `text`. */
static bool take_record(cm_csv_reader *reader, cm_text text, const uint32_t **next, cm_error *err)
{
    size_t start = (size_t)(reader->window.bytes + reader->cursor - text.bytes);
    size_t begin = start + (starts_with_bom(text.bytes + start) ? strlen(CM_UTF8_BOM) : 0), end;
    reader->record = (cm_csv_record){.cells = reader->record.cells};
    do {
        end = *(*next)++;
        bool ends_line = cm_csv_is_line_end(text.bytes[end]);
        cm_csv_add_field(reader, field_value(&reader->scan, (cm_text){text.bytes + begin, end - begin}));
        begin = ends_line ? 0 : end + 1;
    } while (begin);
    if (!cm_csv_check_length(reader, end - start, err) || !cm_csv_add_row(reader, err))
        return false;
    reader->cursor += cm_csv_after_line_end(text, end) - start;
    reader->slice->lines++;
    reader->slice->vector_rows++;
    return true;
}

static bool take_one_by_one(cm_csv_reader *reader, cm_text text, cm_error *err)
{
    const uint32_t *next = reader->scan.separators;
    for (size_t i = 0; i < reader->scan.line_ends && cm_csv_position(reader) < reader->slice->limit; i++)
        if (!take_record(reader, text, &next, err))
            return false;
    return true;
}

/* Records that all have the same number of fields. */
typedef struct {
    cm_text text;
    const uint32_t *separators;
    size_t width, count;
    uint32_t
        starts[CM_BATCH_ROWS + 65]; /* a scan sees up to a block of line ends more than it was asked for */
} table;

/* There are as many line ends as records, so if each stands where it should, none stands elsewhere. */
static bool find_table(const cm_csv_reader *reader, table *found)
{
    const cm_scan *scan = &reader->scan;
    const cm_text text = found->text;
    size_t width = 1, columns = reader->source.header.count;
    while (!cm_csv_is_line_end(text.bytes[scan->separators[width - 1]]))
        width++;
    if (width < columns || width * scan->line_ends > scan->count)
        return false;
    bool alike = true;
    found->starts[0] = 0;
    for (size_t row = 0; row < scan->line_ends; row++) {
        const uint32_t *separators = scan->separators + row * width;
        uint32_t end = separators[width - 1];
        alike &= cm_csv_is_line_end(text.bytes[end]) & (end - separators[columns - 1] == width - columns);
        found->starts[row + 1] = (uint32_t)cm_csv_after_line_end(text, end);
    }
    found->width = width;
    found->count = CM_MIN(scan->line_ends, CM_BATCH_ROWS - reader->rows->count);
    while (cm_csv_position(reader) + found->starts[found->count - 1] >= reader->slice->limit)
        found->count--;
    return alike;
}

static bool needs_closer_look(const cm_csv_reader *reader, const table *records)
{
    bool found = false;
    for (size_t row = 0; reader->scan.high && row < records->count; row++)
        found |= starts_with_bom(records->text.bytes + records->starts[row]);
    for (size_t row = 0; records->text.length > reader->max_record && row < records->count; row++)
        found |= records->starts[row + 1] - records->starts[row] > reader->max_record;
    return found;
}

/* Returns whether any cell starts with a quote, if `look`. */
CM_INLINE bool cut_cells(const table *records, size_t column, bool look, cm_text *restrict cells)
{
    const size_t count = records->count, width = records->width, stride = column ? width : 1;
    const uint32_t *ends = records->separators + column, *befores = column ? ends - 1 : records->starts;
    const char *bytes = records->text.bytes;
    const uint32_t gap = column > 0;
    bool quoted = false;
    for (size_t row = 0; row < count; row++, ends += width, befores += stride) {
        uint32_t begin = *befores + gap;
        cells[row].bytes = bytes + begin;
        cells[row].length = *ends - begin;
        quoted |= look && bytes[begin] == '"';
    }
    return quoted;
}

static void cut_column(const cm_scan *scan, const table *records, size_t column, cm_text *restrict cells)
{
    const size_t count = records->count;
    bool quoted =
        scan->quotes ? cut_cells(records, column, true, cells) : cut_cells(records, column, false, cells);
    for (size_t row = 0; scan->blanks && row < count; row++)
        cells[row] = cm_text_trim(cells[row]);
    for (size_t row = 0; quoted && row < count; row++)
        cells[row] = without_quotes(cells[row]);
}

/* A cell whose quotes are still doubled gets the benefit of the doubt. */
static bool may_be_filler(const cm_csv_reader *reader, size_t column, size_t row)
{
    cm_text cell = reader->rows->columns[column][row];
    return cell.length == 0 || cm_csv_repeats_header(reader, column, cell) ||
           memchr(cell.bytes, '"', cell.length);
}

/* Blank rows and repeated headers show in every column, so nearly all rows are cleared by one length. */
static bool may_hold_filler(const cm_csv_reader *reader, size_t count)
{
    const cm_rows *rows = reader->rows;
    const cm_text *cells = rows->columns[rows->used[0]];
    cm_text name = cm_header_name(&reader->source.header, rows->used[0]);
    const size_t lengths[] = {name.length, cm_text_trim(name).length};
    const bool length_tells = !memchr(name.bytes, '"', name.length);
    for (size_t row = rows->count; row < rows->count + count; row++) {
        size_t length = cells[row].length, i = 0;
        if (CM_LIKELY(length && length != lengths[0] && length != lengths[1] && length_tells))
            continue;
        while (i < reader->own_used && may_be_filler(reader, rows->used[i], row))
            i++;
        if (i == reader->own_used)
            return true;
    }
    return false;
}

static bool accept_table(cm_csv_reader *reader, const table *records, cm_error *err)
{
    cm_rows *rows = reader->rows;
    const size_t first = rows->count, count = records->count;
    for (size_t i = 0; reader->scan.escapes && i < reader->own_used; i++)
        for (size_t row = first; row < first + count; row++)
            rows->columns[rows->used[i]][row] = without_escapes(rows->columns[rows->used[i]][row]);
    const uint64_t position = cm_csv_position(reader), line = reader->slice->lines;
    for (size_t row = 0; row < count; row++) {
        rows->offsets[first + row] = position + records->starts[row];
        rows->lines[first + row] = line + row;
    }
    memset(rows->shapes + first, CM_ROW_WHOLE, count);
    rows->ascii &= !reader->scan.high;
    rows->count += count;
    reader->cursor += records->starts[count];
    reader->slice->lines += count;
    reader->slice->vector_rows += count;
    return rows->count < CM_BATCH_ROWS || cm_csv_deliver(reader, err);
}

bool cm_csv_take_scanned(cm_csv_reader *reader, cm_error *err)
{
    const cm_rows *rows = reader->rows;
    table records;
    records.text = cm_csv_unread(reader);
    records.separators = reader->scan.separators;
    if (reader->own_used == 0 || !find_table(reader, &records) || needs_closer_look(reader, &records))
        return take_one_by_one(reader, records.text, err);
    for (size_t i = 0; i < reader->own_used; i++)
        cut_column(&reader->scan, &records, rows->used[i], rows->columns[rows->used[i]] + rows->count);
    if (may_hold_filler(reader, records.count))
        return take_one_by_one(reader, records.text, err);
    return accept_table(reader, &records, err);
}
