/* The spellings that are read without --time-format. */
#include "log/calendar.h"
#include "log/time_scan.h"

/* The byte after the digits that come next. */
static char after_digits(const cm_scan *scan)
{
    return cm_scan_peek(&(cm_scan){scan->at + cm_scan_digits(scan), scan->end});
}

/* A number of one or two digits, with no further digit after it. */
static bool take_small(cm_scan *scan, cm_time_field *field)
{
    return cm_scan_number(scan, 1, 2, field) && !cm_is_digit(cm_scan_peek(scan));
}

static bool take_year(cm_scan *scan, cm_time_fields *fields)
{
    int digits = cm_scan_digits(scan);
    if ((digits != 2 && digits != 4) || !cm_scan_number(scan, digits, digits, &fields->year))
        return false;
    if (digits == 2)
        fields->year.value = cm_year_of_two_digits(fields->year.value);
    return true;
}

static bool take_optional_fraction(cm_scan *scan, cm_time_fields *fields)
{
    return !cm_scan_one_of(scan, ".,") || cm_scan_fraction(scan, fields);
}

/* 100000, or 80000 where a spreadsheet has dropped the zero. */
static bool take_compact_clock(cm_scan *scan, int hour_digits, cm_time_fields *fields)
{
    return cm_scan_number(scan, hour_digits, hour_digits, &fields->hour) &&
           cm_scan_number(scan, 2, 2, &fields->minute) && cm_scan_number(scan, 2, 2, &fields->second) &&
           take_optional_fraction(scan, fields);
}

static bool take_separated_clock(cm_scan *scan, cm_time_fields *fields)
{
    if (!take_small(scan, &fields->hour))
        return false;
    char separator = cm_scan_one_of(scan, ":.");
    if (!separator)
        return true;
    if (!take_small(scan, &fields->minute))
        return false;
    if (!cm_scan_byte(scan, separator))
        return separator == ':'; /* 10.50 may be ten hours and a half */
    if (!take_small(scan, &fields->second))
        return false;
    if (cm_scan_byte(scan, ':')) /* SQL Server's 10:00:00:123 */
        return cm_scan_digits(scan) >= 3 && cm_scan_fraction(scan, fields);
    return take_optional_fraction(scan, fields);
}

static bool take_optional_zone(cm_scan *scan, cm_time_fields *fields)
{
    cm_scan_blanks(scan);
    if (cm_scan_done(scan) || cm_is_digit(*scan->at))
        return true;
    if (!cm_scan_zone(scan, fields))
        return false;
    cm_scan_blanks(scan);
    /* After an offset, the zone's name adds nothing: [Europe/Berlin], (Central European Time), CET. */
    if (fields->has_offset && !cm_scan_enclosed(scan, '[', ']') && !cm_scan_enclosed(scan, '(', ')') &&
        fields->offset_sign && cm_scan_word(scan).length >= 3)
        scan->at += cm_scan_word(scan).length;
    return true;
}

/* A time of day with its zone. Only after a T are 10 and 1000 sure to be ten o'clock. */
static bool take_clock(cm_scan *scan, bool after_t, cm_time_fields *fields)
{
    int digits = cm_scan_digits(scan);
    bool ok = digits == 6 ? take_compact_clock(scan, 2, fields)
              : digits == 4 && after_t
                  ? cm_scan_number(scan, 2, 2, &fields->hour) && cm_scan_number(scan, 2, 2, &fields->minute)
                  : take_separated_clock(scan, fields);
    if (!ok)
        return false;
    cm_scan_blanks(scan);
    bool has_meridiem = cm_scan_meridiem(scan, fields);
    return (fields->minute.at || has_meridiem || after_t) && take_optional_zone(scan, fields);
}

static bool take_optional_clock(cm_scan *scan, cm_time_fields *fields)
{
    if (cm_scan_done(scan) || fields->hour.at)
        return true;
    if (cm_scan_one_of(scan, "Tt"))
        return take_clock(scan, true, fields);
    if (cm_scan_keyword(scan, "Z"))
        return fields->has_offset = true;
    char separator = cm_scan_one_of(scan, ",:_-");
    if (!cm_scan_blanks(scan) && !separator)
        return false;
    if (cm_scan_keyword(scan, "at"))
        cm_scan_blanks(scan);
    if (cm_is_letter(cm_scan_peek(scan)))
        return take_optional_zone(scan, fields);
    /* DB2 writes 2024-01-20-10.00.00, but 2024-01-20-05:00 is a date with an offset. */
    return take_clock(scan, false, fields) && (separator != '-' || fields->second.at);
}

/* What stands between the parts of a date with a month's name. */
static void skip_gap(cm_scan *scan)
{
    cm_scan_one_of(scan, "-/.,");
    cm_scan_blanks(scan);
}

static void skip_ordinal_ending(cm_scan *scan)
{
    (void)(cm_scan_keyword(scan, "st") || cm_scan_keyword(scan, "nd") || cm_scan_keyword(scan, "rd") ||
           cm_scan_keyword(scan, "th"));
}

/* Jan 20, 2024, or Jan 20 10:00:00 UTC 2024. */
static bool take_date_from_month(cm_scan *scan, cm_time_fields *fields)
{
    skip_gap(scan);
    if (!take_small(scan, &fields->day))
        return false;
    skip_ordinal_ending(scan);
    skip_gap(scan);
    if (cm_scan_digits(scan) > 2 || after_digits(scan) != ':')
        return take_year(scan, fields);
    if (!take_clock(scan, false, fields))
        return false;
    cm_scan_blanks(scan);
    return cm_scan_number(scan, 4, 4, &fields->year);
}

/* W03-6 or W036, after the W. */
static bool take_week_date(cm_scan *scan, cm_time_fields *fields)
{
    cm_time_field week, weekday;
    if (!cm_scan_number(scan, 2, 2, &week))
        return false;
    cm_scan_byte(scan, '-');
    return cm_scan_number(scan, 1, 1, &weekday) && cm_time_fields_set_week(fields, week.value, weekday.value);
}

/* 2024-01-20, 2024-Jan-20, 2024-020 or 2024-W03-6. */
static bool take_date_from_year(cm_scan *scan, cm_time_fields *fields)
{
    cm_time_field day;
    cm_scan_number(scan, 4, 4, &fields->year);
    char separator = cm_scan_one_of(scan, "-/. ");
    if (cm_scan_byte(scan, 'W'))
        return take_week_date(scan, fields);
    if (separator == '-' && cm_scan_number(scan, 3, 3, &day))
        return cm_time_fields_set_day_of_year(fields, day.value);
    return separator && (cm_scan_month_name(scan, fields) || take_small(scan, &fields->month)) &&
           cm_scan_byte(scan, separator) && take_small(scan, &fields->day);
}

/* 20/01/2024, 9.3.10, 20-Jan-2024 or 20JAN2024. */
static bool take_date_from_small(cm_scan *scan, cm_time_fields *fields)
{
    if (!take_small(scan, &fields->day))
        return false;
    skip_ordinal_ending(scan);
    char separator = cm_scan_one_of(scan, "-/.");
    cm_scan_blanks(scan);
    if (cm_scan_month_name(scan, fields)) {
        skip_gap(scan);
        return take_year(scan, fields);
    }
    if (!separator || !take_small(scan, &fields->month) || !cm_scan_byte(scan, separator))
        return false;
    cm_scan_blanks(scan);
    fields->date_kind = separator == '.' ? CM_DATE_DOTTED : CM_DATE_OPEN;
    /* 24-01-20 is as likely to start with its year as to end with it. */
    return take_year(scan, fields) && (separator != '-' || fields->year.length == 4);
}

static bool take_compact_date(cm_scan *scan, cm_time_fields *fields)
{
    return cm_scan_number(scan, 4, 4, &fields->year) && cm_scan_number(scan, 2, 2, &fields->month) &&
           cm_scan_number(scan, 2, 2, &fields->day);
}

static bool take_time(cm_scan *scan, cm_time_fields *fields)
{
    if (cm_is_letter(cm_scan_peek(scan)) && cm_scan_weekday(scan))
        skip_gap(scan);
    switch (cm_scan_digits(scan)) {
    case 0:
        return cm_scan_month_name(scan, fields) && take_date_from_month(scan, fields) &&
               take_optional_clock(scan, fields);
    case 1:
    case 2:
        return take_date_from_small(scan, fields) && take_optional_clock(scan, fields);
    case 4:
        return take_date_from_year(scan, fields) && take_optional_clock(scan, fields);
    case 8:
        return take_compact_date(scan, fields) && take_optional_clock(scan, fields);
    case 10:
        return cm_scan_unix(scan, 0, fields);
    case 13:
        return cm_scan_unix(scan, 3, fields);
    case 14:
        return take_compact_date(scan, fields) && take_clock(scan, false, fields);
    case 17:
        return take_compact_date(scan, fields) && take_compact_clock(scan, 2, fields) &&
               cm_scan_fraction(scan, fields);
    default:
        return false;
    }
}

static bool read_whole(cm_text text, cm_time_fields *fields)
{
    cm_scan scan = cm_scan_of(text);
    return take_time(&scan, fields) && cm_scan_done(&scan);
}

/* Spreadsheets and databases put their day zero before a bare time of day. */
static void skip_day_zero(cm_scan *scan)
{
    static const char days[][11] = {"1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"};
    size_t length = sizeof *days - 1;
    for (size_t i = 0; i < CM_COUNT_OF(days) && (size_t)(scan->end - scan->at) > length + 1; i++)
        if (memcmp(scan->at, days[i], length) == 0 && (scan->at[length] == ' ' || scan->at[length] == 'T')) {
            scan->at += length + 1;
            return;
        }
}

/* Beside a time column, a date may carry only midnight. Keeps the date alone. */
static bool forget_midnight(cm_time_fields *fields)
{
    bool is_midnight = fields->meridiem ? (*fields->meridiem | ' ') == 'a' && fields->hour.value == 12
                                        : fields->hour.value == 0;
    if (!is_midnight || fields->minute.value || fields->second.value || fields->fraction.value ||
        fields->unix_seconds.at || fields->offset || fields->zone_name.length)
        return false;
    *fields = (cm_time_fields){.year = fields->year,
                               .month = fields->month,
                               .day = fields->day,
                               .date_kind = fields->date_kind,
                               .month_is_named = fields->month_is_named,
                               .irregular = fields->irregular};
    return true;
}

static bool read_clock_cell(cm_text text, cm_time_fields *fields)
{
    if (cm_text_equal(text, cm_text_of("0")))
        return true;
    cm_scan scan = cm_scan_of(text);
    skip_day_zero(&scan);
    bool ok =
        cm_scan_digits(&scan) == 5 ? take_compact_clock(&scan, 1, fields) : take_clock(&scan, false, fields);
    return ok && cm_scan_done(&scan);
}

bool cm_time_read_spelling(cm_text text, const cm_text *clock, cm_time_fields *fields)
{
    return read_whole(text, fields) &&
           (!clock || clock->length == 0 || (forget_midnight(fields) && read_clock_cell(*clock, fields)));
}
