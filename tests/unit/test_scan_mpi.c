/* Rank 0 starts with all cases. In a scan it waits at its first until its partner has asked for work. */
#include "exchange/partner.h"
#include "load/balance.h"
#include "load/log.h"
#include "ranks.h"
#include "records.h"

#include <stdio.h>

enum { CASES = 60000, EVENTS_PER_CASE = 3, BUCKETS = 40 };

typedef struct {
    uint64_t times_seen[CASES], cases;
    bool waits, partner_fails;
} witness;

static bool take(void *context, const cm_block *block, cm_error *err)
{
    witness *seen = context;
    while (seen->waits && test_team.rank == 0 && seen->cases == 0 && test_team.size > 1 &&
           !cm_partner_is_idle(&test_team)) {
    }
    for (size_t c = 0; c < block->case_count; c++, seen->cases++) {
        const uint32_t first = block->firsts[c];
        assert_int_equal(block->firsts[c + 1] - first, EVENTS_PER_CASE);
        for (uint32_t i = 0; i < EVENTS_PER_CASE; i++)
            assert_int_equal(block->activities[first + i], i); /* by arrival alone */
        seen->times_seen[block->starts[first]]++;
    }
    return !(test_team.rank && seen->partner_fails) || cm_fail(err, "planted");
}

static cm_job job;

static cm_log make_log(uint32_t bucket_count, size_t bucket_memory, size_t budget)
{
    static const cm_options options = {0};
    job =
        (cm_job){.options = &options, .team = test_team, .scratch = *test_space(0).scratch, .memory = budget};
    cm_log log = {
        .job = &job,
        .rules = test_rules(CM_LIFECYCLE_ALL, false),
        .buckets = cm_buckets_new(bucket_count, bucket_count, &job.scratch, bucket_memory, &(cm_error){0})};
    for (uint32_t i = 0; test_team.rank == 0 && i < CASES * EVENTS_PER_CASE; i++) {
        char bytes[CM_PADDING] = "";
        const uint32_t number = i / EVENTS_PER_CASE, step = i % EVENTS_PER_CASE;
        const cm_text id = {bytes, (size_t)sprintf(bytes, "%u", number)};
        add_test_record(log.buckets, cm_hash_share(cm_padded_hash(id) << 32, bucket_count), id, step > 0,
                        (cm_event){number, number, step, 0}, CM_KIND_COMPLETION);
    }
    return log;
}

static void assert_each_case_once(cm_log *log, witness *seen)
{
    assert_true(cm_log_scan(log, (cm_scan){{take, seen}, 0, seen->waits}, &(cm_error){0}));
    cm_team_sum(&test_team, seen->times_seen, CASES);
    for (size_t i = 0; i < CASES; i++)
        assert_int_equal(seen->times_seen[i], 1);
}

static witness seen;

TEST(each_case_is_seen_once_and_some_by_the_partner)
{
    /* In memory, from scratch, and from one bucket that must be split. */
    static const size_t settings[][3] = {
        {BUCKETS, 64 * CM_MIB, CM_GIB}, {BUCKETS, 64 * CM_KIB, CM_GIB}, {1, 64 * CM_MIB, 64 * CM_MIB}};
    for (size_t i = 0; i < CM_COUNT_OF(settings); i++) {
        cm_log log = make_log((uint32_t)settings[i][0], settings[i][1], settings[i][2]);
        seen = (witness){.waits = true};
        assert_each_case_once(&log, &seen);
        assert_int_equal(seen.cases > 0, test_team.rank == 0 || test_team.rank == test_team.size - 1);
        assert_true(job.metrics.imbalance == (double)test_team.size);
        cm_log_drop_events(&log);
    }
}

TEST(a_partner_that_fails_leaves_nobody_waiting)
{
    cm_log log = make_log(BUCKETS, 64 * CM_MIB, CM_GIB);
    seen = (witness){.waits = true, .partner_fails = true};
    assert_int_equal(cm_log_scan(&log, (cm_scan){{take, &seen}, 0, true}, &(cm_error){0}),
                     test_team.size == 1);
    cm_log_drop_events(&log);
}

TEST(a_held_log_gives_its_cases_again_and_again_from_memory_and_scratch)
{
    cm_log log = make_log(BUCKETS, 64 * CM_MIB, 8 * CM_MIB);
    assert_true(cm_log_hold(&log, CM_HAS_IDS, &(cm_error){0}));
    assert_true(test_team.rank || (log.held->held && log.held->file.size));
    for (int round = 0; round < 2; round++) {
        seen = (witness){0};
        assert_each_case_once(&log, &seen);
    }
    cm_log_drop_events(&log);
}

TEST(balancing_evens_out_the_ranks_and_keeps_cases_whole_and_in_order)
{
    cm_log log = make_log(BUCKETS, 256 * CM_KIB, CM_GIB);
    cm_router router = {.layout = log.rules.layout, .buckets = log.buckets, .round_bytes = 100 * CM_KIB};
    cm_error err = {0};
    uint64_t moved = 0;
    assert_true(cm_router_init(&router, &test_team, (cm_post_plan){0}, &err) &&
                cm_balance(&router, &moved, &err));
    cm_router_free(&router);
    assert_int_equal(moved > 0, test_team.size > 1);
    seen = (witness){0};
    assert_each_case_once(&log, &seen);
    assert_true(seen.cases <= CASES / test_team.size + 3 * CASES / BUCKETS / 2);
    cm_log_drop_events(&log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_case_is_seen_once_and_some_by_the_partner),
        cmocka_unit_test(a_partner_that_fails_leaves_nobody_waiting),
        cmocka_unit_test(a_held_log_gives_its_cases_again_and_again_from_memory_and_scratch),
        cmocka_unit_test(balancing_evens_out_the_ranks_and_keeps_cases_whole_and_in_order),
    };
    return run_on_ranks(tests, CM_COUNT_OF(tests));
}
