#include <stdlib.h>
#include <time.h>

#include "support.h"
#include "time/working_time.h"

static void expect_hours(const char *written, const char *described)
{
    cm_hours hours = {0};
    cm_error err = {0};
    cm_buffer text = {0};
    if (!cm_hours_add(&hours, written, &err))
        fail_msg("%s", err.message);
    assert_true(cm_hours_describe(&hours, &text, &err));
    assert_string_equal(text.bytes, described);
    cm_buffer_free(&text);
}

static void expect_refusal(const char *written, const char *part)
{
    cm_error err = {0};
    assert_false(cm_hours_add(&(cm_hours){0}, written, &err));
    assert_int_equal(err.status, CM_USAGE);
    assert_contains(err.message, part);
    assert_contains(err.message, "Mon-Fri 09:00-17:00");
}

TEST(hours_are_read_as_people_type_them)
{
    expect_hours("Mon-Fri 09:00-17:00", "Mon-Fri 09:00-17:00");
    expect_hours(" monday \u2013 FRIDAY  9:00 - 17.30 ", "Mon-Fri 09:00-17:30");
    expect_hours("Mon, Wed,Thurs 00:00-24:00", "Mon 00:00-24:00; Wed-Thu 00:00-24:00");
    expect_hours("Sun-Tue 08:00-12:00, 13:00-14:00",
                 "Mon-Tue 08:00-12:00, 13:00-14:00; Sun 08:00-12:00, 13:00-14:00");
    expect_hours("Sun 22:00-06:00", "Mon 00:00-06:00; Sun 22:00-24:00");
    expect_hours("Fri 22:00-00:00; Fri 20:00-23:00, Sat 10:00-11:00", "Fri 20:00-24:00; Sat 10:00-11:00");
}

TEST(wrong_hours_get_an_example)
{
    expect_refusal("Mon-Fry 09:00-17:00", "did you mean Fri");
    expect_refusal("Weekdays 09:00-17:00", "Mon, Tue");
    expect_refusal("09:00-17:00", "lacks a day");
    expect_refusal("Mon-Fri", "HH:MM");
    expect_refusal("Mon-Fri 9-5", "HH:MM");
    expect_refusal("Mon-Fri 9:00am-5:00pm", "24-hour clock");
    expect_refusal("Mon-Fri 9:00-5:00 pm", "24-hour clock");
    expect_refusal("Mon 09:00-24:01", "00:00 to 24:00");
    expect_refusal("Mon 09:60-11:00", "00:00 to 24:00");
    expect_refusal("Mon 24:00-06:00", "a day's end");
    expect_refusal("Mon 09:00-09:00", "00:00-24:00");
}

/* The C library's wall clock, in the zone of TZ. */
static int64_t wall_seconds(cm_time time)
{
    struct tm fields;
    localtime_r(&(time_t){time / CM_SECOND}, &fields);
    return time / CM_SECOND + fields.tm_gmtoff;
}

static void expect_the_wall_clock(const char *zone_name, int year, uint64_t *seed)
{
    enum { QUARTER = 15, HOLIDAYS = 40 };
    cm_hours hours;
    for (size_t minute = 0; minute < CM_WEEK_MINUTES; minute += QUARTER)
        memset(hours.counts + minute, (int)random_below(seed, 2), QUARTER);
    const int64_t first_day = cm_days_of_date((cm_date){year, 1, 2});
    int32_t holidays[HOLIDAYS];
    for (size_t i = 0; i < HOLIDAYS; i++)
        holidays[i] = (int32_t)((i ? holidays[i - 1] : first_day) + 1 + (int64_t)random_below(seed, 17));
    cm_zone *zone = cm_zone_load(zone_name, &(cm_error){0});
    cm_calendar *calendar = cm_calendar_new(zone, &hours, holidays, HOLIDAYS, &(cm_error){0});
    setenv("TZ", zone_name, 1);
    tzset();

    int64_t worked = cm_calendar_worked(calendar, first_day * CM_DAY);
    for (cm_time time = first_day * CM_DAY; time < (first_day + 363) * CM_DAY; time += QUARTER * CM_MINUTE) {
        const int64_t minute = (wall_seconds(time) - CM_FIRST_MONDAY / CM_SECOND) / 60;
        const int64_t day = minute / CM_DAY_MINUTES + CM_FIRST_MONDAY / CM_DAY;
        bool counts = hours.counts[minute % CM_WEEK_MINUTES];
        for (size_t i = 0; i < HOLIDAYS; i++)
            counts &= holidays[i] != day;
        const int64_t later = (int64_t)random_below(seed, QUARTER * CM_MINUTE);
        assert_int_equal(cm_calendar_worked(calendar, time + later), worked + counts * later);
        assert_int_equal(cm_calendar_day(calendar, time + later), day);
        worked += counts * (QUARTER * CM_MINUTE);
    }
    cm_calendar_free(calendar);
    cm_zone_free(zone);
}

/* The zones change their clocks at midnight, by half an hour, and by a whole day. */
TEST(time_counts_while_the_wall_clock_shows_working_hours)
{
    static const char *const zones[] = {"UTC", "Europe/Berlin", "America/Sao_Paulo", "Australia/Lord_Howe",
                                        "Pacific/Apia"};
    static const int years[] = {1967, 2011, 2112, 2439, 9999};
    uint64_t seed = 1;
    for (size_t zone = 0; zone < CM_COUNT_OF(zones); zone++)
        for (size_t year = 0; year < CM_COUNT_OF(years); year++)
            expect_the_wall_clock(zones[zone], years[year], &seed);
}

TEST(without_hours_and_holidays_all_time_counts)
{
    cm_zone *zone = cm_zone_load("America/New_York", &(cm_error){0});
    cm_calendar *calendar = cm_calendar_new(zone, NULL, NULL, 0, &(cm_error){0});
    assert_int_equal(cm_calendar_worked(calendar, CM_FIRST_TIME), 0);
    assert_int_equal(cm_calendar_worked(calendar, CM_LAST_TIME), CM_LAST_TIME - CM_FIRST_TIME);
    cm_calendar_free(calendar);
    cm_zone_free(zone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hours_are_read_as_people_type_them),
        cmocka_unit_test(wrong_hours_get_an_example),
        cmocka_unit_test(time_counts_while_the_wall_clock_shows_working_hours),
        cmocka_unit_test(without_hours_and_holidays_all_time_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
