#include "formats/parquet/encoder.h"

#include <zlib.h>
#include <zstd.h>

#include "base/varint.h"

/* Readers hold a page and the dictionary of each column at once. */
#define PAGE_VALUES 16384
#define PAGE_BYTES (256 * CM_KIB)
#define DICTIONARY_BYTES (256 * CM_KIB)
#define DICTIONARY_ENTRIES 65536 /* so that a code has two bytes at most */
#define ZSTD_LEVEL 1

typedef struct {
    cm_parquet_encoder *encoder;
    bool is_text;
    const char *plain, *rows;
    size_t count; /* of values */
    uint32_t row_count;
    cm_parquet_chunk_summary *summary;
    cm_error *err; /* keeps the first failure */
} chunk;

/* With the length of a text. */
static cm_text take_plain(const chunk *c, const char **at)
{
    const cm_text value = {*at, c->is_text ? sizeof(uint32_t) + cm_load32(*at) : sizeof(int64_t)};
    *at += value.length;
    return value;
}

static uint32_t row_of(const chunk *c, size_t value)
{
    return value < c->count ? cm_load32(c->rows + value * sizeof(uint32_t)) : c->row_count;
}

/* False if the values repeat too little. Otherwise the dictionary's bytes are its page. */
static bool make_codes(const chunk *c)
{
    cm_parquet_encoder *e = c->encoder;
    cm_dictionary_clear(&e->distinct);
    if (!c->count || !cm_buffer_reserve(&e->codes, c->count * sizeof(uint16_t), c->err))
        return false;
    uint16_t *codes = (void *)e->codes.bytes;
    const char *at = c->plain;
    for (size_t i = 0; i < c->count; i++) {
        const uint32_t code = cm_dictionary_add(&e->distinct, take_plain(c, &at), c->err);
        if (code >= CM_MIN(DICTIONARY_ENTRIES, c->count / 2) || e->distinct.bytes.length > DICTIONARY_BYTES)
            return false;
        codes[i] = (uint16_t)code;
    }
    return true;
}

static bool is_before(const chunk *c, cm_text a, cm_text b)
{
    return c->is_text ? cm_text_compare(a, b) < 0 : (int64_t)cm_load64(a.bytes) < (int64_t)cm_load64(b.bytes);
}

static void keep_bound(cm_parquet_bound *bound, cm_text value)
{
    bound->length = (uint32_t)value.length;
    memcpy(bound->bytes, value.bytes, value.length);
}

/* With these, other programs skip the row groups that a query rules out. */
static void find_bounds(const chunk *c, const char *at, size_t count)
{
    cm_text least = {0}, greatest = {0};
    for (size_t i = 0; i < count; i++) {
        const cm_text value = cm_text_after(take_plain(c, &at), c->is_text ? sizeof(uint32_t) : 0);
        least = !i || is_before(c, value, least) ? value : least;
        greatest = !i || is_before(c, greatest, value) ? value : greatest;
    }
    if (count && CM_MAX(least.length, greatest.length) <= CM_PARQUET_LONGEST_BOUND) {
        keep_bound(&c->summary->least, least);
        keep_bound(&c->summary->greatest, greatest);
    }
}

static bool pack(cm_parquet_encoder *e, cm_text page, cm_error *err)
{
    const size_t room = ZSTD_compressBound(page.length);
    e->packed.length = 0;
    if (!cm_ok(err) || !cm_buffer_reserve(&e->packed, room, err))
        return false;
    if (!e->zstd && !(e->zstd = ZSTD_createCCtx()))
        return cm_fail_memory(err);
    e->packed.length = ZSTD_compressCCtx(e->zstd, e->packed.bytes, room, page.bytes, page.length, ZSTD_LEVEL);
    return !ZSTD_isError(e->packed.length) || cm_fail_memory(err);
}

static void put_page(const chunk *c, int32_t type, int32_t encoding, size_t values, cm_text page)
{
    enum { TYPE = 1, DECODED_SIZE, SIZE, CHECKSUM, DATA, DICTIONARY = 7 };
    enum { VALUES = 1, ENCODING, LEVEL_ENCODING, REPETITION_ENCODING };
    cm_parquet_encoder *e = c->encoder;
    if (!pack(e, page, c->err))
        return;
    const size_t begin = e->chunk.length;
    cm_thrift_writer header = {&e->chunk, c->err, 0};
    cm_thrift_put_i32(&header, TYPE, type);
    cm_thrift_put_i32(&header, DECODED_SIZE, (int32_t)page.length);
    cm_thrift_put_i32(&header, SIZE, (int32_t)e->packed.length);
    cm_thrift_put_i32(&header, CHECKSUM,
                      (int32_t)crc32(0, (const Bytef *)e->packed.bytes, (uInt)e->packed.length));
    cm_thrift_writer details = cm_thrift_put_struct(&header, type == CM_PAGE_DATA ? DATA : DICTIONARY);
    cm_thrift_put_i32(&details, VALUES, (int32_t)values);
    cm_thrift_put_i32(&details, ENCODING, encoding);
    if (type == CM_PAGE_DATA) {
        cm_thrift_put_i32(&details, LEVEL_ENCODING, CM_ENCODING_RLE);
        cm_thrift_put_i32(&details, REPETITION_ENCODING, CM_ENCODING_RLE);
    }
    cm_thrift_end(&details);
    cm_thrift_end(&header);
    c->summary->decoded_size += e->chunk.length - begin + page.length;
    cm_buffer_append(&e->chunk, e->packed.bytes, e->packed.length, c->err);
}

/* The heads of runs are described in runs.c. */
static void put_level_run(const chunk *c, uint64_t length, uint8_t level)
{
    if (length && cm_varint_append(&c->encoder->page, length << 1, c->err))
        cm_buffer_append(&c->encoder->page, &level, 1, c->err);
}

/* Starts a page with the levels of the values in [first, end), and of the nulls up to the next value. Returns
 * its number of rows. */
static size_t put_levels(const chunk *c, size_t first, size_t end)
{
    cm_buffer *page = &c->encoder->page;
    page->length = 0;
    if (!cm_buffer_append(page, &(uint32_t){0}, sizeof(uint32_t), c->err))
        return 0;
    const uint32_t first_row = first ? row_of(c, first) : 0;
    put_level_run(c, row_of(c, first) - first_row, 0);
    for (size_t begin = first, value = first + 1; value <= end; value++) {
        const uint32_t nulls = row_of(c, value) - row_of(c, value - 1) - 1;
        if (nulls || value == end) {
            put_level_run(c, value - begin, 1);
            put_level_run(c, nulls, 0);
            begin = value;
        }
    }
    cm_store32(page->bytes, (uint32_t)(page->length - sizeof(uint32_t)));
    return row_of(c, end) - first_row;
}

/* One packed run. Its codes take whole bytes, which zstd compresses better than it does fewer bits. */
static void put_codes(const chunk *c, size_t first, size_t count)
{
    cm_parquet_encoder *e = c->encoder;
    const uint16_t *codes = (const uint16_t *)(void *)e->codes.bytes + first;
    const size_t size = e->distinct.count > 256 ? 2 : 1, eights = (count + 7) / 8, length = 8 * eights * size;
    if (!cm_buffer_append(&e->page, &(uint8_t){(uint8_t)(8 * size)}, 1, c->err) ||
        !cm_varint_append(&e->page, eights << 1 | 1, c->err) || !cm_buffer_reserve(&e->page, length, c->err))
        return;
    char *to = memset(e->page.bytes + e->page.length, 0, length);
    if (size == 2)
        memcpy(to, codes, count * size);
    else
        for (size_t i = 0; i < count; i++)
            to[i] = (char)codes[i];
    e->page.length += length;
}

static void put_coded_pages(const chunk *c)
{
    cm_parquet_encoder *e = c->encoder;
    find_bounds(c, e->distinct.bytes.bytes, e->distinct.count);
    put_page(c, CM_PAGE_DICTIONARY, CM_ENCODING_PLAIN, e->distinct.count, cm_buffer_text(&e->distinct.bytes));
    c->summary->dictionary_size = e->chunk.length;
    for (size_t first = 0; first < c->count; first += PAGE_VALUES) {
        const size_t end = CM_MIN(first + PAGE_VALUES, c->count), rows = put_levels(c, first, end);
        put_codes(c, first, end - first);
        put_page(c, CM_PAGE_DATA, CM_ENCODING_RLE_DICTIONARY, rows, cm_buffer_text(&e->page));
    }
}

/* A chunk of nulls has one page too. */
static void put_plain_pages(const chunk *c)
{
    cm_buffer *page = &c->encoder->page;
    find_bounds(c, c->plain, c->count);
    const char *at = c->plain;
    size_t end = 0;
    do {
        const size_t first = end;
        cm_text values = {at, 0};
        for (; end < CM_MIN(first + PAGE_VALUES, c->count) && values.length < PAGE_BYTES; end++)
            values.length += take_plain(c, &at).length;
        const size_t rows = put_levels(c, first, end);
        cm_buffer_append(page, values.bytes, values.length, c->err);
        put_page(c, CM_PAGE_DATA, CM_ENCODING_PLAIN, rows, cm_buffer_text(page));
    } while (end < c->count);
}

bool cm_parquet_encode(cm_parquet_encoder *encoder, const cm_parquet_gathering *column, cm_parquet_kind kind,
                       uint32_t row_count, cm_parquet_chunk_summary *summary, cm_error *err)
{
    const chunk c = {.encoder = encoder,
                     .is_text = kind == CM_HOLDS_STRING,
                     .plain = column->plain.bytes,
                     .rows = column->rows.bytes,
                     .count = column->rows.length / sizeof(uint32_t),
                     .row_count = row_count,
                     .summary = summary,
                     .err = err};
    *summary = (cm_parquet_chunk_summary){.nulls = row_count - c.count};
    encoder->chunk.length = 0;
    if (make_codes(&c))
        put_coded_pages(&c);
    else
        put_plain_pages(&c);
    summary->size = encoder->chunk.length;
    return cm_ok(err);
}

void cm_parquet_encoder_free(cm_parquet_encoder *encoder)
{
    ZSTD_freeCCtx(encoder->zstd);
    cm_dictionary_free(&encoder->distinct);
    cm_buffer_free(&encoder->codes);
    cm_buffer_free(&encoder->page);
    cm_buffer_free(&encoder->packed);
    cm_buffer_free(&encoder->chunk);
}
