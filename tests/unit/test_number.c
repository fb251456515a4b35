#include "support.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"

TEST(counts_and_seconds_are_those_of_printf)
{
    uint64_t seed = 1;
    char got[CM_NUMBER_SIZE], want[CM_NUMBER_SIZE];
    for (int i = 0; i < 100000; i++) {
        uint64_t value = random_next(&seed) >> random_below(&seed, 64);
        int length = snprintf(want, sizeof want, "%" PRIu64, value);
        assert_int_equal(cm_format_count(value, got), length);
        assert_string_equal(got, want);

        uint64_t millionths = random_below(&seed, 1000) * (i % 2 ? 1000 : 997);
        length = snprintf(want, sizeof want, "%" PRIu64 ".%06" PRIu64, value, millionths);
        while (want[length - 1] == '0')
            length--;
        want[length -= want[length - 1] == '.'] = '\0';
        assert_int_equal(cm_format_seconds((cm_sum)value * 1000000 + millionths, got), length);
        assert_string_equal(got, want);
    }
    cm_format_seconds(~(cm_sum)0, got);
    assert_string_equal(got, "340282366920938463463374607431768.211455");
}

TEST(fractions_have_up_to_six_decimals)
{
    static const struct {
        double value;
        const char *text;
    } examples[] = {{0, "0"},         {0.5, "0.5"},       {-2.0 / 3, "-0.666667"}, {-1e-9, "0"},
                    {0.9999999, "1"}, {1e-6, "0.000001"}, {1234.5, "1234.5"}};
    char got[CM_NUMBER_SIZE];
    for (size_t i = 0; i < CM_COUNT_OF(examples); i++) {
        assert_int_equal(cm_format_fraction(examples[i].value, got), strlen(examples[i].text));
        assert_string_equal(got, examples[i].text);
    }
}

TEST(figures_for_people)
{
    assert_string_equal(cm_show_count(999).text, "999");
    assert_string_equal(cm_show_count(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(cm_show_size(0).text, "0 B");
    assert_string_equal(cm_show_size(3 * CM_GIB / 2).text, "1.5 GiB");
    assert_string_equal(cm_show_duration(0.25).text, "0.25 s");
    assert_string_equal(cm_show_duration(3.24 * 86400).text, "3.2 days");
}

TEST(amounts_as_users_type_them)
{
    uint64_t number;
    int64_t duration;
    assert_true(cm_parse_count("1e6", &number) && number == 1000000);
    assert_true(cm_parse_count("1.1k", &number) && number == 1100);
    assert_true(cm_parse_count("18446744073709551615", &number) && number == UINT64_MAX);
    assert_true(cm_parse_size("1.5 GiB", &number) && number == 3 * CM_GIB / 2);
    assert_true(cm_parse_size("512m", &number) && number == 512 * CM_MIB);
    assert_true(cm_parse_duration("1h30m", &duration) && duration == INT64_C(5400000000));
    assert_true(cm_parse_duration("0.5 days", &duration) && duration == INT64_C(43200000000));
    assert_true(cm_parse_duration("0", &duration) && duration == 0);
}

TEST(anything_else_is_refused)
{
    static const char *const texts[] = {"",    " ",      "-",  "nan", "inf",  "0x10",
                                        "1,5", "1e9999", "5x", "1k5", "1..2", " 1"};
    uint64_t number;
    int64_t duration;
    double fraction;
    for (size_t i = 0; i < CM_COUNT_OF(texts); i++)
        assert_false(cm_parse_count(texts[i], &number) || cm_parse_size(texts[i], &number) ||
                     cm_parse_duration(texts[i], &duration) || cm_parse_fraction(texts[i], &fraction));
    assert_false(cm_parse_count("1.5", &number) || cm_parse_count("-1", &number) ||
                 cm_parse_count("18446744073709551616", &number));
    assert_false(cm_parse_duration("90", &duration) || cm_parse_duration("1h30", &duration) ||
                 cm_parse_duration("6M", &duration));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_seconds_are_those_of_printf),
        cmocka_unit_test(fractions_have_up_to_six_decimals),
        cmocka_unit_test(figures_for_people),
        cmocka_unit_test(amounts_as_users_type_them),
        cmocka_unit_test(anything_else_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
