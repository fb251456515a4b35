/* The pieces that times are made of. A function that returns true has moved past its piece. */
#pragma once

#include "log/time_fields.h"

typedef struct {
    const char *at, *end;
} cm_scan;

static inline cm_scan cm_scan_of(cm_text text)
{
    return (cm_scan){text.bytes, text.bytes + text.length};
}

static inline bool cm_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool cm_is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

static inline bool cm_scan_done(const cm_scan *scan)
{
    return scan->at == scan->end;
}

/* NUL at the end. */
static inline char cm_scan_peek(const cm_scan *scan)
{
    return (char)(cm_scan_done(scan) ? '\0' : *scan->at);
}

static inline bool cm_scan_byte(cm_scan *scan, char byte)
{
    if (cm_scan_done(scan) || *scan->at != byte)
        return false;
    scan->at++;
    return true;
}

/* The byte taken, or NUL. */
static inline char cm_scan_one_of(cm_scan *scan, const char *bytes)
{
    while (*bytes && !cm_scan_byte(scan, *bytes))
        bytes++;
    return *bytes;
}

/* How many digits come next, up to more than any field has. It does not move. */
static inline int cm_scan_digits(const cm_scan *scan)
{
    int count = 0;
    while (count < 32 && count < scan->end - scan->at && cm_is_digit(scan->at[count]))
        count++;
    return count;
}

/* The letters that come next. It does not move. */
static inline cm_text cm_scan_word(const cm_scan *scan)
{
    const char *end = scan->at;
    while (end < scan->end && cm_is_letter(*end))
        end++;
    return (cm_text){scan->at, (size_t)(end - scan->at)};
}

/* At most 9 digits. It does not move if there are too few. */
static inline bool cm_scan_number(cm_scan *scan, int fewest, int most, cm_time_field *field)
{
    int length = 0, value = 0;
    while (length < most && length < scan->end - scan->at && cm_is_digit(scan->at[length]))
        value = value * 10 + (scan->at[length++] - '0');
    if (length < fewest)
        return false;
    *field = (cm_time_field){scan->at, length, value};
    scan->at += length;
    return true;
}

/* These do not move when they return false. */
bool cm_scan_blanks(cm_scan *scan); /* no-break spaces too */
bool cm_scan_keyword(cm_scan *scan, const char *word);
bool cm_scan_enclosed(cm_scan *scan, char open, char close);
bool cm_scan_weekday(cm_scan *scan);
bool cm_scan_month_name(cm_scan *scan, cm_time_fields *fields);
bool cm_scan_meridiem(cm_scan *scan, cm_time_fields *fields);
bool cm_scan_fraction(cm_scan *scan, cm_time_fields *fields); /* the digits after the point */

/* Z, +01, +0100, +01:00, GMT+1, CET and the like. */
bool cm_scan_zone(cm_scan *scan, cm_time_fields *fields);

/* A Unix time whose last `subsecond_digits` digits before any point are parts of a second. */
bool cm_scan_unix(cm_scan *scan, int subsecond_digits, cm_time_fields *fields);

/* Sets the date to a day of its year, from 1. False if the year has no such day. */
bool cm_time_fields_set_day_of_year(cm_time_fields *fields, int day);

/* Sets the date to a weekday (Monday is 1) of an ISO week of its year. False if there is none. */
bool cm_time_fields_set_week(cm_time_fields *fields, int week, int weekday);
