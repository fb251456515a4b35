#include "formats/parquet/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/number.h"

#define TAIL_SIZE (4 + CM_PARQUET_MAGIC_SIZE) /* the footer's length, and the magic once more */
#define MOST_HELD (4 * CM_GIB)                /* without --memory */
#define ALWAYS_HELD (16 * CM_MIB)             /* within what a rank may take beside its budget */
#define SHARE_OF_BUDGET 8
#define MOST_ROWS (UINT64_C(1) << 38) /* so that each has 64 offsets of its own (see cm_position) */

bool cm_parquet_fail_memory(const cm_parquet_file *file, const char *what, uint64_t needed, cm_error *err)
{
    return cm_fail(err,
                   "%s needs about %s for %s, which is more than this budget leaves; give --memory %" PRIu64
                   "M, or write the file with smaller pages or fewer columns",
                   file->path, cm_show_size(needed).text, what,
                   (needed + needed / 4 - ALWAYS_HELD) * SHARE_OF_BUDGET / CM_MIB + 1);
}

bool cm_parquet_reserve(cm_parquet_file *file, cm_buffer *buffer, uint64_t extra, cm_error *err)
{
    const size_t before = buffer->capacity;
    if (before - buffer->length > extra)
        return true;
    const uint64_t budget = file->options->memory, needed = file->held - before + buffer->length + extra;
    if (needed > (budget ? ALWAYS_HELD + budget / SHARE_OF_BUDGET : MOST_HELD)) {
        file->refused = needed;
        return cm_parquet_fail_memory(file, "its footer", needed, err);
    }
    /* Pages of a column differ a little, and doubling would waste much of the budget. */
    size_t capacity = buffer->length + extra + (buffer->length + extra) / 8 + 1;
    char *bytes = realloc(buffer->bytes, capacity + CM_PADDING);
    if (!bytes)
        return cm_fail_memory(err);
    *buffer = (cm_buffer){bytes, buffer->length, capacity};
    file->held += capacity - before;
    return true;
}

bool cm_parquet_file_read(cm_parquet_file *file, uint64_t offset, size_t size, cm_buffer *into, cm_error *err)
{
    into->length = 0;
    if (!cm_parquet_reserve(file, into, size, err))
        return false;
    into->length = size;
    return cm_file_read(file->descriptor, file->path, into->bytes, size, file->base + offset, err);
}

static bool counts_only_nulls(cm_cursor *statistics, uint64_t values)
{
    bool all_null = false;
    CM_FOR_THRIFT_FIELDS (field, statistics)
        if (field.id == 3 && field.type == CM_THRIFT_I64) { /* null_count, which some writers give as -1 */
            field.taken = true;
            all_null = (uint64_t)cm_cursor_zigzag(statistics) == values;
        }
    return all_null;
}

static void read_chunk_metadata(cm_cursor *cursor, cm_parquet_chunk *chunk)
{
    enum { CODEC = 4, VALUES, DECODED_SIZE, SIZE, DATA_PAGE = 9, DICTIONARY_PAGE = 11, STATISTICS };
    uint64_t dictionary = 0;
    CM_FOR_THRIFT_FIELDS (field, cursor)
        if (field.id == CODEC)
            chunk->codec = cm_thrift_i32(&field);
        else if (field.id == VALUES)
            chunk->values = cm_thrift_size64(&field);
        else if (field.id == DECODED_SIZE)
            chunk->decoded_size = cm_thrift_size64(&field);
        else if (field.id == SIZE)
            chunk->size = cm_thrift_size64(&field);
        else if (field.id == DATA_PAGE)
            chunk->begin = cm_thrift_size64(&field);
        else if (field.id == DICTIONARY_PAGE)
            dictionary = cm_thrift_size64(&field);
        else if (field.id == STATISTICS)
            chunk->all_null = counts_only_nulls(cm_thrift_struct(&field), chunk->values);
    /* Some writers give 0 for a dictionary that they do not have. */
    if (dictionary && dictionary < chunk->begin)
        chunk->begin = dictionary;
}

static cm_parquet_chunk read_chunk(const cm_parquet_file *file, cm_cursor *cursor, cm_error *err)
{
    enum { OTHER_FILE = 1, METADATA = 3, ENCRYPTION = 8 };
    cm_parquet_chunk chunk = {0};
    bool described = false;
    CM_FOR_THRIFT_FIELDS (field, cursor) {
        if (field.id == OTHER_FILE && cm_thrift_binary(&field).length)
            cm_error_set(err, CM_FAILED, "%s only lists the rows of other Parquet files; give those instead",
                         file->path);
        else if (field.id == METADATA)
            read_chunk_metadata(cm_thrift_struct(&field), &chunk);
        chunk.encrypted |= field.id == ENCRYPTION;
        described |= field.id == METADATA || field.id == ENCRYPTION;
    }
    cm_cursor_expect(cursor, described && cm_ok(err));
    return chunk;
}

/* Returns its number of rows. */
static uint64_t read_group(const cm_parquet_file *file, cm_cursor *cursor, cm_parquet_chunk *chunks,
                           cm_error *err)
{
    enum { CHUNKS = 1, ROWS = 3 };
    uint64_t rows = 0;
    CM_FOR_THRIFT_FIELDS (field, cursor)
        if (field.id == ROWS)
            rows = cm_thrift_size64(&field);
        else if (field.id == CHUNKS &&
                 cm_cursor_expect(cursor, cm_thrift_structs(&field) == file->schema.leaf_count))
            for (size_t leaf = 0; leaf < file->schema.leaf_count; leaf++)
                chunks[leaf] = read_chunk(file, cursor, err);
    return rows;
}

static void read_groups(cm_parquet_file *file, cm_thrift_field *list, cm_error *err)
{
    const size_t count = cm_thrift_structs(list), leaves = file->schema.leaf_count;
    cm_cursor *cursor = list->cursor;
    /* No chunk is described in under four bytes, which bounds the memory by the size of the footer. */
    if (!cm_cursor_expect(cursor, !file->first_rows && count * leaves <= cm_cursor_left(cursor) / 4))
        return;
    file->first_rows = cm_allocate(count + 1, sizeof *file->first_rows, err);
    file->chunks = cm_allocate(count * leaves, sizeof *file->chunks, err);
    for (size_t i = 0; i < count && cm_cursor_expect(cursor, cm_ok(err)); i++) {
        const size_t group = file->group_count;
        uint64_t rows = read_group(file, cursor, file->chunks + group * leaves, err);
        file->first_rows[group + 1] = file->first_rows[group] + rows;
        file->group_count += rows > 0;
        cm_cursor_expect(cursor, cm_parquet_rows(file) <= MOST_ROWS);
    }
}

static bool parse_footer(cm_parquet_file *file, cm_text footer, cm_error *err)
{
    enum { SCHEMA = 2, ROWS, GROUPS };
    cm_cursor cursor = cm_cursor_over(footer);
    uint64_t rows = 0;
    CM_FOR_THRIFT_FIELDS (field, &cursor)
        if (field.id == SCHEMA && cm_cursor_expect(&cursor, !file->first_rows))
            cm_parquet_schema_read(&file->schema, &field, file->path, err);
        else if (field.id == ROWS)
            rows = cm_thrift_size64(&field);
        else if (field.id == GROUPS)
            read_groups(file, &field, err);
    /* Early versions of parquet-rs leave the total at 0. */
    if (cursor.failed || !file->first_rows || (rows && rows != cm_parquet_rows(file)) ||
        (cm_parquet_rows(file) && !file->schema.names.count))
        return cm_fail(err, "%s is damaged: its Parquet footer cannot be read; copy or export it again",
                       file->path);
    return cm_ok(err);
}

static bool read_footer(cm_parquet_file *file, uint64_t size, cm_error *err)
{
    char tail[TAIL_SIZE] = {0};
    if (size >= CM_PARQUET_MAGIC_SIZE + TAIL_SIZE &&
        !cm_file_read(file->descriptor, file->path, tail, TAIL_SIZE, file->base + size - TAIL_SIZE, err))
        return false;
    if (memcmp(tail + 4, CM_PARQUET_ENCRYPTED_MAGIC, CM_PARQUET_MAGIC_SIZE) == 0)
        return cm_fail(err, "%s is an encrypted Parquet file; export it again without encryption",
                       file->path);
    const size_t length = cm_load32(tail);
    if (memcmp(tail + 4, CM_PARQUET_MAGIC, CM_PARQUET_MAGIC_SIZE) != 0 ||
        length > size - TAIL_SIZE - CM_PARQUET_MAGIC_SIZE)
        return cm_fail(err,
                       "%s is cut off, or still being written: it starts as a Parquet file, but does not end "
                       "with a footer; copy or export it again",
                       file->path);
    file->pages_end = size - TAIL_SIZE - length;
    cm_buffer footer = {0};
    bool read = cm_parquet_file_read(file, file->pages_end, length, &footer, err) &&
                parse_footer(file, cm_buffer_text(&footer), err);
    cm_buffer_free(&footer);
    file->held = file->group_count * file->schema.leaf_count * sizeof *file->chunks;
    return read;
}

bool cm_parquet_file_open(cm_parquet_file *file, const cm_input *input, const cm_options *options,
                          cm_error *err)
{
    *file = (cm_parquet_file){.path = input->path,
                              .options = options,
                              .base = input->facts.origin.offset,
                              .descriptor = open(cm_input_file(input), O_RDONLY | O_CLOEXEC)};
    if (file->descriptor < 0)
        return cm_fail_system(err, "cannot read %s", input->path);
    return read_footer(file, input->facts.size, err);
}

void cm_parquet_file_close(cm_parquet_file *file)
{
    if (file->descriptor >= 0)
        close(file->descriptor);
    cm_parquet_schema_free(&file->schema);
    free(file->first_rows);
    free(file->chunks);
    cm_buffer_free(&file->packed);
    cm_codecs_free(&file->codecs);
    cm_zone_free(file->zone);
    *file = (cm_parquet_file){.descriptor = -1};
}

size_t cm_parquet_group_of(const cm_parquet_file *file, uint64_t row)
{
    size_t low = 0, high = file->group_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (file->first_rows[middle] <= row)
            low = middle;
        else
            high = middle;
    }
    return low;
}
