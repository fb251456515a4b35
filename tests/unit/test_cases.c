/* Every way from records to ordered cases must give what a plain sort gives. */
#include <stdio.h>
#include <stdlib.h>

#include "load/cases/assembler.h"
#include "records.h"
#include "support.h"

#define MOST_ROWS 30000

typedef struct {
    uint32_t case_number, arrival;
    cm_event event;
    uint64_t rests; /* their hash */
} row;

static int in_case_order(const void *left, const void *right)
{
    const row *a = left, *b = right;
    if (a->case_number != b->case_number)
        return CM_COMPARE(a->case_number, b->case_number);
    if (a->event.start != b->event.start)
        return CM_COMPARE(a->event.start, b->event.start);
    return a->event.end != b->event.end ? CM_COMPARE(a->event.end, b->event.end)
                                        : CM_COMPARE(a->arrival, b->arrival);
}

/* Ties, near ties, and times from the year 1 to the year 9999 in one case. */
static cm_event random_event(uint64_t *seed, size_t kind)
{
    static const size_t spans[] = {3, 1000, (size_t)1 << 40, (size_t)1 << 57};
    cm_time start = (cm_time)random_below(seed, spans[kind < 4 ? kind : random_below(seed, 4)]) - 500;
    return (cm_event){start, start + (cm_time)random_below(seed, 3) - 1,
                      (uint32_t)random_below(seed, TEST_NAMES), (uint32_t)random_below(seed, TEST_NAMES)};
}

/* Of every length that is handled differently, and told apart only by their last bytes. */
static cm_text id_of(uint32_t number, char out[400])
{
    static const int lengths[] = {7, 8, 9, 16, 17, 32, 33, 254, 255, 300};
    return (cm_text){out, (size_t)snprintf(out, 400, "%0*u", lengths[number % CM_COUNT_OF(lengths)], number)};
}

typedef struct {
    row rows[MOST_ROWS];
    size_t count, stretches, cases;
    bool open;
    cm_refinement counts;
} received;

static bool receive(void *context, const cm_block *block, cm_error *err)
{
    received *got = context;
    assert_true(block->count > 0 && block->opens != got->open);
    for (size_t i = 0; i < block->count; i++, got->count++) {
        const cm_text id = cm_block_id(block, block->cases[i]);
        const uint32_t rests = cm_block_codes(block, 0)[i];
        char digits[400];
        snprintf(digits, sizeof digits, "%.*s", (int)id.length, id.bytes);
        assert_in_range(i, block->firsts[block->cases[i]], block->firsts[block->cases[i] + 1] - 1);
        got->rows[got->count] =
            (row){(uint32_t)strtoul(digits, NULL, 10), (uint32_t)got->count, cm_block_event(block, i),
                  rests ? cm_hash(cm_block_value(block, 0, rests)) : 0};
    }
    got->open = !block->closes;
    got->cases += cm_block_closed(block);
    got->stretches += got->open;
    return cm_ok(err);
}

static int by_case_then_arrival(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->case_number != b->case_number ? CM_COMPARE(a->case_number, b->case_number)
                                            : CM_COMPARE(a->arrival, b->arrival);
}

static void assemble(const cm_buckets *buckets, cm_case_rules rules, size_t memory, received *got)
{
    cm_scratch scratch = {.folder = P_tmpdir};
    cm_error err = {0};
    cm_assembler assembler;
    memset(got, 0, sizeof *got);
    assert_true(cm_assembler_init(&assembler, (cm_block_builder){.rules = &rules, .sink = {receive, got}},
                                  &scratch, memory, &err));
    assert_true(cm_assemble(&assembler, buckets, &err));
    got->counts = assembler.ledger.counts;
    cm_assembler_free(&assembler);
    if (rules.lifecycle != CM_LIFECYCLE_COMPLETE) /* which leaves too few */
        assert_int_equal(got->stretches > 0, memory < CM_MIB);
    qsort(got->rows, got->count, sizeof *got->rows, by_case_then_arrival);
}

static void assert_rows(const received *got, const row *expected, size_t count)
{
    size_t cases = 0;
    assert_int_equal(got->count, count);
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(got->rows[i].case_number, expected[i].case_number);
        assert_memory_equal(&got->rows[i].event, &expected[i].event, sizeof(cm_event));
        assert_int_equal(got->rows[i].rests, expected[i].rests);
        cases += i == 0 || expected[i].case_number != expected[i - 1].case_number;
    }
    assert_int_equal(got->cases, cases);
}

/* Two of the cases are large. */
static cm_buckets *random_records(uint64_t seed, size_t kind, row *rows)
{
    cm_buckets *buckets = cm_buckets_new(1, 1, NULL, CM_GIB, &(cm_error){0});
    for (uint32_t i = 0; i < MOST_ROWS; i++) {
        const bool same_case = i && random_below(&seed, 4) == 0;
        const uint32_t other = (uint32_t)random_below(&seed, random_below(&seed, 3) ? 3000 : 2);
        char id[400] = {0};
        rows[i] = (row){same_case ? rows[i - 1].case_number : other, i, random_event(&seed, kind), 0};
        add_test_record(buckets, 0, id_of(rows[i].case_number, id), same_case, rows[i].event,
                        (cm_transition_kind)random_below(&seed, CM_TRANSITION_KINDS));
    }
    return buckets;
}

static row rows[MOST_ROWS];
static received in_memory, through_scratch;

TEST(cases_are_the_same_in_memory_in_pieces_and_through_scratch)
{
    for (size_t kind = 0; kind < 5; kind++) {
        cm_buckets *buckets = random_records(kind + 1, kind, rows);
        qsort(rows, MOST_ROWS, sizeof *rows, in_case_order);
        assemble(buckets, test_rules(CM_LIFECYCLE_ALL, false), CM_GIB, &in_memory);
        assemble(buckets, test_rules(CM_LIFECYCLE_ALL, false), 300 * CM_KIB, &through_scratch);
        assert_rows(&in_memory, rows, MOST_ROWS);
        assert_rows(&through_scratch, rows, MOST_ROWS);
        cm_buckets_free(buckets);
    }
}

TEST(duplicates_pairs_and_rests_are_the_same_in_memory_and_through_scratch)
{
    for (size_t round = 0; round < 12; round++) {
        const cm_case_rules rules =
            test_rules(round % 4 ? CM_LIFECYCLE_PAIR : CM_LIFECYCLE_COMPLETE, round % 2 == 0);
        cm_buckets *buckets = random_records(round + 1, round % 3, rows);
        assemble(buckets, rules, CM_GIB, &in_memory);
        assemble(buckets, rules, 300 * CM_KIB, &through_scratch);
        assert_rows(&through_scratch, in_memory.rows, in_memory.count);
        const cm_refinement counts = in_memory.counts;
        assert_memory_equal(&through_scratch.counts, &counts, sizeof counts);
        assert_int_equal(in_memory.count + counts.pairs + counts.left_out + counts.duplicates, MOST_ROWS);
        assert_int_equal(counts.pairs > 0, rules.lifecycle == CM_LIFECYCLE_PAIR);
        cm_buckets_free(buckets);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cases_are_the_same_in_memory_in_pieces_and_through_scratch),
        cmocka_unit_test(duplicates_pairs_and_rests_are_the_same_in_memory_and_through_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
