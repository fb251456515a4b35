#include <inttypes.h>
#include <stdio.h>

#include "base/decimal.h"
#include "support.h"

static cm_sum rank_of(const char *text)
{
    cm_sum rank = 0;
    if (!cm_decimal_rank(cm_text_of(text), &rank))
        fail_msg("\"%s\" was not read", text);
    return rank;
}

TEST(ranks_follow_the_numbers)
{
    static const char *const ascending[] = {"-99999999999999999999999999",
                                            "-1e3",
                                            "-3.5",
                                            "-0.000000000001",
                                            "0",
                                            "1e-12",
                                            "0,5",
                                            "9",
                                            "10",
                                            "123456789012345678",
                                            "123456789012345679",
                                            "99999999999999999999999999.999999999999"};
    for (size_t i = 1; i < CM_COUNT_OF(ascending); i++)
        assert_true(rank_of(ascending[i - 1]) < rank_of(ascending[i]));
    assert_true(rank_of(ascending[CM_COUNT_OF(ascending) - 1]) < ~(cm_sum)0);
}

TEST(spellings_of_one_number_have_one_rank)
{
    uint64_t seed = 1;
    for (int i = 0; i < 2000; i++) {
        uint64_t whole = random_next(&seed) >> random_below(&seed, 64),
                 thousandths = random_below(&seed, 1000);
        char plain[64], padded[64], scientific[64];
        snprintf(plain, sizeof plain, "%" PRIu64 ".%03" PRIu64, whole, thousandths);
        snprintf(padded, sizeof padded, " +00%" PRIu64 ",%03" PRIu64 "0000000009 ", whole, thousandths);
        snprintf(scientific, sizeof scientific, "%" PRIu64 "%03" PRIu64 "E-3", whole, thousandths);
        assert_true(rank_of(plain) - rank_of("0") == ((cm_sum)whole * 1000 + thousandths) * 1000000000);
        assert_true(rank_of(padded) == rank_of(plain) && rank_of(scientific) == rank_of(plain));
    }
    assert_true(rank_of("-0") == rank_of(".0") && rank_of("0e999") == rank_of("1e-999"));
}

TEST(other_texts_are_no_numbers)
{
    static const char *const texts[] = {
        "",        "-",     ".",    "e3",  "1e",  "1e1000", "1.2.3",
        "1,000.5", "1 000", "0x10", "NaN", "--1", "1e26",   "100000000000000000000000000"};
    cm_sum rank;
    for (size_t i = 0; i < CM_COUNT_OF(texts); i++)
        if (cm_decimal_rank(cm_text_of(texts[i]), &rank))
            fail_msg("\"%s\" was read", texts[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_follow_the_numbers),
        cmocka_unit_test(spellings_of_one_number_have_one_rank),
        cmocka_unit_test(other_texts_are_no_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
