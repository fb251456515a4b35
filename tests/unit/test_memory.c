#include "base/memory.h"
#include "support.h"

#define AGES (INT64_C(1) << 60) /* nanoseconds, beside which no real mapping counts */

static void map_and_fill(cm_mapping_costs *costs, size_t times)
{
    while (times--) {
        char *memory = cm_map_at_once(CM_HUGE_PAGE, costs, &(cm_error){0});
        assert_non_null(memory);
        assert_int_equal(memory[0] | memory[CM_HUGE_PAGE - 1], 0);
        memset(memory, 1, CM_HUGE_PAGE);
        cm_unmap(memory, CM_HUGE_PAGE);
    }
}

TEST(the_cheaper_pages_are_taken_and_the_dearer_tried_now_and_then)
{
    for (int huge_is_dearer = 0; huge_is_dearer < 2; huge_is_dearer++) {
        cm_mapping_costs costs = {0};
        int64_t *dearer = huge_is_dearer ? &costs.huge : &costs.small;
        *dearer = AGES;
        map_and_fill(&costs, 4);
        assert_int_equal(*dearer, AGES);
        map_and_fill(&costs, 40);
        assert_in_range(*dearer, AGES / 16, AGES - 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cheaper_pages_are_taken_and_the_dearer_tried_now_and_then),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
