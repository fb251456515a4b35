#include "formats/event_store/block_columns.h"

#include <stdlib.h>

#include "log/exported.h"

/* The store's first value is the empty one, and a schema has some more before the others. */
#define CODE_SHIFT (CM_FIRST_VALUE_CODE - 1)

/* The columns that a projection named are there for their codes. */
static bool is_packed(const cm_store_scan *scan, uint32_t column)
{
    return scan->parts & CM_HAS_CELLS &&
           (column < scan->schema->further_count || column >= scan->schema->named_end);
}

static bool comes_as_codes(const cm_store_column *stored, const cm_column *column)
{
    return stored->coded && column->own_count == cm_texts_count(&stored->texts) + CODE_SHIFT;
}

static bool add_wanted(cm_store_block *b, uint32_t column, cm_error *err)
{
    const uint32_t source = b->scan->sources[column];
    b->wanted[b->wanted_count++] = column;
    b->event_bytes += 2 * CM_CELL_HEAD;
    if (!cm_event_store_has_texts(b->store, source))
        return true;
    const cm_store_column *stored = cm_event_store_column(b->store, source, err);
    if (stored && !comes_as_codes(stored, &b->scan->schema->columns[column]))
        b->event_bytes += 2 * cm_store_column_width(stored);
    return stored;
}

bool cm_store_block_init(cm_store_block *b, cm_error *err)
{
    const cm_schema *schema = b->scan->schema;
    b->event_bytes = sizeof(cm_event) + cm_store_column_width(&b->store->ids);
    b->wanted = cm_allocate(schema->column_count, sizeof *b->wanted, err);
    for (uint32_t column = 0; column < schema->column_count && cm_ok(err); column++)
        if (schema->columns[column].slot != CM_NO_ID || is_packed(b->scan, column))
            add_wanted(b, column, err);
    cm_event_store_expect(b->store, b->wanted_count);
    return cm_buffer_reserve(&b->text, 0, err) && cm_ok(err);
}

void cm_store_block_free(cm_store_block *b)
{
    free(b->wanted);
    cm_buffer_free(&b->text);
    cm_buffer_free(&b->codes);
    cm_buffer_free(&b->case_codes);
}

/* Offsets in a block's text have 31 bits. */
static bool reserve_text(cm_store_block *b, size_t more, cm_error *err)
{
    return b->text.length + more < 2 * CM_GIB - CM_PADDING
               ? cm_buffer_reserve(&b->text, more, err)
               : cm_fail(err, "a few rows of %s hold more than 2 GiB in the columns in use",
                         b->store->file.path);
}

static bool fill_ids(cm_store_block *b, cm_error *err)
{
    cm_texts *texts = &b->store->ids.texts;
    cm_text ids[CM_STORE_BATCH];
    for (size_t first = 0, count; (count = CM_MIN(b->block.case_count - first, CM_STORE_BATCH));
         first += count) {
        if (!cm_texts_read(texts, b->first_case + first, count, ids, err) ||
            !reserve_text(b, texts->read.length, err))
            return false;
        for (size_t i = 0; i < count; i++) {
            if (ids[i].length == 0)
                return cm_event_store_fail_case(b->store, err);
            b->block.ids[first + i] =
                (cm_span){(uint32_t)(b->text.length + (size_t)(ids[i].bytes - texts->read.bytes)),
                          (uint32_t)ids[i].length};
        }
        cm_buffer_append(&b->text, texts->read.bytes, texts->read.length, err);
    }
    return true;
}

static bool read_plain(cm_store_block *b, uint32_t column, cm_store_column *stored, uint64_t first,
                       size_t count, uint32_t *codes, cm_error *err)
{
    cm_text cells[CM_STORE_BATCH];
    size_t size = 0;
    if (!cm_store_column_cells(stored, first, count, cells, codes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        size += cm_plain_cell_size(cells[i].length);
    if (!reserve_text(b, size, err))
        return false;
    char *at = b->text.bytes + b->text.length;
    for (size_t i = 0; i < count; i++) {
        codes[i] = cells[i].length ? CM_PLAIN_CODE | (uint32_t)(at - b->text.bytes) : CM_CODE_EMPTY;
        at = cells[i].length ? cm_cell_put_plain(at, column, cells[i]) : at;
    }
    b->text.length = (size_t)(at - b->text.bytes);
    return true;
}

static bool read_coded(cm_store_column *stored, uint64_t first, size_t count, uint32_t *codes, cm_error *err)
{
    if (!cm_store_column_codes(stored, first, count, codes, err))
        return false;
    for (size_t i = 0; i < count; i++)
        codes[i] += codes[i] ? CODE_SHIFT : 0;
    return true;
}

static bool read_codes(cm_store_block *b, uint32_t column, cm_store_column *stored, uint32_t *codes,
                       cm_error *err)
{
    const bool coded = comes_as_codes(stored, &b->scan->schema->columns[column]);
    const uint64_t first = stored->per_case ? b->first_case : b->first_event;
    const size_t total = stored->per_case ? b->block.case_count : b->block.count;
    for (size_t done = 0, count; (count = CM_MIN(total - done, CM_STORE_BATCH)); done += count)
        if (coded ? !read_coded(stored, first + done, count, codes + done, err)
                  : !read_plain(b, column, stored, first + done, count, codes + done, err))
            return false;
    return true;
}

static void fill_role_codes(const cm_block *block, const cm_column *column, uint32_t source, uint32_t *codes)
{
    for (size_t i = 0; i < block->count; i++)
        codes[i] = source == CM_EXPORT_ACTIVITY ? cm_activity_code(column, block->activities[i])
                   : source == CM_EXPORT_RESOURCE
                       ? cm_resource_code(block->schema, column, block->resources[i])
                       : CM_CODE_EMPTY;
}

static bool fill_codes(cm_store_block *b, uint32_t column, uint32_t *restrict codes, cm_error *err)
{
    const cm_block *block = &b->block;
    const uint32_t source = b->scan->sources[column];
    if (!cm_event_store_has_texts(b->store, source)) {
        fill_role_codes(block, &block->schema->columns[column], source, codes);
        return true;
    }
    cm_store_column *stored = cm_event_store_column(b->store, source, err);
    uint32_t *by_case = (void *)b->case_codes.bytes;
    if (!stored || !read_codes(b, column, stored, stored->per_case ? by_case : codes, err))
        return false;
    if (stored->per_case)
        for (size_t i = 0, count = block->count; i < count; i++)
            codes[i] = by_case[block->cases[i]];
    return true;
}

/* In the block, or else beside it. */
static uint32_t *codes_of(const cm_store_block *b, size_t place)
{
    const uint32_t column = b->wanted[place];
    return b->block.schema->columns[column].slot != CM_NO_ID
               ? cm_block_codes(&b->block, column)
               : (uint32_t *)(void *)b->codes.bytes + place * b->block.count;
}

static cm_text plain_cell(const cm_store_block *b, uint32_t code)
{
    const char *cell = b->text.bytes + (code - CM_PLAIN_CODE), *end = cell;
    cm_cell_take(&end);
    return (cm_text){cell, (size_t)(end - cell)};
}

/* Adds a column's cells to the lengths of the spans. */
static size_t measure_cells(const cm_store_block *b, const uint32_t *codes)
{
    size_t total = 0;
    for (size_t i = 0; i < b->block.count; i++) {
        const size_t size = codes[i] >= CM_PLAIN_CODE ? plain_cell(b, codes[i]).length
                            : codes[i]                ? CM_CELL_HEAD
                                                      : 0;
        b->block.cells[i].length += (uint32_t)size;
        total += size;
    }
    return total;
}

static void append_cells(const cm_store_block *b, uint32_t column, const uint32_t *codes)
{
    for (size_t i = 0; i < b->block.count; i++) {
        cm_span *cells = &b->block.cells[i];
        char *const begin = b->text.bytes + cells->offset, *end = begin + cells->length;
        if (codes[i] >= CM_PLAIN_CODE) {
            const cm_text cell = plain_cell(b, codes[i]);
            end = mempcpy(end, cell.bytes, cell.length);
        } else if (codes[i])
            end = cm_cell_put_code(end, column, codes[i]);
        cells->length = (uint32_t)(end - begin);
    }
}

static bool pack_cells(cm_store_block *b, cm_error *err)
{
    cm_span *cells = memset(b->block.cells, 0, b->block.count * sizeof *cells);
    size_t total = 0;
    for (size_t place = 0; place < b->wanted_count; place++)
        if (is_packed(b->scan, b->wanted[place]))
            total += measure_cells(b, codes_of(b, place));
    if (!reserve_text(b, total, err))
        return false;
    for (size_t i = 0; i < b->block.count; i++) {
        const size_t length = cells[i].length;
        cells[i] = (cm_span){(uint32_t)b->text.length, 0};
        b->text.length += length;
    }
    for (size_t place = 0; place < b->wanted_count; place++)
        if (is_packed(b->scan, b->wanted[place]))
            append_cells(b, b->wanted[place], codes_of(b, place));
    return true;
}

bool cm_store_block_fill_columns(cm_store_block *b, cm_error *err)
{
    cm_block *block = &b->block;
    b->text.length = 0;
    if ((block->ids && !fill_ids(b, err)) ||
        !cm_buffer_reserve(&b->case_codes, block->case_count * sizeof(uint32_t), err) ||
        (block->cells &&
         !cm_buffer_reserve(&b->codes, b->wanted_count * block->count * sizeof(uint32_t), err)))
        return false;
    for (size_t place = 0; place < b->wanted_count; place++)
        if (!fill_codes(b, b->wanted[place], codes_of(b, place), err))
            return false;
    if (block->cells && !pack_cells(b, err))
        return false;
    block->text = cm_buffer_text(&b->text);
    return true;
}
