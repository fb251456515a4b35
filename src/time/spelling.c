/* The spellings that are read without --time-format. */
#include "time/calendar.h"
#include "time/lexer.h"

/* The byte after the digits that come next. */
static char after_digits(const cm_lexer *lexer)
{
    return cm_lex_peek(&(cm_lexer){lexer->at + cm_lex_digits(lexer), lexer->end});
}

/* A number of one or two digits, with no further digit after it. */
static bool take_small(cm_lexer *lexer, cm_time_field *field)
{
    return cm_lex_number(lexer, 1, 2, field) && !cm_is_digit(cm_lex_peek(lexer));
}

static bool take_year(cm_lexer *lexer, cm_time_fields *fields)
{
    int digits = cm_lex_digits(lexer);
    if ((digits != 2 && digits != 4) || !cm_lex_number(lexer, digits, digits, &fields->year))
        return false;
    if (digits == 2)
        fields->year.value = cm_year_of_two_digits(fields->year.value);
    return true;
}

static bool take_optional_fraction(cm_lexer *lexer, cm_time_fields *fields)
{
    return !cm_lex_one_of(lexer, ".,") || cm_lex_fraction(lexer, fields);
}

/* 100000, or 80000 where a spreadsheet has dropped the zero. */
static bool take_compact_clock(cm_lexer *lexer, int hour_digits, cm_time_fields *fields)
{
    return cm_lex_number(lexer, hour_digits, hour_digits, &fields->hour) &&
           cm_lex_number(lexer, 2, 2, &fields->minute) && cm_lex_number(lexer, 2, 2, &fields->second) &&
           take_optional_fraction(lexer, fields);
}

/* What comes before a time of day says how its short forms are to be read. */
typedef enum { AFTER_DATE, AFTER_T, IN_OWN_CELL } clock_place;

static bool take_separated_clock(cm_lexer *lexer, clock_place place, cm_time_fields *fields)
{
    if (!take_small(lexer, &fields->hour))
        return false;
    char separator = cm_lex_one_of(lexer, ":.h");
    if (!separator)
        return true;
    if (!take_small(lexer, &fields->minute))
        return false;
    /* In ISO 8601 and in a cell of its own, 10.50 may be ten hours and a half. */
    if (!cm_lex_byte(lexer, separator))
        return separator != '.' || (place == AFTER_DATE && fields->minute.length == 2);
    if (!take_small(lexer, &fields->second))
        return false;
    if (cm_lex_byte(lexer, ':')) /* SQL Server's 10:00:00:123 */
        return cm_lex_digits(lexer) >= 3 && cm_lex_fraction(lexer, fields);
    return take_optional_fraction(lexer, fields);
}

static bool take_optional_zone(cm_lexer *lexer, cm_time_fields *fields)
{
    cm_lex_blanks(lexer);
    if (cm_lex_done(lexer) || cm_is_digit(*lexer->at))
        return true;
    if (!cm_lex_zone(lexer, fields))
        return false;
    cm_lex_blanks(lexer);
    /* After an offset, the zone's name adds nothing: [Europe/Berlin], (Central European Time), CET. */
    if (fields->has_offset && !cm_lex_enclosed(lexer, '[', ']') && !cm_lex_enclosed(lexer, '(', ')') &&
        fields->offset_sign && cm_lex_word(lexer).length >= 3)
        lexer->at += cm_lex_word(lexer).length;
    return true;
}

/* A time of day with its zone. Only after a T are 10 and 1000 sure to be ten o'clock. */
static bool take_clock(cm_lexer *lexer, clock_place place, cm_time_fields *fields)
{
    const bool after_t = place == AFTER_T;
    int digits = cm_lex_digits(lexer);
    bool ok = digits == 6 ? take_compact_clock(lexer, 2, fields)
              : digits == 4 && after_t
                  ? cm_lex_number(lexer, 2, 2, &fields->hour) && cm_lex_number(lexer, 2, 2, &fields->minute)
                  : take_separated_clock(lexer, place, fields);
    if (!ok)
        return false;
    cm_lex_blanks(lexer);
    bool has_meridiem = cm_lex_meridiem(lexer, fields);
    cm_lex_listed_word(lexer, "uhr uur h");
    return (fields->minute.at || has_meridiem || after_t) && take_optional_zone(lexer, fields);
}

static bool take_optional_clock(cm_lexer *lexer, cm_time_fields *fields)
{
    if (cm_lex_done(lexer) || fields->hour.at)
        return true;
    if (cm_lex_one_of(lexer, "Tt"))
        return take_clock(lexer, AFTER_T, fields);
    if (cm_lex_keyword(lexer, "Z"))
        return fields->has_offset = true;
    char separator = cm_lex_one_of(lexer, ",:_-");
    if (!cm_lex_blanks(lexer) && !separator)
        return false;
    while (cm_lex_listed_word(lexer, "at um om a as la las alle ore"))
        cm_lex_blanks(lexer);
    if (cm_is_letter(cm_lex_peek(lexer)))
        return take_optional_zone(lexer, fields);
    /* DB2 writes 2024-01-20-10.00.00, but 2024-01-20-05:00 is a date with an offset. */
    return take_clock(lexer, AFTER_DATE, fields) && (separator != '-' || fields->second.at);
}

/* What stands between the parts of a date with a month's name. */
static void skip_gap(cm_lexer *lexer)
{
    cm_lex_byte(lexer, '.');
    cm_lex_one_of(lexer, "-/,");
    cm_lex_blanks(lexer);
    if (cm_lex_listed_word(lexer, "of de del der den"))
        cm_lex_blanks(lexer);
}

static void skip_ordinal_ending(cm_lexer *lexer)
{
    (void)(cm_lex_listed_word(lexer, "st nd rd th er") || cm_lex_bytes(lexer, "º") ||
           cm_lex_bytes(lexer, "°"));
}

/* Jan 20, 2024, or Jan 20 10:00:00 UTC 2024. */
static bool take_date_from_month(cm_lexer *lexer, cm_time_fields *fields)
{
    skip_gap(lexer);
    if (!take_small(lexer, &fields->day))
        return false;
    skip_ordinal_ending(lexer);
    skip_gap(lexer);
    if (cm_lex_digits(lexer) > 2 || after_digits(lexer) != ':')
        return take_year(lexer, fields);
    if (!take_clock(lexer, AFTER_DATE, fields))
        return false;
    cm_lex_blanks(lexer);
    return cm_lex_number(lexer, 4, 4, &fields->year);
}

/* W03-6 or W036, after the W. */
static bool take_week_date(cm_lexer *lexer, cm_time_fields *fields)
{
    cm_time_field week, weekday;
    if (!cm_lex_number(lexer, 2, 2, &week))
        return false;
    cm_lex_byte(lexer, '-');
    return cm_lex_number(lexer, 1, 1, &weekday) && cm_time_fields_set_week(fields, week.value, weekday.value);
}

/* 2024-01-20, 2024-Jan-20, 2024-020 or 2024-W03-6. */
static bool take_date_from_year(cm_lexer *lexer, cm_time_fields *fields)
{
    cm_time_field day;
    cm_lex_number(lexer, 4, 4, &fields->year);
    char separator = cm_lex_one_of(lexer, "-/. ");
    if (cm_lex_byte(lexer, 'W'))
        return take_week_date(lexer, fields);
    if (separator == '-' && cm_lex_number(lexer, 3, 3, &day))
        return cm_time_fields_set_day_of_year(fields, day.value);
    if (!separator || !(cm_lex_month_name(lexer, fields) || take_small(lexer, &fields->month)))
        return false;
    if (fields->month_is_named && separator != '.')
        cm_lex_byte(lexer, '.');
    return cm_lex_byte(lexer, separator) && take_small(lexer, &fields->day);
}

/* 20/01/2024, 9.3.10, 20-Jan-2024 or 20JAN2024. */
static bool take_date_from_small(cm_lexer *lexer, cm_time_fields *fields)
{
    if (!take_small(lexer, &fields->day))
        return false;
    skip_ordinal_ending(lexer);
    char separator = cm_lex_one_of(lexer, "-/.");
    cm_lex_blanks(lexer);
    if (cm_lex_listed_word(lexer, "of de"))
        cm_lex_blanks(lexer);
    if (cm_lex_month_name(lexer, fields)) {
        skip_gap(lexer);
        return take_year(lexer, fields);
    }
    if (!separator || !take_small(lexer, &fields->month) || !cm_lex_byte(lexer, separator))
        return false;
    cm_lex_blanks(lexer);
    fields->date_kind = separator == '.' ? CM_DATE_DOTTED : CM_DATE_OPEN;
    /* 24-01-20 is as likely to start with its year as to end with it. */
    return take_year(lexer, fields) && (separator != '-' || fields->year.length == 4);
}

static bool take_compact_date(cm_lexer *lexer, cm_time_fields *fields)
{
    return cm_lex_number(lexer, 4, 4, &fields->year) && cm_lex_number(lexer, 2, 2, &fields->month) &&
           cm_lex_number(lexer, 2, 2, &fields->day);
}

static bool take_time(cm_lexer *lexer, cm_time_fields *fields)
{

    switch (cm_lex_digits(lexer)) {
    case 0:
        return cm_lex_month_name(lexer, fields) && take_date_from_month(lexer, fields) &&
               take_optional_clock(lexer, fields);
    case 1:
    case 2:
        return take_date_from_small(lexer, fields) && take_optional_clock(lexer, fields);
    case 4:
        return take_date_from_year(lexer, fields) && take_optional_clock(lexer, fields);
    case 8:
        return take_compact_date(lexer, fields) && take_optional_clock(lexer, fields);
    case 10:
        return cm_lex_unix(lexer, 0, fields);
    case 13:
        return cm_lex_unix(lexer, 3, fields);
    case 14:
        return take_compact_date(lexer, fields) && take_clock(lexer, AFTER_DATE, fields);
    case 17:
        return take_compact_date(lexer, fields) && take_compact_clock(lexer, 2, fields) &&
               cm_lex_fraction(lexer, fields);
    default:
        return false;
    }
}

/* "mar" is March and Tuesday, so a weekday is looked for only where nothing else reads. */
static bool read_whole(cm_text text, cm_time_fields *fields)
{
    cm_lexer lexer = cm_lex_of(text);
    if (take_time(&lexer, fields) && cm_lex_done(&lexer))
        return true;
    lexer = cm_lex_of(text);
    *fields = (cm_time_fields){0};
    if (!cm_lex_weekday(&lexer))
        return false;
    skip_gap(&lexer);
    return take_time(&lexer, fields) && cm_lex_done(&lexer);
}

/* Spreadsheets and databases put their day zero before a bare time of day. */
static void skip_day_zero(cm_lexer *lexer)
{
    static const char days[][11] = {"1899-12-30", "1899-12-31", "1900-01-01", "1970-01-01"};
    size_t length = sizeof *days - 1;
    for (size_t i = 0; i < CM_COUNT_OF(days) && (size_t)(lexer->end - lexer->at) > length + 1; i++)
        if (memcmp(lexer->at, days[i], length) == 0 &&
            (lexer->at[length] == ' ' || lexer->at[length] == 'T')) {
            lexer->at += length + 1;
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
    cm_lexer lexer = cm_lex_of(text);
    skip_day_zero(&lexer);
    bool ok = cm_lex_digits(&lexer) == 5 ? take_compact_clock(&lexer, 1, fields)
                                         : take_clock(&lexer, IN_OWN_CELL, fields);
    return ok && cm_lex_done(&lexer);
}

bool cm_time_read_spelling(cm_text text, const cm_text *clock, cm_time_fields *fields)
{
    return read_whole(text, fields) &&
           (!clock || clock->length == 0 || (forget_midnight(fields) && read_clock_cell(*clock, fields)));
}
