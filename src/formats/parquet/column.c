#include "formats/parquet/column.h"

#define UNREADABLE_VALUES "the values of a page cannot be read"

static const cm_parquet_field *field_of(const cm_parquet_column *c)
{
    return &c->place.file->schema.fields[c->place.column];
}

static cm_shown name_of(const cm_parquet_column *c)
{
    return cm_show(cm_header_name(&c->place.file->schema.names, c->place.column));
}

static bool enter_group(cm_parquet_column *c, size_t group, cm_error *err)
{
    const cm_parquet_file *file = c->place.file;
    const cm_parquet_chunk *chunk = cm_parquet_chunk_of(file, group, c->place.column);
    c->place.group = group;
    c->row = c->page_end = file->first_rows[group];
    c->next_page = chunk->begin;
    c->dictionary_page.body = 0;
    c->dictionary_loaded = false;
    if (chunk->encrypted)
        return cm_fail(err, "%s: column %s is encrypted; export the file again without encryption",
                       file->path, name_of(c).text);
    if (!cm_codec_is_known(chunk->codec))
        return cm_fail(err, "%s: column %s is compressed with %s; export it again with Snappy or zstd",
                       file->path, name_of(c).text,
                       chunk->codec == CM_CODEC_LZO ? "LZO" : "an unknown codec");
    return chunk->values == file->first_rows[group + 1] - c->row ||
           cm_parquet_fail_damaged(c->place, "it has another number of values than of rows", err);
}

/* Walks on to the page that holds a row. */
static bool find_page(cm_parquet_column *c, uint64_t row, cm_parquet_page *page, cm_error *err)
{
    do {
        if (!cm_parquet_page_find(c->place, c->next_page, page, err))
            return false;
        c->next_page = page->body + page->size;
        c->row = c->page_end;
        if (page->type == CM_PAGE_DATA || page->type == CM_PAGE_DATA_V2)
            c->page_end += page->values;
        else if (page->type == CM_PAGE_DICTIONARY && !c->dictionary_page.body)
            c->dictionary_page = *page;
        else if (page->type != CM_PAGE_INDEX)
            return cm_parquet_fail_damaged(c->place, "a page is of an unexpected kind", err);
    } while (c->page_end <= row);
    return c->page_end <= c->place.file->first_rows[c->place.group + 1] ||
           cm_parquet_fail_damaged(c->place, "its pages have more values than it has rows", err);
}

static unsigned reversed(unsigned bits, unsigned width)
{
    unsigned result = 0;
    for (; width; width--, bits >>= 1)
        result = result << 1 | (bits & 1);
    return result;
}

/* The oldest files pack levels from the highest bit of each byte down. Mirroring each byte gives the usual
 * order, but with each level mirrored too. */
static void mirror_levels(cm_parquet_column *c, cm_text levels, unsigned width)
{
    for (size_t i = 0; i < levels.length; i++)
        c->page.bytes[i] = (char)reversed((uint8_t)levels.bytes[i], 8);
    c->levels = cm_runs_packed(levels, width);
    c->filled_level = reversed(c->filled_level, width);
}

/* A row's definition level counts the optional fields on its path that are there. All of them are, unless its
 * value or a struct around it is null. */
static void take_levels(cm_parquet_column *c, const cm_parquet_page *page, cm_cursor *cursor)
{
    c->filled_level = field_of(c)->level;
    const unsigned width = cm_bits_needed(c->filled_level);
    if (page->type == CM_PAGE_DATA_V2) {
        cm_cursor_take(cursor, page->repetitions_size);
        c->levels = cm_runs_over(cm_cursor_take(cursor, page->levels_size), width);
    } else if (width && page->level_encoding == CM_ENCODING_BIT_PACKED)
        mirror_levels(c, cm_cursor_take(cursor, ((uint64_t)page->values * width + 7) / 8), width);
    else if (width && cm_cursor_expect(cursor, page->level_encoding == CM_ENCODING_RLE))
        c->levels = cm_runs_over(cm_cursor_take(cursor, cm_cursor_fixed(cursor, 4)), width);
}

static bool start_codes(cm_parquet_column *c, cm_text bytes, const cm_column_forms *forms, cm_error *err)
{
    if (!c->dictionary_page.body)
        return cm_parquet_fail_damaged(c->place, "its dictionary is missing", err);
    if (!c->dictionary_loaded &&
        !cm_parquet_dictionary_load(&c->dictionary, c->place, &c->dictionary_page, forms, err))
        return false;
    c->dictionary_loaded = true;
    c->ascii = c->dictionary.ascii;
    c->longest = c->dictionary.longest;
    /* The width of the codes comes first, but a page of nulls may have no bytes at all. */
    c->codes = bytes.length ? cm_runs_over(cm_text_after(bytes, 1), (uint8_t)bytes.bytes[0])
                            : cm_runs_over(bytes, 0);
    return true;
}

static bool start_values(cm_parquet_column *c, int32_t encoding, cm_text bytes, cm_error *err)
{
    const cm_parquet_field *field = field_of(c);
    if (!cm_parquet_values_start(&c->decoder.values, c->place.file, field, encoding, bytes))
        return cm_fail(err, "%s: column %s is damaged, or has an encoding that is not known (number %d)",
                       c->place.file->path, name_of(c).text, encoding);
    /* Lengths below 128 pass as ASCII too, so one sweep over the page mostly settles it. */
    const cm_cursor *texts = &c->decoder.values.cursor;
    c->ascii = (field->kind != CM_HOLDS_STRING && field->kind != CM_HOLDS_BINARY) ||
               (encoding != CM_ENCODING_BYTE_STREAM_SPLIT &&
                cm_text_is_ascii((cm_text){texts->at, cm_cursor_left(texts)}));
    return true;
}

static bool start_page(cm_parquet_column *c, const cm_parquet_page *page, const cm_column_forms *forms,
                       cm_error *err)
{
    if (!cm_parquet_page_load(c->place, page, &c->page, err))
        return false;
    cm_cursor cursor = cm_cursor_over(cm_buffer_text(&c->page));
    take_levels(c, page, &cursor);
    if (cursor.failed)
        return cm_parquet_fail_damaged(c->place, UNREADABLE_VALUES, err);
    const cm_text bytes = {cursor.at, cm_cursor_left(&cursor)};
    c->coded = page->encoding == CM_ENCODING_RLE_DICTIONARY || page->encoding == CM_ENCODING_PLAIN_DICTIONARY;
    return c->coded ? start_codes(c, bytes, forms, err) : start_values(c, page->encoding, bytes, err);
}

/* Returns how many of the next rows are not null. Unless all are, `filled` becomes 1 for those and else 0. */
static size_t read_levels(cm_parquet_column *c, size_t count, uint32_t *filled)
{
    const uint32_t level = c->filled_level;
    if (!level || cm_runs_skip_if_all(&c->levels, count, level))
        return count;
    cm_runs_read(&c->levels, count, filled);
    uint32_t total = 0;
    for (size_t row = 0; row < count; row++)
        total += filled[row] = filled[row] == level;
    return total;
}

static bool levels_are_sound(const cm_parquet_column *c)
{
    return !c->filled_level || !c->levels.cursor.failed;
}

static bool skip_rows(cm_parquet_column *c, uint64_t count, cm_error *err)
{
    uint32_t filled[CM_BATCH_ROWS];
    uint64_t values = 0;
    c->row += count;
    for (size_t step; count; count -= step) {
        step = CM_MIN(count, CM_BATCH_ROWS);
        values += read_levels(c, step, filled);
    }
    if (c->coded)
        cm_runs_skip(&c->codes, values);
    return (levels_are_sound(c) &&
            (c->coded ? !c->codes.cursor.failed : cm_parquet_values_skip(&c->decoder.values, values, err))) ||
           cm_parquet_fail_damaged(c->place, UNREADABLE_VALUES, err);
}

static bool move_to(cm_parquet_column *c, uint64_t row, const cm_column_forms *forms, cm_error *err)
{
    const cm_parquet_file *file = c->place.file;
    if ((!c->placed || row < c->row || row >= file->first_rows[c->place.group + 1]) &&
        !enter_group(c, cm_parquet_group_of(file, row), err))
        return false;
    cm_parquet_page page;
    if (row >= c->page_end && (!find_page(c, row, &page, err) || !start_page(c, &page, forms, err)))
        return false;
    return row == c->row || skip_rows(c, row - c->row, err);
}

bool cm_parquet_column_seek(cm_parquet_column *c, uint64_t row, const cm_column_forms *forms, cm_error *err)
{
    c->placed &= c->as_text == forms->needs_text && c->as_times == (forms->times != NULL);
    c->as_text = forms->needs_text;
    c->as_times = forms->times != NULL;
    return c->placed = move_to(c, row, forms, err);
}

/* Moves the first `values` items apart to the rows that are filled, and puts `null` in the others. It goes
 * from the last row up, so that no item is overwritten before it has moved. */
#define SPREAD(items, values, count, filled, null)              \
    for (size_t row = count, value = values; value < row;) {    \
        value -= (filled)[--row];                               \
        (items)[row] = (filled)[row] ? (items)[value] : (null); \
    }

static bool read_coded(cm_parquet_column *c, size_t count, size_t values, const uint32_t *filled,
                       cm_text *restrict cells, cm_column_forms *forms)
{
    const cm_parquet_dictionary *dictionary = &c->dictionary;
    const uint32_t null = dictionary->count;
    uint32_t own_codes[CM_BATCH_ROWS], *codes = forms->codes ? forms->codes : own_codes, unknown = 0;
    cm_runs_read(&c->codes, values, codes);
    for (size_t i = 0; i < values; i++)
        unknown |= codes[i] >= null;
    if (unknown || c->codes.cursor.failed)
        return false;
    SPREAD(codes, values, count, filled, null)
    const cm_text *entries = dictionary->cells;
    for (size_t row = 0; entries && row < count; row++)
        cells[row] = entries[codes[row]];
    for (size_t row = 0; forms->times && row < count; row++)
        forms->times[row] = dictionary->times[codes[row]];
    forms->dictionary = forms->codes ? c->place.group + 1 : 0;
    forms->code_count = null + 1;
    return true;
}

static bool read_values(cm_parquet_column *c, size_t count, size_t values, const uint32_t *filled,
                        cm_text *cells, cm_column_forms *forms, cm_error *err)
{
    if (!cm_parquet_decode(&c->decoder, values, forms->needs_text ? cells : NULL, forms->times, err))
        return false;
    const cm_text empty = cm_empty_cell();
    if (forms->needs_text)
        SPREAD(cells, values, count, filled, empty)
    if (forms->times)
        SPREAD(forms->times, values, count, filled, CM_NO_TIME)
    c->longest = cm_parquet_decoder_longest(&c->decoder);
    forms->dictionary = 0;
    return true;
}

bool cm_parquet_column_read(cm_parquet_column *c, size_t count, cm_text *cells, cm_column_forms *forms,
                            cm_error *err)
{
    uint32_t filled[CM_BATCH_ROWS];
    const size_t values = read_levels(c, count, filled);
    c->row += count;
    /* NaN is as good as null. */
    c->has_nulls = values < count || field_of(c)->kind == CM_HOLDS_FLOAT;
    c->placed = levels_are_sound(c) && (c->coded ? read_coded(c, count, values, filled, cells, forms)
                                                 : read_values(c, count, values, filled, cells, forms, err));
    return c->placed || cm_parquet_fail_damaged(c->place, UNREADABLE_VALUES, err);
}

void cm_parquet_column_free(cm_parquet_column *c)
{
    cm_parquet_dictionary_free(&c->dictionary);
    cm_parquet_decoder_free(&c->decoder);
    cm_buffer_free(&c->page);
}
