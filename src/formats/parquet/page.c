#include "formats/parquet/page.h"

#include <zlib.h>

#include "base/number.h"

/* A header does not tell its length. Only statistics of long values make it longer than the first try. */
#define USUAL_HEADER 256
#define LONGEST_HEADER (16 * CM_MIB)
/* What values that are no strings take, once they are cells. */
#define SPELLED_ENTRY 48
#define SPELLED_BATCH (32 * CM_KIB)

bool cm_parquet_fail_damaged(cm_parquet_place place, const char *how, cm_error *err)
{
    const cm_parquet_file *file = place.file;
    return cm_fail(err, "%s is damaged in column %s, rows %s to %s: %s; copy or export it again", file->path,
                   cm_show(cm_header_name(&file->schema.names, place.column)).text,
                   cm_show_count(file->first_rows[place.group] + 1).text,
                   cm_show_count(file->first_rows[place.group + 1]).text, how);
}

/* A dictionary's header starts as that of a data page in version 1. */
static void read_details(cm_cursor *cursor, cm_parquet_page *page, bool is_dictionary)
{
    enum { VALUES = 1, ENCODING, LEVEL_ENCODING };
    CM_FOR_THRIFT_FIELDS (field, cursor)
        if (field.id == VALUES)
            page->values = cm_thrift_size32(&field);
        else if (field.id == ENCODING)
            page->encoding = cm_thrift_i32(&field);
        else if (field.id == LEVEL_ENCODING && !is_dictionary)
            page->level_encoding = cm_thrift_i32(&field);
}

static void read_details_v2(cm_cursor *cursor, cm_parquet_page *page)
{
    enum { VALUES = 1, ENCODING = 4, LEVELS_SIZE, REPETITIONS_SIZE, COMPRESSED };
    CM_FOR_THRIFT_FIELDS (field, cursor)
        if (field.id == VALUES)
            page->values = cm_thrift_size32(&field);
        else if (field.id == ENCODING)
            page->encoding = cm_thrift_i32(&field);
        else if (field.id == LEVELS_SIZE)
            page->levels_size = cm_thrift_size32(&field);
        else if (field.id == REPETITIONS_SIZE)
            page->repetitions_size = cm_thrift_size32(&field);
        else if (field.id == COMPRESSED)
            page->stored = !cm_thrift_bool(&field);
}

static bool parse_header(cm_cursor *cursor, cm_parquet_page *page)
{
    enum { TYPE = 1, DECODED_SIZE, SIZE, CHECKSUM, DATA, DICTIONARY = 7, DATA_V2 };
    *page = (cm_parquet_page){.type = -1};
    CM_FOR_THRIFT_FIELDS (field, cursor) {
        if (field.id == TYPE)
            page->type = cm_thrift_i32(&field);
        else if (field.id == DECODED_SIZE)
            page->decoded_size = cm_thrift_size32(&field);
        else if (field.id == SIZE)
            page->size = cm_thrift_size32(&field);
        else if (field.id == CHECKSUM)
            page->checksum = (uint32_t)cm_thrift_i32(&field);
        else if (field.id == DATA || field.id == DICTIONARY)
            read_details(cm_thrift_struct(&field), page, field.id == DICTIONARY);
        else if (field.id == DATA_V2)
            read_details_v2(cm_thrift_struct(&field), page);
        page->has_checksum |= field.id == CHECKSUM;
    }
    return !cursor->failed;
}

static bool is_sound(const cm_parquet_file *file, const cm_parquet_page *page)
{
    return page->type >= 0 && page->size <= file->pages_end - page->body &&
           page->repetitions_size + page->levels_size <= CM_MIN(page->size, page->decoded_size);
}

bool cm_parquet_page_find(cm_parquet_place place, uint64_t offset, cm_parquet_page *page, cm_error *err)
{
    cm_parquet_file *file = place.file;
    const cm_parquet_chunk *chunk = cm_parquet_chunk_of(file, place.group, place.column);
    /* Only a page's start must lie in its chunk: old parquet-mr leaves a header out of the chunk's size. */
    if (offset - chunk->begin >= chunk->size || offset >= file->pages_end)
        return cm_parquet_fail_damaged(place, "pages are missing", err);
    const uint64_t most =
        CM_MIN(file->pages_end - offset, CM_MIN(chunk->size + USUAL_HEADER, LONGEST_HEADER));
    for (size_t size = 0; size < most;) {
        size = CM_MIN(size ? 16 * size : USUAL_HEADER, most);
        if (!cm_parquet_file_read(file, offset, size, &file->packed, err))
            return false;
        cm_cursor cursor = cm_cursor_over(cm_buffer_text(&file->packed));
        if (!parse_header(&cursor, page))
            continue;
        page->body = offset + size - cm_cursor_left(&cursor);
        if (is_sound(file, page))
            return true;
        break;
    }
    return cm_parquet_fail_damaged(place, "the header of a page cannot be read", err);
}

bool cm_parquet_page_load(cm_parquet_place place, const cm_parquet_page *page, cm_buffer *into, cm_error *err)
{
    cm_parquet_file *file = place.file;
    const int32_t codec = cm_parquet_chunk_of(file, place.group, place.column)->codec;
    cm_buffer *packed = codec == CM_CODEC_NONE || page->stored ? into : &file->packed;
    if (!cm_parquet_file_read(file, page->body, page->size, packed, err))
        return false;
    if (page->has_checksum && crc32(0, (const Bytef *)packed->bytes, page->size) != page->checksum)
        return cm_parquet_fail_damaged(place, "a page does not match its checksum", err);
    if (packed == into)
        return true;
    into->length = 0;
    if (!cm_parquet_reserve(file, into, page->decoded_size, err))
        return false;
    const size_t levels = page->repetitions_size + page->levels_size;
    memcpy(into->bytes, packed->bytes, levels);
    into->length = page->decoded_size;
    return cm_codec_unpack(&file->codecs, codec, cm_text_after(cm_buffer_text(packed), levels),
                           into->bytes + levels, page->decoded_size - levels) ||
           cm_parquet_fail_damaged(place, "a page cannot be decompressed", err);
}

uint64_t cm_parquet_chunk_memory(cm_parquet_place place, uint64_t *packed)
{
    uint64_t dictionary = 0, largest = 0;
    cm_parquet_page page;
    for (uint64_t offset = cm_parquet_chunk_of(place.file, place.group, place.column)->begin;
         cm_parquet_page_find(place, offset, &page, &(cm_error){0}); offset = page.body + page.size) {
        const bool is_text = place.file->schema.fields[place.column].kind == CM_HOLDS_STRING;
        if (page.type == CM_PAGE_DICTIONARY)
            dictionary =
                page.decoded_size + (uint64_t)page.values * (is_text ? sizeof(cm_text) : SPELLED_ENTRY);
        else
            largest = CM_MAX(largest, page.decoded_size);
        *packed = CM_MAX(*packed, page.size);
    }
    return dictionary + largest + SPELLED_BATCH;
}
