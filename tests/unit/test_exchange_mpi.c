#include <stdlib.h>

#include "exchange/post.h"
#include "exchange/sort.h"
#include "pairs.h"
#include "ranks.h"

static cm_error err;

/* Rank 0 gets far more than the others, and some messages are empty. */
static size_t message_length(size_t sender, size_t receiver)
{
    uint64_t seed = 1 + sender * 1000 + receiver;
    return (sender + receiver) % 3 == 2 ? 0 : random_below(&seed, receiver ? 300 : 50000);
}

static char message_byte(size_t sender, size_t receiver, size_t at)
{
    return (char)(sender * 31 + receiver * 7 + at % 251);
}

static bool check_message(void *context, size_t sender, cm_text message, cm_error *failure)
{
    size_t *next_sender = context;
    assert_int_equal(sender, (*next_sender)++);
    assert_int_equal(message.length, message_length(sender, test_team.rank));
    for (size_t at = 0; at < message.length; at++)
        assert_true(message.bytes[at] == message_byte(sender, test_team.rank, at));
    return cm_ok(failure);
}

static void fill_outbox(cm_post *post)
{
    for (size_t receiver = 0; receiver < test_team.size; receiver++)
        for (size_t at = 0; at < message_length(test_team.rank, receiver); at++)
            cm_outbox_append(&post->outbox, receiver,
                             (cm_text){&(char){message_byte(test_team.rank, receiver, at)}, 1}, &err);
}

TEST(messages_arrive_in_the_order_of_their_senders_whatever_the_inbox_holds)
{
    static const size_t limits[] = {1, 60000, CM_GIB};
    for (size_t i = 0; i < CM_COUNT_OF(limits); i++) {
        cm_post post;
        size_t senders;
        assert_true(cm_post_init(
            &post, &test_team,
            (cm_post_plan){.inbox_limit = limits[i], .compress = i == 1, .sink = {check_message, &senders}},
            &err));
        for (int round = 0; round < 2; round++) {
            senders = 0;
            bool more = round == 0 && test_team.rank == test_team.size - 1;
            fill_outbox(&post);
            assert_true(cm_post_deliver(&post, &more, &err));
            assert_int_equal(senders, test_team.size);
            assert_int_equal(more, round == 0);
        }
        cm_post_free(&post);
    }
}

TEST(the_failure_of_one_rank_reaches_all_in_place_of_the_messages)
{
    cm_post post;
    cm_error failure = {0};
    size_t senders = 0;
    bool more = false;
    assert_true(cm_post_init(&post, &test_team,
                             (cm_post_plan){.inbox_limit = CM_MIB, .sink = {check_message, &senders}}, &err));
    fill_outbox(&post);
    if (test_team.rank >= test_team.size / 2)
        cm_error_set(&failure, CM_FAILED, "%zu", test_team.rank);
    assert_false(cm_post_deliver(&post, &more, &failure));
    assert_int_equal(strtoul(failure.message, NULL, 10), test_team.size / 2);
    assert_int_equal(failure.status, CM_FAILED);
    assert_int_equal(senders, 0);
    cm_post_free(&post);
}

/* Equal keys must not be on both sides of a seam. */
static void assert_ranges_ascend(const pair_digest *own)
{
    pair_digest *all = cm_allocate(test_team.size, sizeof *all, &err), *before = NULL;
    cm_team_gather_all(&test_team, own, sizeof *own, all);
    for (pair_digest *range = all; range < all + test_team.size; range++) {
        if (range->count && before)
            assert_true(cm_text_compare((cm_text){before->last.bytes, before->last.length},
                                        (cm_text){range->first.bytes, range->first.length}) < 0);
        before = range->count ? range : before;
    }
    free(all);
}

/* Returns how many pairs this rank got. */
static uint64_t check_sort(cm_workspace space, size_t count)
{
    cm_sort sort = cm_sort_new(space);
    pair_digest given = {0}, got = {0};
    pair_room room;
    for (uint64_t seed = 1 + test_team.rank; given.count < count;) {
        cm_pair pair = random_pair(&seed, &room);
        digest_pair(&given, pair);
        assert_true(cm_sort_add(&sort, pair, &err));
    }
    assert_true(cm_sort_finish(&sort, &err));
    for (cm_pair pair; cm_sort_next(&sort, &pair, &err);)
        digest_next_pair(&got, pair);
    assert_true(cm_ok(&err));
    assert_int_equal(sort.received, got.count);
    uint64_t lost[] = {given.count - got.count, given.sum - got.sum};
    cm_team_sum(&test_team, lost, CM_COUNT_OF(lost));
    assert_true(lost[0] == 0 && lost[1] == 0);
    assert_ranges_ascend(&got);
    cm_sort_free(&sort);
    return got.count;
}

TEST(a_sort_gives_each_rank_one_range)
{
    check_sort(test_space(CM_MIB), 0);
    check_sort(test_space(CM_MIB), test_team.rank % 2);
    check_sort(test_space(64 * CM_MIB), 5000);
    cm_workspace tight = test_space(128 * CM_KIB);
    tight.compress = true;
    uint64_t got = check_sort(tight, test_team.rank == test_team.size - 1 ? 20000 : 0);
    assert_true(test_team.size == 1 || got < 18000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_arrive_in_the_order_of_their_senders_whatever_the_inbox_holds),
        cmocka_unit_test(the_failure_of_one_rank_reaches_all_in_place_of_the_messages),
        cmocka_unit_test(a_sort_gives_each_rank_one_range),
    };
    return run_on_ranks(tests, CM_COUNT_OF(tests));
}
