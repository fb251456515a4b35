#include "scan/pace.h"
#include "support.h"

#define CHUNK (4 * CM_MIB)

/* Plays rounds in which each rank takes the given nanoseconds for a byte. */
static void play(cm_pace *pace, const double *costs, int rounds)
{
    while (rounds--) {
        for (size_t rank = 0; rank < pace->ranks; rank++) {
            uint64_t share = cm_pace_share(pace, rank, CHUNK);
            cm_pace_note(pace, rank, share, (uint64_t)((double)share * costs[rank]));
        }
        cm_pace_compare(pace);
    }
}

static cm_pace pace_of(size_t ranks)
{
    cm_error err = {0};
    cm_pace pace;
    assert_true(cm_pace_init(&pace, ranks, &err));
    return pace;
}

TEST(a_slow_rank_reads_what_it_can_in_the_time_of_the_others)
{
    cm_pace pace = pace_of(4);
    play(&pace, (double[]){1, 1.03, 1.6, 50}, 30);
    assert_int_equal(cm_pace_share(&pace, 0, CHUNK), CHUNK);
    assert_int_equal(cm_pace_share(&pace, 1, CHUNK), CHUNK);
    assert_in_range(cm_pace_share(&pace, 2, 1000), 625, 760);
    assert_int_equal(cm_pace_share(&pace, 3, CHUNK), CHUNK / 2);
    assert_int_equal(cm_pace_share(&pace, 3, 1), 1);
    cm_pace_free(&pace);
}

TEST(a_stall_is_soon_forgotten)
{
    cm_pace pace = pace_of(2);
    play(&pace, (double[]){1, 1}, 5);
    play(&pace, (double[]){1, 1000}, 1);
    assert_in_range(cm_pace_share(&pace, 1, 1000), 790, 810);
    play(&pace, (double[]){1, 1}, 5);
    assert_int_equal(cm_pace_share(&pace, 1, CHUNK), CHUNK);
    cm_pace_free(&pace);
}

TEST(short_slices_tell_nothing)
{
    cm_pace pace = pace_of(2);
    cm_pace_note(&pace, 0, CHUNK, 1000);
    cm_pace_note(&pace, 1, 100, 1000000000);
    cm_pace_note(&pace, 1, 0, 1000);
    cm_pace_compare(&pace);
    assert_int_equal(cm_pace_share(&pace, 1, CHUNK), CHUNK);
    cm_pace_free(&pace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_rank_reads_what_it_can_in_the_time_of_the_others),
        cmocka_unit_test(a_stall_is_soon_forgotten),
        cmocka_unit_test(short_slices_tell_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
