/* The Gregorian calendar, carried back to the year 1. Days count from 1970-01-01. */
#pragma once

#include "base/error.h"
#include "base/instant.h"
#include "base/text.h"

#define CM_HOUR_SECONDS 3600
#define CM_DAY_SECONDS 86400
/* Dates and weekdays repeat after 400 years. */
#define CM_CYCLE_YEARS 400
#define CM_CYCLE_DAYS 146097
/* From 0000-03-01 to 1970-01-01. A year that starts in March has its leap day last, which keeps
 * sums simple. */
#define CM_MARCH_EPOCH_DAYS 719468

#define CM_FIRST_TIME (-719162 * CM_DAY)
#define CM_LAST_TIME (2932897 * CM_DAY - 1)

typedef struct {
    int year, month, day;
} cm_date;

static inline bool cm_is_leap_year(int year)
{
    return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
}

static inline int cm_month_length(int year, int month)
{
    static const uint8_t lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return lengths[month - 1] + (month == 2 && cm_is_leap_year(year));
}

static inline bool cm_date_exists(cm_date date)
{
    return date.year >= 1 && date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= cm_month_length(date.year, date.month);
}

static inline int64_t cm_days_of_date(cm_date date)
{
    static const uint16_t since_march[] = {306, 337, 0, 31, 61, 92, 122, 153, 184, 214, 245, 275};
    int year = date.year - (date.month <= 2);
    return year * 365 + year / 4 - year / 100 + year / 400 + since_march[date.month - 1] + date.day - 1 -
           CM_MARCH_EPOCH_DAYS;
}

static inline cm_date cm_date_of_days(int64_t days)
{
    /* In quarter days, centuries and years each have one length. Five months from March have 153 days. */
    uint32_t quarters = 4 * (uint32_t)(days + CM_MARCH_EPOCH_DAYS) + 3;
    uint32_t in_century = quarters % CM_CYCLE_DAYS | 3;
    uint32_t year = quarters / CM_CYCLE_DAYS * 100 + in_century / 1461;
    uint32_t fifths = in_century % 1461 / 4 * 5 + 2;
    uint32_t month = fifths / 153 + 3;
    uint32_t wraps = month > 12;
    return (cm_date){(int)(year + wraps), (int)(month - 12 * wraps), (int)(fifths % 153 / 5 + 1)};
}

/* 0 is Monday. */
static inline int cm_weekday(int64_t days)
{
    return (int)((days % 7 + 10) % 7);
}

static inline int cm_year_of_two_digits(int digits)
{
    return digits + (digits < 69 ? 2000 : 1900);
}

/* The month whose English name starts with these three letters, in any case, or 0. */
static inline int cm_month_of_letters(const char letters[3])
{
    /* The second and third letters of each month have a sum of their own. */
    static const uint8_t by_sum[32] = {[15] = 1, [7] = 2,  [19] = 3, [2] = 4,   [26] = 5, [3] = 6,
                                       [1] = 7,  [28] = 8, [21] = 9, [23] = 10, [5] = 11, [8] = 12};
    static const char names[][4] = {"",    "jan", "feb", "mar", "apr", "may", "jun",
                                    "jul", "aug", "sep", "oct", "nov", "dec"};
    const uint8_t *bytes = (const uint8_t *)letters;
    int month = by_sum[(bytes[1] + bytes[2]) % 32];
    uint32_t folded = (uint32_t)(bytes[0] | bytes[1] << 8 | bytes[2] << 16) | 0x202020;
    return folded == cm_load32(names[month]) ? month : 0;
}
