/* From a time's fields to its value. */
#include "time/lexer.h"
#include "time/zone.h"

/* Chooses which number is the month. The date exists unless it is unreadable. */
static cm_time_verdict judge_date(cm_day_order order, const cm_time_fields *fields, cm_date *date)
{
    *date = (cm_date){fields->year.value, fields->month.value, fields->day.value};
    bool day_first_fits = cm_date_exists(*date);
    if (fields->date_kind == CM_DATE_FIXED || date->day == date->month)
        return day_first_fits ? CM_TIME_OK : CM_TIME_UNREADABLE;

    cm_date swapped = {date->year, date->day, date->month};
    bool month_first_fits = cm_date_exists(swapped);
    if (!day_first_fits && !month_first_fits)
        return CM_TIME_UNREADABLE;
    if (month_first_fits && (order == CM_MONTH_FIRST || !day_first_fits))
        *date = swapped;
    if (order != CM_DAY_ORDER_UNKNOWN)
        return (order == CM_DAY_FIRST ? day_first_fits : month_first_fits) ? CM_TIME_OK : CM_TIME_OTHER_ORDER;
    if (fields->date_kind == CM_DATE_DOTTED)
        return day_first_fits ? CM_TIME_ONLY_DAY_FIRST : CM_TIME_UNREADABLE;
    if (!day_first_fits)
        return CM_TIME_ONLY_MONTH_FIRST;
    return month_first_fits ? CM_TIME_EITHER_ORDER : CM_TIME_ONLY_DAY_FIRST;
}

/* Seconds since midnight, or -1. */
static int judge_clock(const cm_time_fields *fields)
{
    int hour = fields->hour.value, minute = fields->minute.value, second = fields->second.value;
    if (fields->meridiem) {
        bool afternoon = (*fields->meridiem | ' ') == 'p';
        if (afternoon ? hour == 0 || hour > 23 : hour > 12)
            return -1;
        hour = hour % 12 + (afternoon ? 12 : 0);
    }
    bool ends_day = hour == 24 && minute == 0 && second == 0 && fields->fraction.value == 0;
    if ((hour > 23 && !ends_day) || minute > 59 || second > 60)
        return -1;
    return hour * CM_HOUR_SECONDS + minute * 60 + second;
}

static bool judge_offset(const cm_zone *zone, const cm_time_fields *fields, int64_t local, int32_t *offset)
{
    if (fields->zone_name.length > 0)
        return zone && cm_zone_offset_named(zone, local, fields->zone_name, offset);
    *offset = zone && !fields->has_offset ? cm_zone_period_at(zone, local)->clock.offset : fields->offset;
    return fields->offset_hour.value <= 23 && fields->offset_minute.value <= 59;
}

cm_time_verdict cm_time_fields_judge(const cm_time_rules *rules, const cm_time_fields *fields, cm_time *time)
{
    cm_time_verdict verdict = CM_TIME_OK;
    cm_time value = fields->unix_time;
    if (!fields->unix_seconds.at) {
        cm_date date;
        int32_t offset;
        int clock = judge_clock(fields);
        verdict = judge_date(rules->day_order, fields, &date);
        if (verdict == CM_TIME_UNREADABLE || clock < 0)
            return CM_TIME_UNREADABLE;
        int64_t local = cm_days_of_date(date) * CM_DAY_SECONDS + clock;
        if (!judge_offset(rules->zone, fields, local, &offset))
            return CM_TIME_UNREADABLE;
        /* A leap second ends a day of UTC. It is read as the second after it. */
        if (fields->second.value == 60 && (local - offset) % CM_DAY_SECONDS != 0)
            return CM_TIME_UNREADABLE;
        value = (local - offset) * CM_SECOND + fields->fraction.value;
    }
    if (value < CM_FIRST_TIME || value > CM_LAST_TIME)
        return CM_TIME_UNREADABLE;
    if (verdict != CM_TIME_OTHER_ORDER)
        *time = value;
    return verdict;
}

cm_time_verdict cm_time_fields_read(const cm_time_rules *rules, cm_text text, const cm_text *clock,
                                    cm_time_fields *fields)
{
    cm_text trimmed_clock;
    if (clock) {
        trimmed_clock = cm_text_trim(*clock);
        clock = &trimmed_clock;
    }
    text = cm_text_trim(text);
    if (text.length == 0)
        return CM_TIME_EMPTY;
    *fields = (cm_time_fields){0};
    bool is_date_cell =
        rules->date_cells && text.length > 10 && text.bytes[4] == '-' && text.bytes[10] == 'T';
    bool ok = rules->format && !is_date_cell ? cm_time_read_pattern(rules->format, text, clock, fields)
                                             : cm_time_read_spelling(text, clock, fields);
    return ok ? CM_TIME_OK : CM_TIME_UNREADABLE;
}

static cm_time_verdict parse(const cm_time_rules *rules, cm_text text, const cm_text *clock, cm_time *time)
{
    cm_time_fields fields;
    cm_time_verdict verdict = cm_time_fields_read(rules, text, clock, &fields);
    return verdict == CM_TIME_OK ? cm_time_fields_judge(rules, &fields, time) : verdict;
}

cm_time_verdict cm_time_parse(const cm_time_rules *rules, cm_text text, cm_time *time)
{
    return parse(rules, text, NULL, time);
}

cm_time_verdict cm_time_parse_split(const cm_time_rules *rules, cm_text date, cm_text clock, cm_time *time)
{
    return parse(rules, date, &clock, time);
}

bool cm_time_is_placeholder(cm_text text)
{
    static const char *const words[] = {"NULL", "NA", "NaT", "NaN", "N/A", "None", "\\N", "infinity"};
    static const char *const dates[] = {"00000000",   "0000-00-00", "0000/00/00", "00.00.0000",
                                        "00/00/0000", "9999-12-31", "9999/12/31", "99991231",
                                        "31.12.9999", "31/12/9999", "12/31/9999"};
    text = cm_text_trim(text);
    if (text.length == 0)
        return true;
    if (!cm_is_digit(text.bytes[0])) {
        for (size_t i = 0; i < CM_COUNT_OF(words); i++)
            if (cm_text_equal_folded(text, cm_text_of(words[i])))
                return true;
        return false;
    }
    /* This is asked of every end time, and nearly none starts as one of these dates does. */
    for (size_t i = 0; text.length >= 8 && i < CM_COUNT_OF(dates); i++) {
        if (cm_load64(text.bytes) != cm_load64(dates[i]))
            continue;
        size_t length = strlen(dates[i]); /* a time of day may follow, but 0000000012 is a Unix time */
        if (text.length >= length && memcmp(text.bytes, dates[i], length) == 0 &&
            (text.length == length || !cm_is_digit(text.bytes[length]) ||
             text.length >= sizeof "00000000000000" - 1))
            return true;
    }
    return false;
}
