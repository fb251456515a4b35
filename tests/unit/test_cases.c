/* Every way from records to ordered cases must give what a plain sort gives. */
#include <stdio.h>
#include <stdlib.h>

#include "load/cases/assembler.h"
#include "load/cases/event_sort.h"
#include "support.h"

#define NAMES 5
#define MOST_ROWS 30000

typedef struct {
    uint32_t case_number, arrival;
    cm_event event;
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
    return (cm_event){start, start + (cm_time)random_below(seed, 3) - 1, (uint32_t)random_below(seed, NAMES),
                      (uint32_t)random_below(seed, NAMES)};
}

TEST(events_sort_as_a_plain_stable_sort_does)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 3000; round++) {
        row rows[300];
        cm_event events[300], spare[150];
        size_t count = 1 + random_below(&seed, round % 10 ? 70 : 300);
        for (uint32_t i = 0; i < count; i++)
            rows[i] = (row){0, i, events[i] = random_event(&seed, round % 5)};
        qsort(rows, count, sizeof *rows, in_case_order);
        cm_events_sort(events, count, spare);
        for (size_t i = 0; i < count; i++)
            assert_memory_equal(&events[i], &rows[i].event, sizeof *events);
    }
}

/* Of every length that is handled differently, and told apart only by their last bytes. */
static cm_text id_of(uint32_t number, char out[400])
{
    static const int lengths[] = {7, 8, 9, 16, 17, 32, 33, 254, 255, 300};
    return (cm_text){out, (size_t)snprintf(out, 400, "%0*u", lengths[number % CM_COUNT_OF(lengths)], number)};
}

static void add_record(cm_buckets *buckets, const row *added, bool same_case)
{
    cm_error err = {0};
    cm_buffer bytes = {0};
    char id[400] = {0};
    cm_record record = {cm_record_names(0, added->event.activity, added->event.resource),
                        added->event.start,
                        added->event.end,
                        id_of(added->case_number, id),
                        {0}};
    record.id.length *= !same_case;
    assert_true(cm_record_append(&bytes, record, &err) &&
                cm_buckets_append(buckets, 0, cm_buffer_text(&bytes), &err));
    cm_buffer_free(&bytes);
}

typedef struct {
    row rows[MOST_ROWS];
    size_t count, stretches, cases;
    bool open;
} received;

static bool receive(void *context, const cm_case *stretch, cm_error *err)
{
    (void)err;
    received *got = context;
    char id[400];
    snprintf(id, sizeof id, "%.*s", (int)stretch->id.length, stretch->id.bytes);
    assert_true(stretch->count > 0 && stretch->opens != got->open);
    for (size_t i = 0; i < stretch->count; i++, got->count++)
        got->rows[got->count] =
            (row){(uint32_t)strtoul(id, NULL, 10), (uint32_t)got->count, stretch->events[i]};
    got->open = !stretch->closes;
    got->cases += stretch->opens;
    got->stretches++;
    return true;
}

static int by_case_then_arrival(const void *left, const void *right)
{
    const row *a = left, *b = right;
    return a->case_number != b->case_number ? CM_COMPARE(a->case_number, b->case_number)
                                            : CM_COMPARE(a->arrival, b->arrival);
}

/* Returns whether a case came in several stretches. */
static bool check_assembly(const cm_buckets *buckets, const row *expected, size_t cases, bool refine,
                           size_t memory)
{
    static received got;
    uint32_t ids[NAMES] = {0, 1, 2, 3, 4};
    cm_vocabulary vocabulary = {.activities = {.ids = ids}, .resources = {.ids = ids}};
    cm_case_rules rules = {
        .vocabulary = &vocabulary, .lifecycle = CM_LIFECYCLE_ALL, .sink_wants_details = refine};
    cm_scratch scratch = {.folder = P_tmpdir};
    cm_error err = {0};
    memset(&got, 0, sizeof got);
    cm_assembler assembler = cm_assembler_new(rules, (cm_case_sink){receive, &got}, &scratch, memory);
    assert_true(cm_assemble(&assembler, buckets, 0, &err));
    cm_assembler_free(&assembler);
    assert_int_equal(got.count, MOST_ROWS);
    assert_int_equal(got.cases, cases);
    qsort(got.rows, got.count, sizeof *got.rows, by_case_then_arrival);
    for (size_t i = 0; i < MOST_ROWS; i++) {
        assert_int_equal(got.rows[i].case_number, expected[i].case_number);
        assert_memory_equal(&got.rows[i].event, &expected[i].event, sizeof(cm_event));
    }
    return got.stretches > got.cases;
}

TEST(cases_are_the_same_in_memory_in_pieces_and_through_scratch)
{
    static row rows[MOST_ROWS];
    for (uint64_t round = 0, seed = 2; round < 4; round++) {
        cm_error err = {0};
        cm_buckets *buckets = cm_buckets_new(1, 1, NULL, CM_GIB, &err);
        for (uint32_t i = 0; i < MOST_ROWS; i++) {
            bool same_case = i && random_below(&seed, 4) == 0;
            uint32_t other = (uint32_t)random_below(&seed, random_below(&seed, 3) ? 3000 : 2);
            rows[i] = (row){same_case ? rows[i - 1].case_number : other, i, random_event(&seed, round)};
            add_record(buckets, &rows[i], same_case);
        }
        qsort(rows, MOST_ROWS, sizeof *rows, in_case_order);
        size_t cases = 1;
        for (size_t i = 1; i < MOST_ROWS; i++)
            cases += rows[i].case_number != rows[i - 1].case_number;
        for (int refine = 0; refine < 2; refine++) {
            assert_false(check_assembly(buckets, rows, cases, refine, CM_GIB));
            assert_true(check_assembly(buckets, rows, cases, refine, 300 * CM_KIB));
        }
        cm_buckets_free(buckets);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_sort_as_a_plain_stable_sort_does),
        cmocka_unit_test(cases_are_the_same_in_memory_in_pieces_and_through_scratch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
