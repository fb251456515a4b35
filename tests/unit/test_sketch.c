#include <stdlib.h>

#include "base/sketch.h"
#include "support.h"

static int64_t random_duration(uint64_t *seed)
{
    uint64_t bits = random_next(seed) >> 5;
    return (int64_t)(bits >> random_below(seed, 60));
}

TEST(every_duration_lies_in_its_bin_and_bins_are_narrow)
{
    for (size_t bin = 0; bin < CM_SKETCH_BINS; bin++) {
        int64_t low = cm_sketch_bin_low(bin), high = cm_sketch_bin_low(bin + 1);
        assert_int_equal(cm_sketch_bin(low), bin);
        assert_int_equal(cm_sketch_bin(high - 1), bin);
        assert_true(high - low <= CM_MAX(low / 64, 1));
    }
    assert_true(cm_sketch_bin_low(CM_SKETCH_BINS) > INT64_C(9999) * 366 * 86400 * 1000000);
}

static int ascending(const void *a, const void *b)
{
    return CM_COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

TEST(quantiles_are_within_one_percent)
{
    static cm_sketch sketch;
    uint64_t seed = 1;
    int64_t values[500];
    for (size_t count = 1; count <= CM_COUNT_OF(values); count++, cm_sketch_clear(&sketch)) {
        for (size_t i = 0; i < count; i++) {
            values[i] = random_duration(&seed);
            cm_sketch_add(&sketch, cm_sketch_bin(values[i]), 1);
        }
        qsort(values, count, sizeof *values, ascending);
        for (unsigned percent = 0; percent <= 100; percent += 5) {
            size_t below = (count - 1) * percent / 100, above = CM_MIN(below + 1, count - 1);
            double share = (double)((count - 1) * percent % 100) / 100;
            double exact = (double)values[below] + share * (double)(values[above] - values[below]);
            double got = (double)cm_sketch_quantile(&sketch, count, percent, values[0], values[count - 1]);
            assert_true(got >= exact * 0.99 - 1 && got <= exact * 1.01);
        }
    }
}

TEST(packed_parts_add_up_to_the_whole)
{
    static cm_sketch whole, part, merged, empty;
    static uint16_t bins[CM_SKETCH_BINS];
    cm_error err = {0};
    uint64_t seed = 2;
    for (int round = 0; round < 20; round++) {
        size_t count = random_below(&seed, CM_COUNT_OF(bins));
        for (size_t i = 0; i < count; i++)
            cm_sketch_add(&whole, bins[i] = cm_sketch_bin(random_duration(&seed)), 1);
        cm_sketch_add_bins(&part, (cm_text){(const char *)bins, count * sizeof *bins});
        cm_sketch_add(&part, (size_t)round, UINT64_C(1) << 40);
        cm_sketch_add(&whole, (size_t)round, UINT64_C(1) << 40);
        cm_buffer packed = {0};
        assert_true(cm_sketch_pack(&part, &packed, &err));
        assert_memory_equal(&part, &empty, sizeof part);
        cm_sketch_add_packed(&merged, cm_buffer_text(&packed));
        cm_buffer_free(&packed);
    }
    assert_memory_equal(&merged, &whole, sizeof whole);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_duration_lies_in_its_bin_and_bins_are_narrow),
        cmocka_unit_test(quantiles_are_within_one_percent),
        cmocka_unit_test(packed_parts_add_up_to_the_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
