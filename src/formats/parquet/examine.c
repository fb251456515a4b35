/* Slices are ranges of bytes, and budgets count the bytes of rows as text. So each row of a Parquet file is
 * given the same number of offsets: about as many as its cells have bytes. */
#include <ctype.h>

#include "formats/columns/columns.h"
#include "formats/parquet/page.h"
#include "formats/parquet/parquet.h"

#define ROLES_WIDTH 64  /* what the usual roles take together */
#define LEAST_ROW 32    /* however little a row holds, it becomes a record */
#define NUMBER_WIDTH 12 /* or of a time */
#define MOST_GRAIN (24 * CM_MIB)

bool cm_parquet_recognises(cm_text start)
{
    /* The magic alone could start a CSV header, but a control character soon follows it. */
    if (!cm_text_starts_with(start, CM_PARQUET_MAGIC) &&
        !cm_text_starts_with(start, CM_PARQUET_ENCRYPTED_MAGIC))
        return false;
    for (size_t i = CM_PARQUET_MAGIC_SIZE; i < CM_MIN(start.length, 16); i++)
        if ((uint8_t)start.bytes[i] < ' ' && !isspace(start.bytes[i]))
            return true;
    return false;
}

/* Codes take far less than their texts, whose length only the dictionary's header tells. A fault is left for
 * the reading proper. */
static uint64_t width_of_entries(cm_parquet_file *file, size_t column)
{
    cm_parquet_page page;
    const cm_parquet_chunk *chunk = cm_parquet_chunk_of(file, 0, column);
    bool found = !chunk->encrypted && cm_parquet_page_find((cm_parquet_place){file, 0, column}, chunk->begin,
                                                           &page, &(cm_error){0});
    return found && page.type == CM_PAGE_DICTIONARY && page.values ? page.decoded_size / page.values : 0;
}

static uint64_t width_of_column(cm_parquet_file *file, size_t column, bool closely)
{
    const cm_parquet_field *field = &file->schema.fields[column];
    if (field->kind == CM_HOLDS_LIST)
        return 0;
    if (field->type != CM_PARQUET_BYTE_ARRAY)
        return CM_MAX(NUMBER_WIDTH, field->size);
    cm_sum bytes = 0;
    for (size_t group = 0; group < file->group_count; group++)
        bytes += cm_parquet_chunk_of(file, group, column)->decoded_size;
    const uint64_t stored = (uint64_t)CM_MIN(bytes / cm_parquet_rows(file), UINT32_MAX);
    const uint64_t entries = closely ? width_of_entries(file, column) : NUMBER_WIDTH;
    return CM_MAX(stored, entries);
}

/* A job that names its columns uses few, but the widest may be among them. */
static uint64_t width_of_row(cm_parquet_file *file)
{
    const bool all_wanted = cm_columns_all_wanted(file->options);
    uint64_t total = 0, widest = 0;
    for (size_t column = 0; column < file->schema.names.count; column++) {
        const uint64_t width = width_of_column(file, column, all_wanted);
        total += width;
        widest = CM_MAX(widest, width);
    }
    const uint64_t width = all_wanted ? total : CM_MIN(total, ROLES_WIDTH + widest);
    return CM_CLAMP(width, LEAST_ROW, (UINT64_C(1) << CM_OFFSET_BITS) / cm_parquet_rows(file) - 1);
}

/* A row group, or an equal part of one. The last group is mostly a remainder, so it does not count. */
static uint64_t grain_of(const cm_parquet_file *file, uint64_t row_size)
{
    const size_t groups = CM_MAX(file->group_count - 1, 1);
    const uint64_t size = file->first_rows[groups] * row_size / groups;
    return size / (size / MOST_GRAIN + 1);
}

bool cm_parquet_examine(cm_input *input, const cm_options *options, cm_error *err)
{
    cm_parquet_file file;
    input->facts.decoded_size = 0;
    if (cm_parquet_file_open(&file, input, options, err) && file.group_count) {
        const uint64_t row_size = width_of_row(&file);
        input->facts.decoded_size = cm_parquet_rows(&file) * row_size;
        input->facts.grain = grain_of(&file, row_size);
    }
    cm_parquet_file_close(&file);
    return cm_ok(err);
}
