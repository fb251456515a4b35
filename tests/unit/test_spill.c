/* Whatever their memory, the containers that spill give back what they were given. */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "load/checkpoint/journal.h"
#include "pairs.h"
#include "spill/buckets.h"
#include "spill/sorter.h"
#include "support.h"

static const size_t memories[] = {1, 4 * CM_KIB, 100 * CM_KIB, 64 * CM_MIB};
#define AMPLE (64 * CM_MIB)

static cm_error err;

/* Mostly short, and now and then longer than a page or a window. */
static size_t random_length(uint64_t *seed)
{
    return random_below(seed, random_below(seed, 100) ? 200 : 100000);
}

static cm_text append_noise(cm_buffer *buffer, size_t length, uint64_t *seed)
{
    assert_true(cm_buffer_reserve(buffer, length, &err));
    for (size_t i = 0; i < length; i++)
        buffer->bytes[buffer->length++] = (char)random_next(seed);
    return (cm_text){buffer->bytes + buffer->length - length, length};
}

static void assert_spool_holds(const cm_spool *spool, const cm_buffer *wanted, uint64_t *seed)
{
    assert_int_equal(cm_spool_size(spool), wanted->length);
    cm_spool_reader reader = {.spool = spool};
    for (size_t at = 0, length; at < wanted->length; at += length) {
        length = 1 + random_length(seed) % (wanted->length - at);
        const char *bytes = cm_spool_take(&reader, length, &err);
        assert_non_null(bytes);
        assert_memory_equal(bytes, wanted->bytes + at, length);
    }
    assert_null(cm_spool_take(&reader, 1, &err));
    assert_true(cm_ok(&err));
    cm_spool_reader_free(&reader);
}

TEST(a_spool_is_read_in_any_pieces_and_used_again)
{
    uint64_t seed = 1;
    for (const size_t *memory = memories; memory < memories + CM_COUNT_OF(memories); memory++) {
        cm_scratch scratch = test_scratch();
        cm_spool spool = cm_spool_new(&scratch, *memory);
        for (int use = 0; use < 2; use++, cm_spool_clear(&spool)) {
            cm_buffer wanted = {0};
            for (int i = 0; i < 1000; i++) {
                cm_text piece = append_noise(&wanted, random_length(&seed), &seed);
                assert_true(cm_spool_append(&spool, piece.bytes, piece.length, &err));
            }
            assert_spool_holds(&spool, &wanted, &seed);
            assert_spool_holds(&spool, &wanted, &seed);
            cm_buffer_free(&wanted);
        }
        assert_int_equal(scratch.spilled_bytes == 0, *memory == AMPLE);
        cm_spool_free(&spool);
    }
}

static void assert_bucket_holds(const cm_buckets *buckets, uint32_t bucket, const cm_buffer *wanted,
                                uint64_t *seed)
{
    assert_int_equal(cm_buckets_size(buckets, bucket), wanted->length);
    cm_buffer got = {0};
    while (got.length < wanted->length)
        assert_true(cm_buckets_read(buckets, bucket, got.length, random_length(seed), &got, &err));
    assert_true(cm_text_equal(cm_buffer_text(&got), cm_buffer_text(wanted)));
    cm_buffer_free(&got);
}

TEST(buckets_keep_their_bytes_in_order_while_the_limit_changes)
{
    enum { COUNT = 9 };
    uint64_t seed = 2;
    for (const size_t *memory = memories; memory < memories + CM_COUNT_OF(memories); memory++) {
        cm_scratch scratch = test_scratch();
        cm_buckets *buckets = cm_buckets_new(COUNT, COUNT, &scratch, *memory, &err);
        cm_buffer wanted[COUNT] = {0};
        for (int i = 1; i < 5000; i++) {
            uint32_t bucket = (uint32_t)random_below(&seed, COUNT - 1);
            cm_text piece = append_noise(&wanted[bucket], random_length(&seed), &seed);
            assert_true(cm_buckets_append(buckets, bucket, piece, &err));
            if (i % 1300 == 0) {
                cm_buckets_empty(buckets, bucket);
                wanted[bucket].length = 0;
            }
            if (i == 3000) {
                assert_int_equal(scratch.spilled_bytes == 0, *memory == AMPLE);
                assert_true(cm_buckets_limit(buckets, *memory / 100, &err));
            }
        }
        for (uint32_t bucket = 0; bucket < COUNT; bucket++) {
            assert_bucket_holds(buckets, bucket, &wanted[bucket], &seed);
            cm_buffer_free(&wanted[bucket]);
        }
        cm_buckets_free(buckets);
    }
}

static void check_sorter(size_t memory, size_t count, uint64_t seed)
{
    cm_scratch scratch = test_scratch();
    cm_sorter *sorter = cm_sorter_new(&scratch, memory, &err);
    pair_digest given = {0}, got = {0};
    pair_room room;
    for (size_t i = 0; i < count; i++) {
        cm_pair pair = random_pair(&seed, &room);
        digest_pair(&given, pair);
        assert_true(cm_sorter_add(sorter, pair, &err));
    }
    for (cm_pair pair; cm_sorter_next(sorter, &pair, &err);)
        digest_next_pair(&got, pair);
    assert_true(cm_ok(&err));
    assert_int_equal(got.count, count);
    assert_int_equal(got.sum, given.sum);
    if (count > 1000)
        assert_int_equal(scratch.spilled_bytes == 0, memory == AMPLE);
    cm_sorter_free(sorter);
}

TEST(the_sorter_orders_keys_bytewise_and_loses_nothing)
{
    static const size_t counts[] = {0, 1, 2, 100, 30000};
    for (size_t i = 0; i < CM_COUNT_OF(memories); i++)
        for (size_t j = 0; j < CM_COUNT_OF(counts); j++)
            check_sorter(memories[i], counts[j], 3 + i + j);
}

TEST(scratch_that_cannot_be_written_is_an_error)
{
    cm_error failure = {0};
    cm_scratch scratch = {.folder = "/no such folder"};
    cm_spool spool = cm_spool_new(&scratch, 1);
    for (int i = 0; i < 100000 && cm_spool_append(&spool, "some bytes", 10, &failure);)
        i++;
    assert_contains(failure.message, "/no such folder (--scratch)");
    cm_spool_free(&spool);
}

/* The number of blocks that were given before the end or the failure. */
static size_t read_journal(const char *path, cm_journal_mark end, cm_error *failure)
{
    cm_journal journal;
    uint32_t tag, count = 0;
    cm_text bytes;
    assert_true(cm_journal_open(&journal, strdup(path), end, failure));
    for (; cm_journal_next(&journal, &tag, &bytes, failure); count++) {
        assert_int_equal(tag, count);
        assert_true(cm_text_equal(bytes, (cm_text){"abcdef", count}));
    }
    cm_journal_close(&journal);
    return count;
}

TEST(a_journal_is_read_up_to_its_mark_and_any_changed_byte_is_noticed)
{
    char *path = temporary_file("", 0, ".journal");
    cm_journal journal;
    cm_journal_mark mark = {0};
    assert_true(cm_journal_create(&journal, strdup(path), &err));
    for (uint32_t tag = 0; tag < 5; tag++) {
        mark = journal.at;
        assert_true(cm_journal_append(&journal, tag, (cm_text){"abcdef", tag}, &err));
    }
    cm_journal reader;
    assert_true(cm_journal_open(&reader, strdup(path), mark, &err));
    assert_int_equal(read_journal(path, mark, &err), 4);
    assert_true(cm_ok(&err));
    for (uint64_t at = 0; at < mark.size; at++) {
        cm_error failure = {0};
        char byte;
        assert_true(cm_file_read(reader.descriptor, path, &byte, 1, at, &err));
        assert_true(cm_file_write(journal.descriptor, path, &(char){(char)(byte ^ 1)}, 1, at, &err));
        assert_true(read_journal(path, mark, &failure) < 4);
        assert_contains(failure.message, "does not match its checksum");
        assert_true(cm_file_write(journal.descriptor, path, &byte, 1, at, &err));
    }
    cm_journal_close(&reader);
    cm_journal_close(&journal);
    unlink(path);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spool_is_read_in_any_pieces_and_used_again),
        cmocka_unit_test(buckets_keep_their_bytes_in_order_while_the_limit_changes),
        cmocka_unit_test(the_sorter_orders_keys_bytewise_and_loses_nothing),
        cmocka_unit_test(scratch_that_cannot_be_written_is_an_error),
        cmocka_unit_test(a_journal_is_read_up_to_its_mark_and_any_changed_byte_is_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
