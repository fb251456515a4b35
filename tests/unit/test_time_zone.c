#include <stdlib.h>
#include <time.h>

#include "support.h"
#include "time/format.h"
#include "time/zone.h"

static void expect(const char *zone_name, const char *text, const char *expected)
{
    cm_zone *zone = cm_zone_load(zone_name, &(cm_error){0});
    assert_non_null(zone);
    cm_time time;
    char found[CM_ISO_TIME_SIZE] = "unreadable";
    if (cm_time_parse(&(cm_time_rules){.zone = zone}, cm_text_of(text), &time) == CM_TIME_OK)
        cm_time_format(time, found);
    assert_string_equal(found, expected);
    cm_zone_free(zone);
}

TEST(repeated_and_skipped_hours_take_the_offset_before_the_change)
{
    expect("Europe/Berlin", "2024-03-31 02:30", "2024-03-31T01:30:00Z");
    expect("Europe/Berlin", "2024-03-31 03:00", "2024-03-31T01:00:00Z");
    expect("Europe/Berlin", "2024-10-27 02:59:59", "2024-10-27T00:59:59Z");
    expect("Europe/Berlin", "2024-10-27 03:00", "2024-10-27T02:00:00Z");
    expect("Pacific/Apia", "2011-12-30 12:00", "2011-12-30T22:00:00Z");
}

TEST(offsets_and_unix_times_ignore_the_zone)
{
    expect("Asia/Tokyo", "2024-01-20T10:00Z", "2024-01-20T10:00:00Z");
    expect("Asia/Tokyo", "1705744800", "2024-01-20T10:00:00Z");
}

TEST(the_zone_explains_its_own_abbreviations)
{
    expect("America/Chicago", "2024-11-03 01:30 CDT", "2024-11-03T06:30:00Z");
    expect("America/Chicago", "2024-11-03 01:30 CST", "2024-11-03T07:30:00Z");
    expect("Asia/Shanghai", "2024-11-03 09:30 CST", "2024-11-03T01:30:00Z");
    expect("America/Chicago", "2024-07-01 12:00 CST", "unreadable");
    expect("America/Chicago", "2024-07-01 12:00 IST", "unreadable");
}

TEST(what_is_no_zone_is_wrong_usage)
{
    static const char *const names[] = {"",         "Europe",          "Mars/Olympus",
                                        "zone.tab", "../zoneinfo/UTC", "right/UTC"};
    for (size_t i = 0; i < CM_COUNT_OF(names); i++) {
        cm_error err = {0};
        assert_null(cm_zone_load(names[i], &err));
        assert_int_equal(err.status, CM_USAGE);
    }
}

static long library_offset(time_t utc)
{
    struct tm when;
    return localtime_r(&utc, &when)->tm_gmtoff;
}

static void compare_with_library(const cm_zone *zone, time_t from, time_t to, time_t step)
{
    for (time_t utc = from; utc < to; utc += step) {
        time_t local = utc + library_offset(utc);
        int32_t offset = cm_zone_period_at(zone, local)->clock.offset;
        assert_true(local - offset <= utc); /* earlier for the second reading of a repeated hour */
        assert_int_equal(library_offset(local - offset), offset);
    }
}

TEST(all_years_agree_with_the_c_library)
{
    static const char *const names[] = {"UTC",
                                        "Etc/GMT+5",
                                        "Europe/Berlin",
                                        "Europe/Dublin",
                                        "America/New_York",
                                        "America/Nuuk",
                                        "America/Santiago",
                                        "Africa/Casablanca",
                                        "Asia/Jerusalem",
                                        "Asia/Kolkata",
                                        "Australia/Lord_Howe",
                                        "Pacific/Chatham"};
    const time_t year = (time_t)365 * CM_DAY_SECONDS;
    for (size_t i = 0; i < CM_COUNT_OF(names); i++) {
        cm_zone *zone = cm_zone_load(names[i], &(cm_error){0});
        assert_non_null(zone);
        setenv("TZ", names[i], 1);
        tzset();
        compare_with_library(zone, -1900 * year, 8000 * year, year + 1234567);
        compare_with_library(zone, -100 * year, 130 * year, 345679);
        compare_with_library(zone, 5000 * year, 5001 * year, 1799);
        cm_zone_free(zone);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_and_skipped_hours_take_the_offset_before_the_change),
        cmocka_unit_test(offsets_and_unix_times_ignore_the_zone),
        cmocka_unit_test(the_zone_explains_its_own_abbreviations),
        cmocka_unit_test(what_is_no_zone_is_wrong_usage),
        cmocka_unit_test(all_years_agree_with_the_c_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
