/* --time-format. The C library's strptime has no %f, follows the locale, and cannot say where a field was. */
#include "time/calendar.h"
#include "time/lexer.h"

#define DIRECTIVES "YymbBhdejHkIlMSfpPzZaAsuwntFTRDr%"

typedef struct {
    cm_lexer lexer;
    const cm_text *clock; /* where to go on when the date's cell is used up */
    cm_time_field day_of_year;
    cm_time_fields *fields;
} pattern_reader;

/* Hands out a format's directives and other bytes, with shorthands such as %F spelled out. */
typedef struct {
    const char *at, *after_shorthand;
} pattern;

typedef struct {
    char byte;
    bool is_directive;
} pattern_item;

static const char *shorthand_for(char directive)
{
    switch (directive) {
    case 'F':
        return "%Y-%m-%d";
    case 'D':
        return "%m/%d/%y";
    case 'T':
        return "%H:%M:%S";
    case 'R':
        return "%H:%M";
    case 'r':
        return "%I:%M:%S %p";
    case 'n':
    case 't':
        return " ";
    default:
        return NULL;
    }
}

static bool next_item(pattern *format, pattern_item *item)
{
    if (!*format->at && format->after_shorthand)
        *format = (pattern){format->after_shorthand, NULL};
    if (!*format->at)
        return false;
    *item = (pattern_item){*format->at++, false};
    if (item->byte != '%')
        return true;
    if (*format->at && strchr("-_0:#EO", *format->at)) /* flags that matter only when writing */
        format->at++;
    *item = (pattern_item){*format->at, *format->at != '%'};
    format->at += item->byte != '\0';
    const char *shorthand = shorthand_for(item->byte);
    if (shorthand) {
        *item = (pattern_item){shorthand[shorthand[0] == '%'], shorthand[0] == '%'};
        *format = (pattern){shorthand + 1 + item->is_directive, format->at};
    }
    return true;
}

/* The digits of a Unix format that are parts of a second, or -1 for any other format. */
static int unix_subsecond_digits(const char *format)
{
    if (format[0] != 'u')
        return -1;
    return strcmp(format, "unix") == 0      ? 0
           : strcmp(format, "unix-ms") == 0 ? 3
           : strcmp(format, "unix-us") == 0 ? 6
                                            : -1;
}

static bool take_directive(pattern_reader *reader, char directive)
{
    cm_lexer *lexer = &reader->lexer;
    cm_time_fields *fields = reader->fields;
    cm_lex_blanks(lexer);
    switch (directive) {
    case 'Y':
        return cm_lex_number(lexer, 4, 4, &fields->year);
    case 'y':
        return cm_lex_number(lexer, 2, 2, &fields->year);
    case 'm':
        return cm_lex_number(lexer, 1, 2, &fields->month);
    case 'b':
    case 'B':
    case 'h':
        return cm_lex_month_name(lexer, fields);
    case 'd':
    case 'e':
        return cm_lex_number(lexer, 1, 2, &fields->day);
    case 'j':
        return cm_lex_number(lexer, 1, 3, &reader->day_of_year);
    case 'H':
    case 'k':
    case 'I':
    case 'l':
        return cm_lex_number(lexer, 1, 2, &fields->hour);
    case 'M':
        return cm_lex_number(lexer, 1, 2, &fields->minute);
    case 'S':
        return cm_lex_number(lexer, 1, 2, &fields->second);
    case 'f':
        return cm_lex_fraction(lexer, fields);
    case 'p':
    case 'P':
        return cm_lex_meridiem(lexer, fields);
    case 'z':
    case 'Z':
        return cm_lex_zone(lexer, fields);
    case 'a':
    case 'A':
        return cm_lex_weekday(lexer);
    case 'u':
    case 'w':
        return cm_lex_one_of(lexer, "01234567");
    case 's':
        return cm_lex_unix(lexer, 0, fields);
    default:
        return false;
    }
}

static bool take_pattern(pattern_reader *reader, pattern format)
{
    cm_lexer *lexer = &reader->lexer;
    for (pattern_item item; next_item(&format, &item);) {
        if (cm_lex_done(lexer) && reader->clock && reader->clock->length > 0) {
            *lexer = cm_lex_of(*reader->clock);
            reader->clock = NULL;
        }
        if (item.is_directive) {
            if (!take_directive(reader, item.byte))
                return false;
            if (strchr("aAbBh", item.byte) && *format.at != '.')
                cm_lex_byte(lexer, '.'); /* a language shortens some of its names only: "mars", "avr." */
        } else if (item.byte == ' ') {
            cm_lex_blanks(lexer);
        } else if (!cm_lex_byte(lexer, item.byte)) {
            /* Many programs leave out a fraction that is zero, with its point. */
            if (!strchr(".,", item.byte) || strncmp(format.at, "%f", 2) != 0)
                return false;
            format.at += 2;
        }
    }
    return cm_lex_done(lexer) && (!reader->clock || reader->clock->length == 0);
}

static void fill_in(cm_time_field *field, int value, cm_time_fields *fields)
{
    if (field->at)
        return;
    field->value = value;
    fields->irregular = true;
}

bool cm_time_read_pattern(const char *format, cm_text text, const cm_text *clock, cm_time_fields *fields)
{
    pattern_reader reader = {.lexer = cm_lex_of(text), .clock = clock, .fields = fields};
    int subsecond_digits = unix_subsecond_digits(format);
    if (subsecond_digits >= 0)
        return cm_lex_unix(&reader.lexer, subsecond_digits, fields) &&
               take_pattern(&reader, (pattern){"", NULL});
    if (!take_pattern(&reader, (pattern){format, NULL}))
        return false;
    if (fields->unix_seconds.at)
        return true;
    if (fields->year.length == 2)
        fields->year.value = cm_year_of_two_digits(fields->year.value);
    fill_in(&fields->year, 1970, fields);
    fill_in(&fields->month, 1, fields);
    fill_in(&fields->day, 1, fields);
    return !reader.day_of_year.at || cm_time_fields_set_day_of_year(fields, reader.day_of_year.value);
}

/* How many directives of the format are among these. */
static int count_directives(const char *format, const char *among)
{
    int count = 0;
    pattern_item item;
    for (pattern rest = {format, NULL}; next_item(&rest, &item);)
        count += item.is_directive && (!among || (item.byte && strchr(among, item.byte)));
    return count;
}

/* What is wrong with a format, or NULL. A slip such as %m for %M would otherwise give wrong times quietly. */
static const char *fault_of(const char *format)
{
    static const char *const alike[] = {"Yy", "mbBhj", "dej", "HkIl", "M", "S", "f", "pP", "zZ"};
    if (count_directives(format, DIRECTIVES) < count_directives(format, NULL))
        return "has a directive that is not among %Y %y %m %b %B %d %e %j %H %k %I %l %M %S %f %p %z %Z "
               "%a %A %u %w %s %F %T %R %D %r %n %t %%";
    if (count_directives(format, "YymbBhdejHkIlMSs") == 0)
        return "has no directive for a date or a time; write it like \"%d/%m/%Y %H:%M:%S\", or give unix, "
               "unix-ms or unix-us";
    if (count_directives(format, "s") > 0 && count_directives(format, NULL) > 1)
        return "has other directives beside %s, which is a whole Unix time; %S is the second";
    for (size_t i = 0; i < CM_COUNT_OF(alike); i++)
        if (count_directives(format, alike[i]) > 1)
            return "reads the same part twice; %m is the month and %M the minute";
    if (count_directives(format, "Yy") > 0 &&
        count_directives(format, "de") > count_directives(format, "mbBh"))
        return "has a day but no month; %m is the month and %M the minute";
    if (count_directives(format, "Il") > count_directives(format, "pP"))
        return "has the 12-hour %I without %p; add %p for AM and PM, or use %H";
    return NULL;
}

bool cm_time_format_check(const char *format, cm_error *err)
{
    const char *fault = unix_subsecond_digits(format) >= 0 ? NULL : fault_of(format);
    return !fault || cm_fail_usage(err, "--time-format %s %s", cm_show(cm_text_of(format)).text, fault);
}
