#include "time/lexer.h"

#include "time/calendar.h"

#define MAX_UNIX_DIGITS 12 /* of seconds: the year 9999 */

bool cm_lex_bytes(cm_lexer *lexer, const char *bytes)
{
    size_t length = strlen(bytes);
    if ((size_t)(lexer->end - lexer->at) < length || memcmp(lexer->at, bytes, length) != 0)
        return false;
    lexer->at += length;
    return true;
}

bool cm_lex_blanks(cm_lexer *lexer)
{
    const char *start = lexer->at;
    while (cm_lex_one_of(lexer, " \t") || cm_lex_bytes(lexer, "\xC2\xA0") ||
           cm_lex_bytes(lexer, "\xE2\x80\xAF"))
        continue;
    return lexer->at > start;
}

bool cm_lex_keyword(cm_lexer *lexer, const char *word)
{
    cm_text found = cm_lex_word(lexer);
    if (found.length == 0 || !cm_text_equal_folded(found, cm_text_of(word)))
        return false;
    lexer->at += found.length;
    return true;
}

bool cm_lex_enclosed(cm_lexer *lexer, char open, char close)
{
    const char *last =
        cm_lex_peek(lexer) == open ? memchr(lexer->at, close, (size_t)(lexer->end - lexer->at)) : NULL;
    if (last)
        lexer->at = last + 1;
    return last != NULL;
}

bool cm_lex_meridiem(cm_lexer *lexer, cm_time_fields *fields)
{
    cm_lexer ahead = *lexer;
    if (!cm_lex_one_of(&ahead, "APap"))
        return false;
    bool dotted = cm_lex_byte(&ahead, '.');
    if (dotted)
        cm_lex_blanks(&ahead); /* Spanish has "p. m." */
    if (!cm_lex_one_of(&ahead, "Mm") || cm_is_letter(cm_lex_peek(&ahead)))
        return false;
    if (dotted)
        cm_lex_byte(&ahead, '.');
    fields->meridiem = lexer->at;
    *lexer = ahead;
    return true;
}

bool cm_lex_fraction(cm_lexer *lexer, cm_time_fields *fields)
{
    int digits = cm_lex_digits(lexer);
    cm_time_field *fraction = &fields->fraction;
    if (!cm_lex_number(lexer, 1, CM_FRACTION_DIGITS, fraction))
        return false;
    for (int place = digits; place < CM_FRACTION_DIGITS; place++)
        fraction->value *= 10;
    fraction->length = digits;
    lexer->at = fraction->at + digits;
    return true;
}

static bool take_offset(cm_lexer *lexer, cm_time_fields *fields)
{
    fields->offset_sign = lexer->at;
    char sign = cm_lex_one_of(lexer, "+-");
    if (!sign || !cm_lex_number(lexer, 1, cm_lex_digits(lexer) == 3 ? 1 : 2, &fields->offset_hour))
        return false;
    bool colon = cm_lex_byte(lexer, ':');
    if (!cm_lex_number(lexer, 2, 2, &fields->offset_minute) && colon)
        return false;
    cm_time_field seconds = {0}; /* PostgreSQL writes them for old local times */
    if (colon && cm_lex_byte(lexer, ':') && !cm_lex_number(lexer, 2, 2, &seconds))
        return false;
    fields->offset = (sign == '-' ? -1 : 1) * (fields->offset_hour.value * CM_HOUR_SECONDS +
                                               fields->offset_minute.value * 60 + seconds.value);
    fields->has_offset = true;
    fields->irregular |= seconds.at != NULL;
    return seconds.value < 60;
}

/* The abbreviations that mean the same all over the world. CST, IST, BST, EST and PST do not. */
static void explain_zone_name(cm_text name, cm_time_fields *fields)
{
    static const struct {
        const char *name;
        int hours;
    } known[] = {{"Z", 0},   {"UTC", 0},  {"GMT", 0}, {"UT", 0},   {"WET", 0}, {"WEST", 1},
                 {"CET", 1}, {"CEST", 2}, {"MEZ", 1}, {"MESZ", 2}, {"EET", 2}, {"EEST", 3}};
    for (size_t i = 0; i < CM_COUNT_OF(known); i++)
        if (cm_text_equal_folded(name, cm_text_of(known[i].name))) {
            fields->offset = known[i].hours * CM_HOUR_SECONDS;
            fields->has_offset = true;
            return;
        }
    fields->zone_name = name;
    fields->irregular = true;
}

bool cm_lex_zone(cm_lexer *lexer, cm_time_fields *fields)
{
    cm_text name = cm_lex_word(lexer);
    if (name.length == 0)
        return take_offset(lexer, fields);
    bool is_utc = cm_lex_keyword(lexer, "UTC") || cm_lex_keyword(lexer, "GMT");
    if (is_utc && (cm_lex_peek(lexer) == '+' || cm_lex_peek(lexer) == '-'))
        return take_offset(lexer, fields);
    lexer->at = name.bytes + name.length;
    explain_zone_name(name, fields);
    return true;
}

bool cm_lex_unix(cm_lexer *lexer, int subsecond_digits, cm_time_fields *fields)
{
    bool negative = cm_lex_byte(lexer, '-');
    int digits = cm_lex_digits(lexer), whole = digits - subsecond_digits;
    if (digits == 0 || whole > MAX_UNIX_DIGITS)
        return false;
    fields->unix_seconds = (cm_time_field){lexer->at, CM_MAX(whole, 0), 0};
    int64_t units = 0;
    while (cm_is_digit(cm_lex_peek(lexer)))
        units = units * 10 + (*lexer->at++ - '0');
    if (cm_lex_one_of(lexer, ".,") && !cm_lex_fraction(lexer, fields))
        return false;
    int64_t unit = subsecond_digits == 0 ? CM_SECOND : subsecond_digits == 3 ? 1000 : 1;
    fields->unix_time = (negative ? -1 : 1) * (units * unit + fields->fraction.value * unit / CM_SECOND);
    fields->irregular |= negative || whole <= 0 || (subsecond_digits > 0 && fields->fraction.at);
    if (subsecond_digits > 0 && !fields->irregular)
        fields->fraction = (cm_time_field){fields->unix_seconds.at + whole, subsecond_digits, 0};
    return true;
}

static void set_date(cm_time_fields *fields, int64_t days)
{
    cm_date date = cm_date_of_days(days);
    fields->year.value = date.year;
    fields->month.value = date.month;
    fields->day.value = date.day;
    fields->irregular = true;
}

bool cm_time_fields_set_day_of_year(cm_time_fields *fields, int day)
{
    int year = fields->year.value;
    if (year < 1 || day < 1 || day > 365 + cm_is_leap_year(year))
        return false;
    set_date(fields, cm_days_of_date((cm_date){year, 1, day}));
    return true;
}

bool cm_time_fields_set_week(cm_time_fields *fields, int week, int weekday)
{
    int year = fields->year.value;
    if (year < 1 || weekday < 1 || weekday > 7)
        return false;
    /* A week belongs to the year of its Thursday, so 4 January is always in week 1. */
    int64_t fourth = cm_days_of_date((cm_date){year, 1, 4});
    int64_t monday = fourth - cm_weekday(fourth) + (int64_t)(week - 1) * 7;
    set_date(fields, monday + weekday - 1);
    return cm_date_of_days(monday + 3).year == year;
}
