#include <stdio.h>
#include <time.h>

#include "support.h"
#include "time/calendar.h"
#include "time/format.h"
#include "time/parse.h"

static const cm_time_rules usual = {0};

/* An `expected` of NULL means unreadable. */
static void expect(const cm_time_rules *rules, const char *text, const char *clock, const char *expected)
{
    cm_time time = 0;
    cm_time_verdict verdict = clock ? cm_time_parse_split(rules, cm_text_of(text), cm_text_of(clock), &time)
                                    : cm_time_parse(rules, cm_text_of(text), &time);
    char found[CM_ISO_TIME_SIZE];
    cm_time_format(time, found);
    if (expected ? verdict >= CM_TIME_OTHER_ORDER || strcmp(found, expected) != 0
                 : verdict != CM_TIME_UNREADABLE)
        fail_msg("%s %s gave %s with verdict %d", text, clock ? clock : "", found, verdict);
}

TEST(programs_spell_one_instant_in_many_ways)
{
    static const char *const spellings[] = {
        "2024-01-20T10:00:00Z",
        "2024-01-20t10:00z",
        "2024-01-20T10",
        " 2024/1/20 10:00\t",
        "2024.01.20 10:00:00,000",
        "2024-01-20 11:00:00+01",
        "2024-01-20 06:30:00-0330",
        "2024-01-20 11:00:00.0000000 +01:00",
        "2024-01-20 10:53:28+00:53:28",
        "2024-01-20 10:00:00 UTC",
        "2024-01-20 11:00:00 CET",
        "2024-01-20 11:00 UTC+1",
        "2024-01-20 11:00:00 +0100 CET",
        "2024-01-20T11:00+01:00[Europe/Berlin]",
        "2024-01-20T10:00Z[UTC]",
        "2024-01-20-10.00.00.000000",
        "20-JAN-24 10.00.00.000000 AM",
        "20-JAN-24 11.00.00.000000000 AM +01:00",
        "20JAN2024:10:00:00",
        "Jan 20 2024 10:00AM",
        "Jan 20 2024 10:00:00:000AM",
        "Sat, 20 Jan 2024 10:00:00 GMT",
        "Sat Jan 20 10:00:00 UTC 2024",
        "Sat Jan 20 10:00:00 2024",
        "Sat Jan 20 11:00:00 +0100 2024",
        "Sat Jan 20 2024 11:00:00 GMT+0100 (Central European Standard Time)",
        "Saturday, January 20th, 2024 at 10 a.m.",
        "1/20/2024, 10:00:00\u202Fam",
        "20/01/2024 10:00",
        "20-01-2024 10:00",
        "20.1.24 10:00",
        "20. 1. 2024 10:00",
        "2024-Jan-20 10:00",
        "20-01-2024:10.00",
        "20.1.2024 10.00",
        "20 Jan 2024 10.00 am",
        "20th of January 2024, 10:00",
        "Samstag, 20. Januar 2024 um 10:00 Uhr",
        "Sa., 20. JÄN. 24 10:00",
        "za 20 januari 2024 om 10.00 uur",
        "samedi 20 janvier 2024 à 10h00",
        "20-janv.-24 10:00",
        "2024-ene.-20 10:00",
        "sábado, 20 de enero de 2024 a las 10:00 a. m.",
        "20/ene/24 10:00 AM",
        "20 de jan. de 2024 às 10:00",
        "sab 20 gen 2024, 11:00:00 CET",
        "20240120100000",
        "20240120100000.0000000",
        "20240120100000000",
        "20240120T100000Z",
        "20240120 100000",
        "20240120T1100+01",
        "2024-020T10:00",
        "2024-W03-6T10:00",
        "1705744800",
        "1705744800.0",
        "1705744800000"};
    for (size_t i = 0; i < CM_COUNT_OF(spellings); i++)
        expect(&usual, spellings[i], NULL, "2024-01-20T10:00:00Z");
}

TEST(months_have_names_in_seven_languages)
{
    static const char *const years[] = {
        "January February March April May June July August September October November December",
        "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
        "JAN FEB MRZ APR MAI JUN JUL AUG SEP OKT NOV DEZ",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "jan. feb. mrt. apr. mei jun. jul. aug. sep. okt. nov. dec.",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "JANV. FE\u0301VR. MARS AVR. MAI JUIN JUIL. AOÛT SEPT. OCT. NOV. DEC.",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "ene feb mar abr may jun jul ago sept oct nov dic",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "gen feb mar apr mag giu lug ago set ott nov dic"};
    for (size_t i = 0; i < CM_COUNT_OF(years); i++) {
        const char *name = years[i];
        for (int month = 1; month <= 12; month++) {
            int length = (int)strcspn(name, " ");
            char text[64], expected[64];
            snprintf(expected, sizeof expected, "2024-%02d-05T00:00:00Z", month);
            snprintf(text, sizeof text, "5-%.*s-2024", length, name);
            expect(&usual, text, NULL, expected);
            snprintf(text, sizeof text, "%.*s 5, 2024", length, name);
            expect(&usual, text, NULL, expected);
            name += length + 1;
        }
    }
    expect(&usual, "mar. 6 ago. 2024", NULL, "2024-08-06T00:00:00Z");
    expect(&usual, "terça-feira, 1º de outubro de 2024", NULL, "2024-10-01T00:00:00Z");
    expect(&usual, "1er mai 2024", NULL, "2024-05-01T00:00:00Z");
}

TEST(edges_of_days_and_years)
{
    static const char *const pairs[][2] = {{"2024-01-20 10:00:00.123456999", "2024-01-20T10:00:00.123456Z"},
                                           {"1705744800.25", "2024-01-20T10:00:00.250Z"},
                                           {"1705744800250.5", "2024-01-20T10:00:00.250500Z"},
                                           {"2024-02-28 24:00:00", "2024-02-29T00:00:00Z"},
                                           {"2016-12-31T23:59:60Z", "2017-01-01T00:00:00Z"},
                                           {"2017-01-01T00:59:60+01:00", "2017-01-01T00:00:00Z"},
                                           {"1/13/69 12:05 AM", "1969-01-13T00:05:00Z"},
                                           {"1/13/68 12:05 pm", "2068-01-13T12:05:00Z"},
                                           {"Sept. 3, 2000", "2000-09-03T00:00:00Z"},
                                           {"0001-01-01", "0001-01-01T00:00:00Z"},
                                           {"9999-12-31 23:59:59.999999", "9999-12-31T23:59:59.999999Z"}};
    for (size_t i = 0; i < CM_COUNT_OF(pairs); i++)
        expect(&usual, pairs[i][0], NULL, pairs[i][1]);
}

TEST(impossible_and_doubtful_times_are_unreadable)
{
    static const char *const texts[] = {"2024-02-30",
                                        "1900-02-29",
                                        "2024-13-01",
                                        "2024-00-10",
                                        "0000-01-01",
                                        "13/13/2024",
                                        "2024-01",
                                        "2024-01/20",
                                        "2024-01-20 25:00",
                                        "2024-01-20 24:00:01",
                                        "2024-01-20 10:60",
                                        "2024-01-20 10:59:60",
                                        "2024-01-20 13:00 AM",
                                        "2024-01-20 0:30 PM",
                                        "2024-01-20 10",
                                        "2024-01-20T10.50",
                                        "2024-01-20 10.5",
                                        "20 jui 2024",
                                        "20 sty 2024",
                                        "20 marrask. 2024",
                                        "2024-01-20 10:00:00.",
                                        "2024-01-20 10:00+24:00",
                                        "2024-01-20 10:00+01:60",
                                        "2024-01-20 10:00 CST",
                                        "2024-01-20 10:00 x",
                                        "2024-01-20 10:00 5",
                                        "2024-01-20-05:00",
                                        "2024-01-20 10:00 +01:00 PM",
                                        "24-01-20",
                                        "04.13.2021",
                                        "45311.5",
                                        "10:00:00",
                                        "202401201000",
                                        "Janx 20, 2024",
                                        "2023-366",
                                        "2024-W53-1",
                                        "0001-01-01T00:00+01:00",
                                        "9999-12-31 24:00",
                                        "soon"};
    for (size_t i = 0; i < CM_COUNT_OF(texts); i++)
        expect(&usual, texts[i], NULL, NULL);
}

static cm_time_verdict verdict_of(const char *text, cm_day_order order)
{
    return cm_time_parse(&(cm_time_rules){.day_order = order}, cm_text_of(text), &(cm_time){0});
}

TEST(verdicts_carry_the_evidence_for_day_and_month)
{
    assert_int_equal(verdict_of("03/04/2021", CM_DAY_ORDER_UNKNOWN), CM_TIME_EITHER_ORDER);
    assert_int_equal(verdict_of("04/04/2021", CM_DAY_ORDER_UNKNOWN), CM_TIME_OK);
    assert_int_equal(verdict_of("13/04/2021", CM_DAY_ORDER_UNKNOWN), CM_TIME_ONLY_DAY_FIRST);
    assert_int_equal(verdict_of("03.04.2021", CM_DAY_ORDER_UNKNOWN), CM_TIME_ONLY_DAY_FIRST);
    assert_int_equal(verdict_of("04/13/2021", CM_DAY_ORDER_UNKNOWN), CM_TIME_ONLY_MONTH_FIRST);
    assert_int_equal(verdict_of("04/13/2021", CM_DAY_FIRST), CM_TIME_OTHER_ORDER);
    assert_int_equal(verdict_of("13/04/2021", CM_MONTH_FIRST), CM_TIME_OTHER_ORDER);
    assert_int_equal(verdict_of("03/04/2021 25:00", CM_DAY_ORDER_UNKNOWN), CM_TIME_UNREADABLE);
    assert_int_equal(verdict_of("20.1.24 10:00", CM_MONTH_FIRST), CM_TIME_OTHER_ORDER);
    assert_int_equal(verdict_of(" ", CM_DAY_FIRST), CM_TIME_EMPTY);
    expect(&(cm_time_rules){.day_order = CM_MONTH_FIRST}, "03.04.2021", NULL, "2021-03-04T00:00:00Z");
    expect(&(cm_time_rules){.day_order = CM_DAY_FIRST}, "03/04/2021", NULL, "2021-04-03T00:00:00Z");
}

TEST(a_date_column_and_a_time_column)
{
    static const char *const clocks[] = {"080000",  "80000",       "8:00",
                                         "8:00 AM", "09:00:00+01", "1899-12-30 08:00:00"};
    for (size_t i = 0; i < CM_COUNT_OF(clocks); i++) {
        expect(&usual, "20240120", clocks[i], "2024-01-20T08:00:00Z");
        expect(&usual, "1/20/2024 12:00:00 AM", clocks[i], "2024-01-20T08:00:00Z");
    }
    expect(&usual, "20240120", "", "2024-01-20T00:00:00Z");
    expect(&usual, "20240120", "1000", NULL);
    expect(&usual, "20240120", "10.50", NULL);
    expect(&usual, "2024-01-20 09:00", "10:00", NULL);
    expect(&(cm_time_rules){.format = "%y%m%d %H%M"}, "240120", "0800", "2024-01-20T08:00:00Z");
    expect(&(cm_time_rules){.format = "%y%m%d"}, "240120", "0800", NULL);
}

TEST(formats_describe_the_whole_value)
{
    static const char *const triples[][3] = {
        {"%d.%m.%y %H:%M", "9.3.10 8:05", "2010-03-09T08:05:00Z"},
        {"%FT%T.%f%z", "2024-01-20T11:00:00.5+01:00", "2024-01-20T10:00:00.500Z"},
        {"%FT%T.%f%z", "2024-01-20T10:00:00Z", "2024-01-20T10:00:00Z"},
        {"%a %-d %B %Y, %r", "Sat 20 january 2024, 01:00:00 PM", "2024-01-20T13:00:00Z"},
        {"%Y%j 100%%", "2024060 100%", "2024-02-29T00:00:00Z"},
        {"%d %b %Y", "5 févr. 2024", "2024-02-05T00:00:00Z"},
        {"%R", "10:00", "1970-01-01T10:00:00Z"},
        {"unix", "-1.5", "1969-12-31T23:59:58.500Z"},
        {"unix-ms", "7", "1970-01-01T00:00:00.007Z"},
        {"unix-us", "1705744800000001", "2024-01-20T10:00:00.000001Z"},
        {"%s", "60", "1970-01-01T00:01:00Z"},
        {"unix", "1705744800000", NULL},
        {"%F", "2024-01-20 10:00", NULL},
        {"%D", "20/01/24", NULL}};
    for (size_t i = 0; i < CM_COUNT_OF(triples); i++) {
        assert_true(cm_time_format_check(triples[i][0], &(cm_error){0}));
        expect(&(cm_time_rules){.format = triples[i][0]}, triples[i][1], NULL, triples[i][2]);
    }
}

TEST(slips_in_a_format_are_wrong_usage)
{
    static const char *const formats[] = {"",         "yyyy-MM-dd", "%F %",     "%F %Q",
                                          "%F %H:%m", "%Y-%M-%d",   "%F %I:%M", "%F %H:%M:%s"};
    for (size_t i = 0; i < CM_COUNT_OF(formats); i++) {
        cm_error err = {0};
        assert_false(cm_time_format_check(formats[i], &err));
        assert_int_equal(err.status, CM_USAGE);
    }
}

TEST(placeholders_are_not_times)
{
    static const char *const texts[] = {
        "", " null", "NA", "NaT", "00000000", "0000-00-00 00:00:00", "9999-12-31T23:59:59"};
    for (size_t i = 0; i < CM_COUNT_OF(texts); i++)
        assert_true(cm_time_is_placeholder(cm_text_of(texts[i])));
    assert_false(cm_time_is_placeholder(cm_text_of("9999-12-30")));
    assert_false(cm_time_is_placeholder(cm_text_of("soon")));
    assert_false(cm_time_is_placeholder(cm_text_of("0000000012")));
}

TEST(advice_names_the_cause)
{
    static const char *const pairs[][2] = {{"45311.5", "Excel"},
                                           {"10:00:00", "no date"},
                                           {"2024-01-20 10:00 CST", "--timezone"},
                                           {"2024-02-30", "no such date"},
                                           {"04.13.2021", "--month-first"},
                                           {"24-01-20", "year"},
                                           {"1.70574E+12", "shortened"},
                                           {"NULL", "no time"},
                                           {"1705744800000000", "unix-us"},
                                           {"?", "--no-time"},
                                           {"20 stycznia 2024", "Portuguese"},
                                           {"20 янв. 2024", "Portuguese"},
                                           {"20.01.2024 10.50", "%H.%M"},
                                           {"20 Jan 2024 1", "spelling"}};
    for (size_t i = 0; i < CM_COUNT_OF(pairs); i++) {
        const char *advice = cm_time_advice(&usual, cm_text_of(pairs[i][0]));
        assert_non_null(strstr(advice, pairs[i][1]));
        assert_non_null(strstr(advice, "--time-format"));
    }
}

TEST(writing_agrees_with_the_c_library_and_reads_back)
{
    uint64_t seed = 1;
    for (cm_time day = CM_FIRST_TIME; day < CM_LAST_TIME; day += 11 * CM_DAY) {
        cm_time second = day + (cm_time)random_below(&seed, CM_DAY_SECONDS) * CM_SECOND, back;
        cm_time time = second + (cm_time)random_below(&seed, CM_SECOND);
        char written[CM_ISO_TIME_SIZE], expected[32];
        struct tm when;
        gmtime_r(&(time_t){second / CM_SECOND}, &when);
        cm_text text = {written, cm_time_format(time, written)};
        assert_memory_equal(written + 4, expected, strftime(expected, sizeof expected, "-%m-%dT%T", &when));
        assert_int_equal(cm_date_of_days(day / CM_DAY).year, when.tm_year + 1900);
        assert_int_equal(cm_time_parse(&usual, text, &back), CM_TIME_OK);
        assert_int_equal(back, time);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_spell_one_instant_in_many_ways),
        cmocka_unit_test(months_have_names_in_seven_languages),
        cmocka_unit_test(edges_of_days_and_years),
        cmocka_unit_test(impossible_and_doubtful_times_are_unreadable),
        cmocka_unit_test(verdicts_carry_the_evidence_for_day_and_month),
        cmocka_unit_test(a_date_column_and_a_time_column),
        cmocka_unit_test(formats_describe_the_whole_value),
        cmocka_unit_test(slips_in_a_format_are_wrong_usage),
        cmocka_unit_test(placeholders_are_not_times),
        cmocka_unit_test(advice_names_the_cause),
        cmocka_unit_test(writing_agrees_with_the_c_library_and_reads_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
