#include "formats/parquet/values.h"

#define LENGTH_SIZE 4

static bool start_truths(cm_parquet_values *values, cm_text bytes)
{
    if (values->encoding == CM_ENCODING_PLAIN)
        values->truths = cm_runs_packed(bytes, 1);
    else
        values->truths =
            cm_runs_over(cm_cursor_take(&values->cursor, cm_cursor_fixed(&values->cursor, LENGTH_SIZE)), 1);
    return values->encoding == CM_ENCODING_PLAIN || values->encoding == CM_ENCODING_RLE;
}

static cm_deltas take_deltas(cm_cursor *cursor)
{
    cm_deltas deltas = cm_deltas_over(*cursor);
    *cursor = cm_deltas_rest(deltas);
    return deltas;
}

bool cm_parquet_values_start(cm_parquet_values *values, cm_parquet_file *file, const cm_parquet_field *field,
                             int32_t encoding, cm_text bytes)
{
    *values = (cm_parquet_values){.file = file,
                                  .field = field,
                                  .encoding = encoding,
                                  .cursor = cm_cursor_over(bytes),
                                  .built = values->built};
    if (field->type == CM_PARQUET_BOOLEAN)
        return start_truths(values, bytes);
    switch (encoding) {
    case CM_ENCODING_DELTA_BINARY_PACKED:
        values->deltas = cm_deltas_over(values->cursor);
        return field->type == CM_PARQUET_INT32 || field->type == CM_PARQUET_INT64;
    case CM_ENCODING_DELTA_BYTE_ARRAY:
        values->prefixes = take_deltas(&values->cursor);
        values->deltas = take_deltas(&values->cursor);
        return field->type >= CM_PARQUET_BYTE_ARRAY;
    case CM_ENCODING_DELTA_LENGTH_BYTE_ARRAY:
        values->deltas = take_deltas(&values->cursor);
        return field->type == CM_PARQUET_BYTE_ARRAY;
    case CM_ENCODING_BYTE_STREAM_SPLIT:
        if (!field->size)
            return false;
        values->stride = bytes.length / field->size;
        values->cursor = cm_cursor_over((cm_text){bytes.bytes, values->stride});
        cm_cursor_expect(&values->cursor, bytes.length % field->size == 0);
        return true;
    default:
        return encoding == CM_ENCODING_PLAIN;
    }
}

/* Values of one size, side by side; or NULL. Split ones have all first bytes first, then all second ones. */
static const char *take_fixed(cm_parquet_values *values, size_t count, cm_error *err)
{
    const size_t size = values->field->size, stride = values->stride;
    const bool split = values->encoding == CM_ENCODING_BYTE_STREAM_SPLIT;
    const char *first = cm_cursor_take(&values->cursor, split ? count : count * size).bytes;
    if (values->cursor.failed || !split)
        return values->cursor.failed ? NULL : first;
    values->built.length = 0;
    if (!cm_parquet_reserve(values->file, &values->built, count * size, err))
        return NULL;
    char *joined = values->built.bytes;
    for (size_t byte = 0; byte < size; byte++)
        for (size_t i = 0; i < count; i++)
            joined[i * size + byte] = first[byte * stride + i];
    return joined;
}

static bool read_truths(cm_parquet_values *values, size_t count, int64_t *out)
{
    uint32_t truths[CM_BATCH_ROWS];
    cm_runs_read(&values->truths, count, truths);
    for (size_t i = 0; i < count; i++)
        out[i] = truths[i];
    return !values->truths.cursor.failed;
}

static bool read_deltas(cm_parquet_values *values, size_t count, int64_t *out)
{
    cm_deltas_read(&values->deltas, count, out);
    if (values->field->size == 4)
        for (size_t i = 0; i < count; i++)
            out[i] = (int32_t)out[i];
    return !values->deltas.cursor.failed;
}

bool cm_parquet_values_numbers(cm_parquet_values *values, size_t count, int64_t *out, cm_error *err)
{
    if (count == 0)
        return true;
    if (values->field->type == CM_PARQUET_BOOLEAN)
        return read_truths(values, count, out);
    if (values->encoding == CM_ENCODING_DELTA_BINARY_PACKED)
        return read_deltas(values, count, out);
    const char *bytes = take_fixed(values, count, err);
    if (bytes && values->field->size == 8)
        memcpy(out, bytes, count * 8);
    else if (bytes)
        for (size_t i = 0; i < count; i++)
            out[i] = (int32_t)cm_load32(bytes + 4 * i);
    return bytes;
}

static bool read_fixed(cm_parquet_values *values, size_t count, cm_text *out, cm_error *err)
{
    const size_t size = values->longest = values->field->size;
    const char *bytes = take_fixed(values, count, err);
    for (size_t i = 0; bytes && i < count; i++)
        out[i] = (cm_text){bytes + i * size, size};
    return bytes;
}

/* Each text follows its length. One that starts at the page's end finds its length in the padding. */
static bool read_counted(cm_parquet_values *values, size_t count, cm_text *restrict out)
{
    const char *page = values->cursor.at;
    const size_t left = cm_cursor_left(&values->cursor);
    size_t at = 0, all_lengths = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t length = cm_load32(page + at);
        out[i] = (cm_text){page + at + LENGTH_SIZE, length};
        at += LENGTH_SIZE + length;
        all_lengths |= length;
        if (CM_UNLIKELY(at > left))
            return false;
    }
    values->cursor.at += at;
    values->longest = all_lengths;
    return true;
}

/* All lengths come first, and then all texts. */
static bool read_after_lengths(cm_parquet_values *values, size_t count, cm_text *restrict out)
{
    int64_t lengths[CM_BATCH_ROWS];
    cm_deltas_read(&values->deltas, count, lengths);
    cm_cursor cursor = values->cursor;
    size_t all_lengths = 0;
    for (size_t i = 0; i < count; i++) {
        out[i] = cm_cursor_take(&cursor, (uint32_t)lengths[i]);
        all_lengths |= out[i].length;
    }
    values->cursor = cursor;
    values->longest = all_lengths;
    return !values->deltas.cursor.failed && !cursor.failed;
}

/* Each text is the start of the one before, and a suffix of its own. */
static bool read_suffixed(cm_parquet_values *values, size_t count, cm_text *out, cm_error *err)
{
    int64_t prefixes[CM_BATCH_ROWS];
    cm_deltas_read(&values->prefixes, count, prefixes);
    if (values->prefixes.cursor.failed || !read_after_lengths(values, count, out))
        return false;
    size_t total = 0;
    for (size_t i = 0, length = values->last_length; i < count; i++, total += length) {
        if ((uint32_t)prefixes[i] > length)
            return false;
        length = (uint32_t)prefixes[i] + out[i].length;
        if (values->field->size && length != values->field->size)
            return false;
        values->longest |= length;
    }
    cm_buffer *built = &values->built;
    if (values->last_length)
        memmove(built->bytes, built->bytes + built->length - values->last_length, values->last_length);
    built->length = values->last_length;
    if (!cm_parquet_reserve(values->file, built, total, err))
        return false;
    const char *before = built->bytes;
    for (size_t i = 0; i < count; i++) {
        char *text = built->bytes + built->length;
        const size_t prefix = (uint32_t)prefixes[i];
        memcpy(text, before, prefix);
        memcpy(text + prefix, out[i].bytes, out[i].length);
        out[i] = (cm_text){before = text, prefix + out[i].length};
        built->length += values->last_length = out[i].length;
    }
    return true;
}

bool cm_parquet_values_texts(cm_parquet_values *values, size_t count, cm_text *out, cm_error *err)
{
    if (count == 0)
        return true;
    if (values->encoding == CM_ENCODING_DELTA_BYTE_ARRAY)
        return read_suffixed(values, count, out, err);
    if (values->encoding == CM_ENCODING_DELTA_LENGTH_BYTE_ARRAY)
        return read_after_lengths(values, count, out);
    return values->field->size ? read_fixed(values, count, out, err) : read_counted(values, count, out);
}

bool cm_parquet_values_skip(cm_parquet_values *values, uint64_t count, cm_error *err)
{
    if (values->encoding == CM_ENCODING_PLAIN && values->field->size) {
        cm_cursor_take(&values->cursor, count * values->field->size);
        return !values->cursor.failed;
    }
    int64_t numbers[CM_BATCH_ROWS];
    cm_text texts[CM_BATCH_ROWS];
    for (size_t step; count; count -= step) {
        step = CM_MIN(count, CM_BATCH_ROWS);
        if (cm_parquet_is_number(values->field) ? !cm_parquet_values_numbers(values, step, numbers, err)
                                                : !cm_parquet_values_texts(values, step, texts, err))
            return false;
    }
    return true;
}

void cm_parquet_values_free(cm_parquet_values *values)
{
    cm_buffer_free(&values->built);
}
