/* A Parquet file as a source. Its units and its lines are rows, each `row_size` offsets long. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "formats/columns/columns.h"
#include "formats/parquet/column.h"
#include "formats/parquet/parquet.h"
#include "log/exported.h"

typedef struct {
    cm_source source;
    cm_parquet_file file;
    uint64_t row_size;
    cm_parquet_column **columns; /* each is made when it is first in use */
    bool *holds_times, *holds_lists;
} reader;

static uint64_t row_at_or_after(const reader *r, uint64_t offset)
{
    return CM_MIN(offset / r->row_size + (offset % r->row_size != 0), cm_parquet_rows(&r->file));
}

/* Where slices meet. Two ranks would both decompress the pages around a cut, so one that is near the border
 * of two row groups moves there. */
static uint64_t cut_at(const reader *r, const cm_slice *slice, uint64_t offset)
{
    const uint64_t row = row_at_or_after(r, offset);
    if (row == cm_parquet_rows(&r->file))
        return row;
    const uint64_t *borders = &r->file.first_rows[cm_parquet_group_of(&r->file, row)];
    const uint64_t before = row - borders[0], after = borders[1] - row;
    return CM_MIN(before, after) > slice->slack / r->row_size ? row : borders[after < before];
}

static cm_parquet_column *column_at(reader *r, size_t index, cm_error *err)
{
    if (!r->columns[index] && (r->columns[index] = cm_allocate(1, sizeof **r->columns, err)))
        r->columns[index]->place = (cm_parquet_place){.file = &r->file, .column = index};
    return r->columns[index];
}

static bool prepare_columns(reader *r, const cm_rows *rows, size_t used, cm_error *err)
{
    for (const uint32_t *column = rows->used; column < rows->used + used; column++) {
        if (r->holds_lists[*column])
            return cm_fail(
                err,
                "%s: column %s holds lists or maps, but a cell can have only one value; export the "
                "value that you need as a column of its own",
                r->file.path, cm_show(cm_header_name(&r->source.header, *column)).text);
        if (!column_at(r, *column, err))
            return false;
    }
    return true;
}

/* A batch ends with the first page that does, so that its cells can point into the pages. */
static bool fill_batch(reader *r, uint64_t first, uint64_t end, cm_rows *rows, size_t used, size_t *longest,
                       cm_error *err)
{
    end = CM_MIN(end, first + CM_BATCH_ROWS);
    for (const uint32_t *index = rows->used; index < rows->used + used; index++) {
        if (!cm_parquet_column_seek(r->columns[*index], first, &rows->forms[*index], err))
            return false;
        end = CM_MIN(end, r->columns[*index]->page_end);
    }
    rows->count = end - first;
    rows->ascii = rows->all_whole = true;
    rows->traced = false;
    *longest = 0;
    for (const uint32_t *index = rows->used; index < rows->used + used; index++) {
        cm_parquet_column *column = r->columns[*index];
        if (!cm_parquet_column_read(column, rows->count, rows->columns[*index], &rows->forms[*index], err))
            return false;
        rows->ascii &= column->ascii;
        *longest += column->longest;
    }
    return true;
}

static void number_rows(cm_rows *rows, uint64_t first, uint64_t line, uint64_t row_size)
{
    uint64_t offset = first * row_size;
    for (size_t row = 0, count = rows->count; row < count; row++, offset += row_size) {
        rows->offsets[row] = offset;
        rows->lines[row] = line + row;
    }
}

static size_t rows_within(const cm_rows *rows, size_t used, uint64_t most_bytes)
{
    for (size_t row = 0; row < rows->count; row++) {
        uint64_t bytes = 0;
        for (size_t i = 0; i < used; i++)
            bytes += rows->columns[rows->used[i]][row].length;
        if (bytes > most_bytes)
            return row;
    }
    return rows->count;
}

/* Marks the rows that have a value in a column that is not in use. */
static bool find_values(reader *r, size_t index, uint64_t first, size_t count, bool *filled, cm_error *err)
{
    cm_parquet_column *column = column_at(r, index, err);
    cm_column_forms forms = {.needs_text = true};
    cm_text cells[CM_BATCH_ROWS];
    for (size_t done = 0, step; done < count; done += step) {
        if (!column || !cm_parquet_column_seek(column, first + done, &forms, err))
            return false;
        step = CM_MIN(count - done, column->page_end - first - done);
        if (!cm_parquet_column_read(column, step, cells, &forms, err))
            return false;
        for (size_t row = 0; row < step; row++)
            filled[done + row] |= cells[row].length > 0;
    }
    return true;
}

/* A row of nulls is passed over, as a blank one is in CSV. Only for those are other columns read. */
static bool drop_blank_rows(reader *r, uint64_t first, cm_rows *rows, size_t used, cm_error *err)
{
    for (size_t i = 0; i < used; i++)
        if (!r->columns[rows->used[i]]->has_nulls)
            return true;
    bool filled[CM_BATCH_ROWS] = {0};
    for (const uint32_t *index = rows->used; index < rows->used + used; index++)
        for (size_t row = 0; row < rows->count; row++)
            filled[row] |= rows->columns[*index][row].length ||
                           (rows->forms[*index].times && rows->forms[*index].times[row] != CM_NO_TIME);
    for (size_t index = 0; index < r->source.header.count && memchr(filled, false, rows->count); index++)
        if (!rows->columns[index] && !r->holds_lists[index] &&
            !find_values(r, index, first, rows->count, filled, err))
            return false;
    cm_rows_keep(rows, filled);
    return true;
}

/* The first column that passes the limit does not show how much all of them need. */
static bool explain_memory(reader *r, uint64_t row, const cm_rows *rows, size_t used, cm_error *err)
{
    const uint64_t refused = r->file.refused;
    if (!refused)
        return false;
    uint64_t needed = r->file.group_count * r->file.schema.leaf_count * sizeof *r->file.chunks, packed = 0;
    r->file.held = 0; /* so that the headers can be read */
    for (size_t i = 0; i < used; i++)
        needed += cm_parquet_chunk_memory(
            (cm_parquet_place){&r->file, cm_parquet_group_of(&r->file, row), rows->used[i]}, &packed);
    cm_error_clear(err);
    return cm_parquet_fail_memory(&r->file, "the pages of its columns in use",
                                  CM_MAX(refused, needed + packed), err);
}

static bool read_rows(reader *r, uint64_t begin, uint64_t end, cm_slice *slice, cm_rows *rows,
                      cm_row_sink sink, cm_error *err)
{
    const size_t used = cm_rows_used_below(rows, r->source.header.count);
    const uint64_t max_record = r->file.options->max_record;
    if (!prepare_columns(r, rows, used, err))
        return false;
    for (uint64_t first = begin, count; first < end; first += count) {
        size_t longest;
        if (!fill_batch(r, first, end, rows, used, &longest, err))
            return explain_memory(r, first, rows, used, err);
        count = rows->count;
        const size_t fitting = rows->count =
            longest > max_record ? rows_within(rows, used, max_record) : count;
        number_rows(rows, first, first - begin, r->row_size);
        if (!drop_blank_rows(r, first, rows, used, err))
            return explain_memory(r, first, rows, used, err);
        if (rows->count && !sink.take(sink.context, rows, err))
            return false;
        if (fitting < count) {
            slice->failed_at_line = true;
            slice->failed_line = first - begin + fitting;
            return cm_fail(err, "the row is longer than %s; raise --max-record",
                           cm_show_size(max_record).text);
        }
    }
    return true;
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    reader *r = (reader *)source;
    const uint64_t begin = slice->guess ? cut_at(r, slice, slice->begin) : row_at_or_after(r, slice->begin);
    const uint64_t cut = cut_at(r, slice, slice->limit), end = CM_MAX(begin, cut);
    slice->begin = begin * r->row_size;
    slice->end = end * r->row_size;
    slice->lines = end - begin;
    slice->at_end = end == cm_parquet_rows(&r->file);
    return read_rows(r, begin, end, slice, rows, sink, err);
}

static void close_source(cm_source *source)
{
    reader *r = (reader *)source;
    for (size_t column = 0; r->columns && column < r->file.schema.names.count; column++) {
        if (r->columns[column])
            cm_parquet_column_free(r->columns[column]);
        free(r->columns[column]);
    }
    free(r->columns);
    free(r->holds_times);
    free(r->holds_lists);
    cm_parquet_file_close(&r->file);
    free(r);
}

static bool describe_columns(reader *r, cm_error *err)
{
    const cm_parquet_schema *schema = &r->file.schema;
    r->source.header = schema->names; /* which the file frees */
    r->columns = cm_allocate(schema->names.count, sizeof *r->columns, err);
    r->source.holds_times = r->holds_times = cm_allocate(schema->names.count, sizeof(bool), err);
    r->source.holds_lists = r->holds_lists = cm_allocate(schema->names.count, sizeof(bool), err);
    for (size_t column = 0; cm_ok(err) && column < schema->names.count; column++) {
        r->holds_times[column] = cm_parquet_is_time(&schema->fields[column]);
        r->holds_lists[column] = schema->fields[column].kind == CM_HOLDS_LIST;
    }
    return cm_ok(err);
}

/* A log that `convert` wrote without times has only nulls for its starts. */
static bool is_converted_without_times(const cm_parquet_file *file)
{
    const cm_header *names = &file->schema.names;
    bool untimed = file->group_count && names->count > CM_EXPORT_FURTHER &&
                   cm_header_exported(names, names->count) == CM_EXPORTED_TABLE &&
                   cm_text_equal(cm_header_name(names, CM_EXPORT_START), cm_text_of("start"));
    for (size_t group = 0; untimed && group < file->group_count; group++)
        untimed = cm_parquet_chunk_of(file, group, CM_EXPORT_START)->all_null;
    return untimed;
}

static bool find_row_size(reader *r, cm_error *err)
{
    const uint64_t rows = cm_parquet_rows(&r->file), size = r->source.input.facts.decoded_size;
    r->row_size = rows ? size / rows : 1;
    return (r->row_size && r->row_size * rows == size) ||
           cm_fail(err, "%s changed while it was being read", r->file.path);
}

cm_source *cm_parquet_source(const cm_input *input, const cm_options *options, const cm_words *wanted,
                             cm_error *err)
{
    (void)wanted;
    reader *r = cm_allocate(1, sizeof *r, err);
    if (!r)
        return NULL;
    cm_source *source = &r->source;
    *source = (cm_source){.input = *input, .read = read_slice, .close = close_source};
    if (!cm_parquet_file_open(&r->file, input, options, err) || !find_row_size(r, err) ||
        !describe_columns(r, err)) {
        close_source(source);
        return NULL;
    }
    source->untimed =
        !options->no_time && !options->time_columns.count && is_converted_without_times(&r->file);
    snprintf(source->dialect, sizeof source->dialect, "Parquet%s", source->untimed ? ", with no times" : "");
    return source;
}
