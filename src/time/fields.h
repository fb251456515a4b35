/* A time taken apart, before any of its numbers is judged.
 *
 * Where a field lies may depend on which bytes are digits, but never on a field's value, on which sign or
 * three-letter month is written, or on AM against PM. The fast path relies on that to reuse a layout. */
#pragma once

#include "time/parse.h"

#define CM_FRACTION_DIGITS 6

typedef struct {
    const char *at; /* NULL if the text has no such field */
    int length;
    int value;
} cm_time_field;

typedef enum {
    CM_DATE_FIXED,  /* the spelling or the format says which is the month */
    CM_DATE_OPEN,   /* 03/04/2021: `day` is the first number and `month` the second */
    CM_DATE_DOTTED, /* 03.04.2021: likewise, but day-first unless the rules say otherwise */
} cm_date_kind;

typedef struct {
    cm_time_field year, month, day, hour, minute, second;
    cm_time_field fraction; /* its value is in microseconds */
    cm_time_field offset_hour, offset_minute;
    cm_time_field unix_seconds; /* its value is in `unix_time` */
    cm_time unix_time;
    const char *offset_sign, *meridiem;
    cm_text zone_name; /* an abbreviation that only the rules' zone can explain */
    int32_t offset;    /* seconds east */
    cm_date_kind date_kind;
    bool has_offset, month_is_named;
    bool irregular; /* some value is more than its field's digits, so no layout describes this time */
} cm_time_fields;

/* Takes a time apart. `clock` is the cell of a separate time column, or NULL. Gives CM_TIME_OK, CM_TIME_EMPTY
 * or CM_TIME_UNREADABLE. The fields point into the texts. */
cm_time_verdict cm_time_fields_read(const cm_time_rules *rules, cm_text text, const cm_text *clock,
                                    cm_time_fields *fields);

cm_time_verdict cm_time_fields_judge(const cm_time_rules *rules, const cm_time_fields *fields, cm_time *time);

/* The two readers behind cm_time_fields_read. Texts are trimmed, and `fields` is zeroed. */
bool cm_time_read_spelling(cm_text text, const cm_text *clock, cm_time_fields *fields);
bool cm_time_read_pattern(const char *format, cm_text text, const cm_text *clock, cm_time_fields *fields);
