/* What to tell the user about a time that cannot be read. */
#include "time/lexer.h"

static const char *advice_for_fields(const cm_time_rules *rules, const cm_time_fields *fields)
{
    cm_time time;
    cm_time_rules month_first = *rules;
    month_first.day_order = CM_MONTH_FIRST;
    if (fields->zone_name.length > 0)
        return rules->zone
                   ? "the zone of --timezone did not use this abbreviation at that time; give the zone "
                     "that did, or write the abbreviation into --time-format as plain text to ignore it"
                   : "a zone abbreviation can mean several zones; say which with --timezone, such as "
                     "America/Chicago, or describe other text after the time with --time-format";
    if (!rules->format && cm_time_fields_judge(rules, fields, &time) < CM_TIME_EMPTY)
        return "the date must be a bare one, and the time of day like 10:50; if it is spelled otherwise, "
               "describe both with --time-format, such as \"%d.%m.%Y %H.%M\"";
    if (fields->date_kind == CM_DATE_DOTTED &&
        cm_time_fields_judge(&month_first, fields, &time) == CM_TIME_OK)
        return "dates with dots are read day first; if the month comes first, give --month-first or "
               "--time-format";
    return "there is no such date or time in the years 1 to 9999; correct it, or if its parts are in another "
           "order, give --time-format";
}

static const char *advice_for_number(int digits)
{
    if (digits == 5)
        return "it looks like an Excel serial number, which no --time-format reads; in Excel, format the "
               "column "
               "as yyyy-mm-dd hh:mm:ss and save again";
    if (digits == 6)
        return "if it is a time of day, give --time twice, the date column first; if it is a date, give a "
               "--time-format such as %y%m%d";
    if (digits == 12)
        return "give --time-format %Y%m%d%H%M, %y%m%d%H%M%S or unix-ms, whichever it is";
    if (digits == 16)
        return "if it counts microseconds since 1970, give --time-format unix-us";
    if (digits == 19)
        return "if it counts nanoseconds since 1970, drop its last three digits and give --time-format "
               "unix-us";
    return "if it counts from 1970, give --time-format unix, unix-ms or unix-us; if it only orders the "
           "events, "
           "use --no-time with --order";
}

static bool is_number(cm_text text)
{
    cm_lexer lexer = cm_lex_of(text);
    lexer.at += cm_lex_digits(&lexer);
    if (cm_lex_one_of(&lexer, ".,"))
        lexer.at += cm_lex_digits(&lexer);
    return cm_lex_done(&lexer);
}

/* In `shape`, 0 stands for any digit. */
static bool starts_like(cm_text text, const char *shape)
{
    size_t length = strlen(shape);
    for (size_t i = 0; i < length && i < text.length; i++)
        if (shape[i] == '0' ? !cm_is_digit(text.bytes[i]) : shape[i] != text.bytes[i])
            return false;
    return text.length >= length;
}

static void skip_separators(cm_lexer *lexer)
{
    while (cm_lex_blanks(lexer) || cm_lex_one_of(lexer, "-/.,"))
        continue;
}

/* Like "20 stycznia 2024": some word stands before a number, and none is a month that we know. */
static bool has_unknown_month(cm_text text)
{
    bool word_before_number = false;
    for (cm_lexer lexer = cm_lex_of(text); !cm_lex_done(&lexer);) {
        if (cm_lex_month_name(&lexer, &(cm_time_fields){0}))
            return false;
        const size_t letters = cm_lex_any_word(&lexer);
        lexer.at += letters == 0;
        skip_separators(&lexer);
        word_before_number |= letters >= 3 && cm_is_digit(cm_lex_peek(&lexer));
    }
    return word_before_number;
}

static bool has_digit(cm_text text)
{
    for (size_t i = 0; i < text.length; i++)
        if (cm_is_digit(text.bytes[i]))
            return true;
    return false;
}

static const char *advice_for_spelling(cm_text text)
{
    cm_lexer lexer = cm_lex_of(text);
    if (is_number(text))
        return advice_for_number(cm_lex_digits(&lexer));
    if (starts_like(text, "00:00.0") || starts_like(text, "###") || memmem(text.bytes, text.length, "E+", 2))
        return "it looks as if a spreadsheet has shortened it, so no --time-format can read it; export the "
               "log "
               "again, or format the column as yyyy-mm-dd hh:mm:ss before saving";
    if (starts_like(text, "0:00") || starts_like(text, "00:00"))
        return "it is a time of day with no date; give --time twice, the date column first, or if all events "
               "are on one day, a --time-format such as %H:%M:%S";
    if (starts_like(text, "00-00-00") && !starts_like(text, "00-00-000"))
        return "its year may come first or last; give a --time-format that starts with %y-%m-%d, %d-%m-%y or "
               "%m-%d-%y";
    return "describe its spelling with --time-format, such as \"%d/%m/%Y %H:%M:%S\"";
}

const char *cm_time_advice(const cm_time_rules *rules, cm_text text)
{
    cm_time_fields fields;
    if (cm_time_is_placeholder(text) || !(has_digit(text) || starts_like(text, "###")))
        return "it stands for no time, whatever the --time-format; fill it in, or give --no-time if the log "
               "has no times";
    if (cm_time_fields_read(rules, text, NULL, &fields) == CM_TIME_OK)
        return advice_for_fields(rules, &fields);
    if (has_unknown_month(text) &&
        (!rules->format || strstr(rules->format, "%b") || strstr(rules->format, "%B")))
        return "names of months are read in " CM_TIME_LANGUAGES
               "; export others as numbers, or if the word is no "
               "month, describe the spelling with --time-format";
    if (!rules->format)
        return advice_for_spelling(cm_text_trim(text));
    if (cm_time_fields_read(&(cm_time_rules){0}, text, NULL, &fields) == CM_TIME_OK)
        return "it does not match --time-format, but is a spelling that is read without that option";
    return "it does not match --time-format, which must describe the whole value";
}
