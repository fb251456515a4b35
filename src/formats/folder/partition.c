#include "formats/folder/partition.h"

#include <ctype.h>
#include <stdlib.h>

#include "formats/table.h"
#include "options/words.h"

#define NO_VALUE "__HIVE_DEFAULT_PARTITION__"

static bool has_escape_at(cm_text text, size_t at)
{
    return at + 2 < text.length && text.bytes[at] == '%' && isxdigit((unsigned char)text.bytes[at + 1]) &&
           isxdigit((unsigned char)text.bytes[at + 2]);
}

static bool percent_decode(cm_text text, cm_buffer *decoded, cm_error *err)
{
    decoded->length = 0;
    if (!cm_buffer_reserve(decoded, text.length, err))
        return false;
    for (size_t at = 0; at < text.length; at++) {
        char byte = text.bytes[at];
        if (has_escape_at(text, at)) {
            byte = (char)strtol((char[]){text.bytes[at + 1], text.bytes[at + 2], '\0'}, NULL, 16);
            at += 2;
        }
        decoded->bytes[decoded->length++] = byte;
    }
    return true;
}

static size_t place_of(const cm_header *header, cm_text name)
{
    size_t column = 0;
    while (column < header->count && !cm_text_same_name(cm_header_name(header, column), name))
        column++;
    return column;
}

static bool add_key(cm_partition *partition, cm_text key, cm_text value, cm_error *err)
{
    size_t place = place_of(&partition->keys, key);
    if (place == partition->keys.count && !(cm_header_add(&partition->keys, key, err) &&
                                            cm_header_add(&partition->values, cm_empty_cell(), err)))
        return false;
    return percent_decode(cm_text_equal(value, cm_text_of(NO_VALUE)) ? cm_empty_cell() : value,
                          &partition->values.names[place], err);
}

bool cm_partition_read(const char *folders, cm_partition *partition, cm_error *err)
{
    *partition = (cm_partition){0};
    cm_buffer key = {0};
    for (const char *at = folders; at && *at && cm_ok(err); at = strchr(at, '/') + 1) {
        const char *value = strchr(at, '=') + 1;
        if (percent_decode((cm_text){at, strcspn(at, "=")}, &key, err))
            add_key(partition, cm_buffer_text(&key), (cm_text){value, strcspn(value, "/")}, err);
    }
    cm_buffer_free(&key);
    return cm_ok(err);
}

void cm_partition_free(cm_partition *partition)
{
    cm_header_free(&partition->keys);
    cm_header_free(&partition->values);
}

typedef struct {
    cm_source source;
    cm_source *file;
    cm_header values; /* of the columns after the file's own */
    bool ascii;
    bool *holds_times, *holds_lists;
    cm_row_sink sink;
} keyed_source;

static bool add_values(void *context, cm_rows *rows, cm_error *err)
{
    const keyed_source *self = context;
    for (size_t key = 0; key < self->values.count; key++) {
        cm_text *cells = rows->columns[self->file->header.count + key];
        for (size_t row = 0; cells && row < rows->count; row++)
            cells[row] = cm_header_name(&self->values, key);
    }
    rows->ascii &= self->ascii;
    return self->sink.take(self->sink.context, rows, err);
}

static bool read_slice(cm_source *source, cm_slice *slice, cm_rows *rows, cm_row_sink sink, cm_error *err)
{
    keyed_source *self = (keyed_source *)source;
    self->sink = sink;
    return self->file->read(self->file, slice, rows, (cm_row_sink){add_values, self}, err);
}

static void close_source(cm_source *source)
{
    keyed_source *self = (keyed_source *)source;
    cm_source_close(self->file);
    cm_header_free(&source->header);
    cm_header_free(&self->values);
    free(self->holds_times);
    free(self->holds_lists);
    free(self);
}

static bool *with_room_for_keys(const keyed_source *self, const bool *by_column, cm_error *err)
{
    bool *copy = by_column ? cm_allocate(self->source.header.count, sizeof *copy, err) : NULL;
    return copy ? memcpy(copy, by_column, self->file->header.count * sizeof *copy) : NULL;
}

static bool make_header(keyed_source *self, const cm_partition *partition, cm_error *err)
{
    const cm_header *own = &self->file->header;
    cm_header *header = &self->source.header;
    for (size_t column = 0; column < own->count && cm_ok(err); column++)
        cm_header_add(header, cm_header_name(own, column), err);
    for (size_t i = 0; i < partition->keys.count && cm_ok(err); i++) {
        cm_text key = cm_header_name(&partition->keys, i), value = cm_header_name(&partition->values, i);
        if (place_of(own, key) == own->count && cm_header_add(header, key, err))
            cm_header_add(&self->values, value, err);
        self->ascii &= cm_text_is_ascii(value);
    }
    header->key_count = self->values.count;
    self->source.holds_times = self->holds_times = with_room_for_keys(self, self->file->holds_times, err);
    self->source.holds_lists = self->holds_lists = with_room_for_keys(self, self->file->holds_lists, err);
    return cm_ok(err);
}

static cm_source *with_keys(cm_source *file, const cm_partition *partition, cm_error *err)
{
    keyed_source *self = cm_allocate(1, sizeof *self, err);
    if (!self) {
        cm_source_close(file);
        return NULL;
    }
    *self = (keyed_source){.source = *file, .file = file, .ascii = true};
    self->source.header = (cm_header){0};
    self->source.read = read_slice;
    self->source.close = close_source;
    if (make_header(self, partition, err))
        return &self->source;
    close_source(&self->source);
    return NULL;
}

cm_source *cm_partition_open(const cm_input *input, const cm_options *options, const cm_words *wanted,
                             cm_error *err)
{
    cm_partition partition;
    cm_words others = {0}; /* a format without a header would look for the keys, or make columns of them */
    cm_partition_read(input->details->partition, &partition, err);
    for (size_t i = 0; wanted && i < wanted->count && cm_ok(err); i++)
        if (place_of(&partition.keys, cm_text_of(wanted->items[i])) == partition.keys.count)
            cm_words_add(&others, wanted->items[i], err);
    cm_source *source = cm_ok(err) ? cm_format_of(input)->open(input, options, &others, err) : NULL;
    if (source && source->header.count)
        source = with_keys(source, &partition, err);
    cm_words_free(&others);
    cm_partition_free(&partition);
    return source;
}
