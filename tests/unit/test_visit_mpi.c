/* Rank 0 owns all cases, and waits at its first until its partner has asked for work. */
#include <stdio.h>

#include "commands/load/visit.h"
#include "exchange/partner.h"
#include "ranks.h"

enum { CASES = 60000, EVENTS_PER_CASE = 3, BUCKETS = 40 };

typedef struct {
    uint64_t times_seen[CASES];
    uint64_t own, borrowed;
    bool borrowing, fails_when_borrowing;
} witness;

static bool take(void *context, const cm_case *whole, cm_error *err)
{
    witness *seen = context;
    while (!seen->borrowing && seen->own == 0 && test_team.size > 1 && !cm_partner_is_idle(&test_team)) {
    }
    assert_int_equal(whole->count, EVENTS_PER_CASE);
    seen->times_seen[whole->events[0].start]++;
    ++*(seen->borrowing ? &seen->borrowed : &seen->own);
    return !(seen->borrowing && seen->fails_when_borrowing) || cm_fail(err, "planted");
}

static void own_cases_end(void *context)
{
    ((witness *)context)->borrowing = true;
}

static cm_buckets *fill_buckets(cm_scratch *scratch, size_t memory)
{
    cm_error err = {0};
    cm_buckets *buckets = cm_buckets_new(BUCKETS, BUCKETS, scratch, memory, &err);
    cm_buffer bytes = {0};
    for (uint32_t i = 0; test_team.rank == 0 && i < CASES * EVENTS_PER_CASE; i++) {
        char id[CM_PADDING] = "";
        cm_record record = {.start = i, .end = i, .id = {id, (size_t)sprintf(id, "%u", i % CASES)}};
        bytes.length = 0;
        assert_true(cm_record_append(&bytes, record, &err) &&
                    cm_buckets_append(buckets, i % BUCKETS, cm_buffer_text(&bytes), &err));
    }
    cm_buffer_free(&bytes);
    return buckets;
}

/* Returns how many buckets this rank gave away. */
static uint64_t visit(witness *seen, size_t bucket_memory, cm_error *err)
{
    uint32_t ids[] = {0};
    cm_vocabulary vocabulary = {.activities.ids = ids, .resources.ids = ids};
    cm_job job = {
        .options = &(cm_options){0}, .team = test_team, .scratch = *test_space(0).scratch, .memory = CM_GIB};
    cm_log log = {.job = &job,
                  .case_rules = {.vocabulary = &vocabulary, .lifecycle = CM_LIFECYCLE_ALL},
                  .sharer = {own_cases_end, seen},
                  .buckets = fill_buckets(&job.scratch, bucket_memory)};
    cm_visit_buckets(&log, (cm_case_sink){take, seen}, err);
    cm_buckets_free(log.buckets);
    return job.metrics.shared_buckets;
}

TEST(each_case_is_seen_once_and_some_by_the_partner)
{
    static witness seen;
    for (size_t memory = 64 * CM_KIB; memory <= 64 * CM_MIB; memory *= 1024) {
        cm_error err = {0};
        seen = (witness){0};
        uint64_t given = visit(&seen, memory, &err);
        assert_true(cm_team_agree(&test_team, &err));
        assert_int_equal(seen.borrowed > 0, test_team.rank > 0 && test_team.rank == test_team.size - 1);
        assert_int_equal(cm_partner_swap(&test_team, seen.borrowed), given * (CASES / BUCKETS));
        cm_team_sum(&test_team, seen.times_seen, CASES);
        for (size_t i = 0; i < CASES; i++)
            assert_int_equal(seen.times_seen[i], 1);
    }
}

TEST(a_partner_that_fails_leaves_nobody_waiting)
{
    static witness seen = {.fails_when_borrowing = true};
    cm_error err = {0};
    visit(&seen, 64 * CM_MIB, &err);
    assert_int_equal(cm_team_agree(&test_team, &err), test_team.size == 1);
    assert_int_equal(seen.borrowed, test_team.rank > 0 && test_team.rank == test_team.size - 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_seen_once_and_some_by_the_partner),
        cmocka_unit_test(a_partner_that_fails_leaves_nobody_waiting),
    };
    return run_on_ranks(tests, CM_COUNT_OF(tests));
}
