#include "support.h"

#include <stdlib.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "files/stream.h"
#include "files/stream/zstd.h"
#include "formats/csv/code_page.h"
#include "reading.h"

static cm_buffer text_of_size(size_t size)
{
    cm_buffer text = {0};
    for (uint64_t seed = 1; text.length < size;)
        cm_buffer_print(&text, &(cm_error){0}, "c%zu,pay,2024\n", random_below(&seed, 100000));
    return text;
}

static void append_gzip(cm_buffer *file, cm_text part)
{
    z_stream zlib = {.next_in = (Bytef *)part.bytes, .avail_in = (uInt)part.length};
    deflateInit2(&zlib, 1, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
    zlib.avail_out = (uInt)deflateBound(&zlib, part.length) + 32;
    cm_buffer_reserve(file, zlib.avail_out, &(cm_error){0});
    zlib.next_out = (Bytef *)file->bytes + file->length;
    assert_int_equal(deflate(&zlib, Z_FINISH), Z_STREAM_END);
    file->length += zlib.total_out;
    deflateEnd(&zlib);
}

static void append_zstd(cm_buffer *file, cm_text part)
{
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t room = ZSTD_compressBound(part.length);
    cm_buffer_reserve(file, room, &(cm_error){0});
    file->length += ZSTD_compress2(context, file->bytes + file->length, room, part.bytes, part.length);
    ZSTD_freeCCtx(context);
}

static void append_number(cm_buffer *file, size_t number)
{
    cm_buffer_append(file, &(uint32_t){(uint32_t)number}, sizeof(uint32_t), &(cm_error){0});
}

typedef enum { GZIP, ZSTD, SEEKABLE_ZSTD, PACKINGS } packing;

/* In members or frames of `part` bytes. */
static cm_buffer packed(cm_text text, packing kind, size_t part)
{
    cm_buffer file = {0}, entries = {0};
    for (size_t at = 0; at < text.length; at += part) {
        size_t before = file.length, length = CM_MIN(part, text.length - at);
        (kind == GZIP ? append_gzip : append_zstd)(&file, (cm_text){text.bytes + at, length});
        append_number(&entries, file.length - before);
        append_number(&entries, length);
    }
    if (kind == SEEKABLE_ZSTD) {
        append_number(&file, CM_ZSTD_TABLE_MAGIC);
        append_number(&file, entries.length + CM_ZSTD_TABLE_FOOT);
        cm_buffer_append(&file, entries.bytes, entries.length, &(cm_error){0});
        append_number(&file, entries.length / CM_ZSTD_TABLE_ENTRY);
        cm_buffer_append(&file, "", 1, &(cm_error){0});
        append_number(&file, CM_ZSTD_SEEKABLE_MAGIC);
    }
    cm_buffer_free(&entries);
    return file;
}

/* The error's message, which is empty if the file yields `expected`. */
static cm_error decoding_of(cm_text file, const char *setting, cm_text expected)
{
    test_log log;
    char *bytes = malloc(expected.length + 1);
    size_t got = 0;
    cm_stream *stream = log_examine(&log, file, OPTIONS(setting))
                            ? cm_input_stream(&log.input, log.options->encoding, &log.err)
                            : NULL;
    if (stream && cm_stream_read(stream, 0, bytes, expected.length + 1, &got, &log.err))
        assert_true(cm_text_equal((cm_text){bytes, got}, expected));
    cm_stream_close(stream);
    free(bytes);
    log_close(&log);
    return log.err;
}

static void assert_decodes(cm_text file, const char *setting, cm_text expected, const char *fault)
{
    cm_error err = decoding_of(file, setting, expected);
    if (fault)
        assert_contains(err.message, fault);
    else
        assert_string_equal(err.message, "");
}

static void assert_reads_anywhere(cm_text file, cm_text text, bool sliced)
{
    test_log log;
    assert_true(log_examine(&log, file, NULL));
    assert_int_equal(log.input.facts.decoded_size, sliced ? text.length : 0);
    cm_stream *stream = cm_input_stream(&log.input, NULL, &log.err);
    static char bytes[200000];
    for (uint64_t seed = 7, round = 0; round < 20; round++) {
        size_t offset = random_below(&seed, text.length + 1), size = random_below(&seed, sizeof bytes), got;
        assert_true(cm_stream_read(stream, offset, bytes, size, &got, &log.err));
        assert_true(cm_text_equal((cm_text){bytes, got},
                                  (cm_text){text.bytes + offset, CM_MIN(size, text.length - offset)}));
    }
    cm_stream_close(stream);
    log_close(&log);
}

TEST(members_and_frames_are_one_text)
{
    cm_buffer text = text_of_size(3 * CM_MIB);
    const size_t parts[] = {4099, 128 * CM_KIB, 4 * CM_MIB};
    for (packing kind = 0; kind < PACKINGS; kind++) {
        for (size_t i = 0; i < CM_COUNT_OF(parts); i++) {
            cm_buffer file = packed(cm_buffer_text(&text), kind, parts[i]);
            assert_decodes(cm_buffer_text(&file), NULL, cm_buffer_text(&text), NULL);
            assert_reads_anywhere(cm_buffer_text(&file), cm_buffer_text(&text), kind == SEEKABLE_ZSTD);
            cm_buffer_free(&file);
        }
    }
    cm_buffer_free(&text);
}

TEST(a_file_cut_off_anywhere_is_an_error)
{
    cm_buffer text = text_of_size(1000);
    for (packing kind = GZIP; kind <= ZSTD; kind++) {
        cm_buffer file = packed(cm_buffer_text(&text), kind, text.length);
        for (size_t length = 4; length < file.length; length++)
            assert_decodes((cm_text){file.bytes, length}, NULL, cm_buffer_text(&text), "is cut off");
        cm_buffer_free(&file);
    }
    cm_buffer_free(&text);
}

TEST(a_changed_bit_never_changes_the_text)
{
    cm_buffer text = text_of_size(600);
    for (packing kind = 0; kind < PACKINGS; kind++) {
        cm_buffer file = packed(cm_buffer_text(&text), kind, 250);
        size_t refused = 0;
        for (size_t at = 4; at < file.length; at++) {
            file.bytes[at] ^= 4;
            refused += decoding_of(cm_buffer_text(&file), NULL, cm_buffer_text(&text)).status != CM_OK;
            file.bytes[at] ^= 4;
        }
        assert_true(refused > file.length / 2);
        cm_buffer_free(&file);
    }
    cm_buffer_free(&text);
}

TEST(gzip_may_end_in_zeros_but_not_in_text)
{
    cm_text text = cm_text_of("a,b\n");
    cm_buffer file = packed(text, GZIP, 100);
    append_number(&file, 0);
    assert_decodes(cm_buffer_text(&file), NULL, text, NULL);
    cm_buffer_print(&file, &(cm_error){0}, "c,d\n");
    assert_decodes(cm_buffer_text(&file), NULL, text, "is damaged");
    cm_buffer_free(&file);
}

TEST(characters_survive_the_ends_of_blocks)
{
    cm_buffer wide = {0}, text = {0};
    cm_buffer_append(&wide, "\xff\xfe", 2, &(cm_error){0});
    for (size_t i = 0; i < 100000; i++) {
        cm_buffer_append(&wide, "\xfc\0\x3d\xd8\0\xde", 6, &(cm_error){0});
        cm_buffer_print(&text, &(cm_error){0}, "ü😀");
    }
    cm_buffer file = packed(cm_buffer_text(&wide), GZIP, 70001);
    assert_decodes(cm_buffer_text(&wide), "encoding=utf-16", cm_buffer_text(&text), NULL);
    assert_decodes(cm_buffer_text(&file), "encoding=utf-16", cm_buffer_text(&text), NULL);
    assert_decodes((cm_text){wide.bytes, wide.length - 1}, "encoding=utf-16", cm_buffer_text(&text),
                   "cut off");
    cm_buffer_free(&wide);
    cm_buffer_free(&text);
    cm_buffer_free(&file);
}

TEST(a_wrong_encoding_is_named)
{
    cm_text text = cm_text_of("5 €,ü\n");
    assert_decodes(cm_text_of("5 \x80,\xfc\n"), "encoding=windows-1252", text, NULL);
    assert_decodes(text, "encoding=utf-8-sig", text, NULL);
    assert_decodes(cm_text_of("5 \x80"), "encoding=ascii", text, "is not ascii at byte 3");
    assert_decodes(text, "encoding=klingon", text, "no such encoding");
    assert_decodes(cm_text_of("\xef\xbb\xbf"
                              "a"),
                   "encoding=latin1", text, "leave out --encoding");
    assert_decodes((cm_text){"a\0,\0b\0", 6}, "encoding=latin1", text, "try --encoding UTF-16LE");
}

TEST(a_csv_file_in_a_code_page_is_sliced)
{
    test_log log;
    cm_text file =
        cm_text_of("Fall;T\xe4tigkeit;Notiz\n1;\"5 \x80\";\x81\nFall;T\xe4tigkeit;Notiz\n2;\xfc;\n3;\x81;\n");
    assert_true(log_open(&log, file, OPTIONS("encoding=windows-1252")) && log.input.facts.sliced);
    assert_true(cm_text_equal(cm_header_name(&log.source->header, 1), cm_text_of("Tätigkeit")));
    for (size_t cut = 0; cut < file.length; cut++) {
        char *found = log_read(&log, (reading_plan){.first_cut = cut, .unused = 4});
        assert_contains(found, "2: 1|5 €\n4: 2|ü\nfault 5: \"\\x81\" is not windows-1252");
        free(found);
    }
    log_close(&log);
    const char *const others[] = {"utf-16",      "shift_jis", "gb18030", "utf-7",
                                  "iso-2022-jp", "cp1258",    "ibm037"};
    for (size_t i = 0; i < CM_COUNT_OF(others); i++)
        assert_false(cm_is_code_page(others[i]));
}

TEST(a_file_that_shrinks_is_an_error)
{
    test_log log;
    assert_true(log_open(&log, cm_text_of("a,b\n1,2\n3,4\n"), NULL));
    assert_int_equal(ftruncate(log.descriptor, 8), 0);
    char *found = log_read(&log, (reading_plan){0});
    assert_contains(found, "fault");
    free(found);
    log_close(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_and_frames_are_one_text),
        cmocka_unit_test(a_file_cut_off_anywhere_is_an_error),
        cmocka_unit_test(a_changed_bit_never_changes_the_text),
        cmocka_unit_test(gzip_may_end_in_zeros_but_not_in_text),
        cmocka_unit_test(characters_survive_the_ends_of_blocks),
        cmocka_unit_test(a_wrong_encoding_is_named),
        cmocka_unit_test(a_csv_file_in_a_code_page_is_sliced),
        cmocka_unit_test(a_file_that_shrinks_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
