/* Reads one time, in any of the spellings that docs/times.md lists. */
#pragma once

#include "base/error.h"
#include "base/instant.h"
#include "base/text.h"

typedef struct cm_zone cm_zone;

/* Loads an IANA zone from the system's zone data. An unknown name is wrong usage. */
cm_zone *cm_zone_load(const char *name, cm_error *err);
void cm_zone_free(cm_zone *zone);

typedef enum { CM_DAY_ORDER_UNKNOWN, CM_DAY_FIRST, CM_MONTH_FIRST } cm_day_order;

/* Borrows its members. Zeroed: any usual spelling, in UTC, with the order of day and month still open. */
typedef struct {
    const char *format;  /* --time-format, or NULL */
    const cm_zone *zone; /* of times without an offset, or NULL for UTC */
    cm_day_order day_order;
    bool date_cells; /* a workbook spells those as 2024-01-20T10:00:00, whatever `format` says of its text */
} cm_time_rules;

typedef enum {
    CM_TIME_OK,
    /* While the order of day and month is open, a date that depends on it gets one of these three.
     * 04/04/2021 does not depend on it. */
    CM_TIME_EITHER_ORDER,     /* 03/04/2021; the time is the day-first reading */
    CM_TIME_ONLY_DAY_FIRST,   /* 13/04/2021, and the dotted 03.04.2021; the time is set */
    CM_TIME_ONLY_MONTH_FIRST, /* 04/13/2021; the time is set */
    CM_TIME_OTHER_ORDER,      /* the order is settled, and only the other one would fit */
    CM_TIME_EMPTY,
    CM_TIME_UNREADABLE,
} cm_time_verdict;

/* Whether --time-format is well formed; if not, it is wrong usage. */
bool cm_time_format_check(const char *format, cm_error *err);

cm_time_verdict cm_time_parse(const cm_time_rules *rules, cm_text text, cm_time *time);

/* A date column and a time column together, such as 20240120 and 100000. An empty clock is midnight. */
cm_time_verdict cm_time_parse_split(const cm_time_rules *rules, cm_text date, cm_text clock, cm_time *time);

/* Empty, or what databases write for "no time": NULL, NA, NaT, 00000000, 0000-00-00, 9999-12-31. */
bool cm_time_is_placeholder(cm_text text);

/* What to try for a time that is unreadable: a static clause, without a capital or a full stop, to end an
 * error message with. For a date column and a time column, pass the two cells with a blank between them. */
const char *cm_time_advice(const cm_time_rules *rules, cm_text text);
