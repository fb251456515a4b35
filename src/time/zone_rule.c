#include "time/zone_rule.h"

#include "time/lexer.h"

static bool take_number(cm_lexer *lexer, int lowest, int highest, int *number)
{
    cm_time_field field;
    if (!cm_lex_number(lexer, 1, 3, &field))
        return false;
    *number = field.value;
    return field.value >= lowest && field.value <= highest;
}

static bool take_duration(cm_lexer *lexer, int32_t *duration)
{
    int sign = cm_lex_one_of(lexer, "+-") == '-' ? -1 : 1;
    int hours = 0, minutes = 0, seconds = 0;
    bool ok = take_number(lexer, 0, 167, &hours) &&
              (!cm_lex_byte(lexer, ':') || take_number(lexer, 0, 59, &minutes)) &&
              (!cm_lex_byte(lexer, ':') || take_number(lexer, 0, 59, &seconds));
    *duration = sign * (hours * CM_HOUR_SECONDS + minutes * 60 + seconds);
    return ok;
}

static bool take_name(cm_lexer *lexer, cm_zone_clock *clock)
{
    cm_text name = cm_lex_word(lexer);
    lexer->at += name.length;
    if (name.length == 0)
        return cm_lex_enclosed(lexer, '<', '>'); /* a number, which no time bears as a name */
    memcpy(clock->name, name.bytes, CM_MIN(name.length, sizeof clock->name - 1));
    return true;
}

static bool take_offset(cm_lexer *lexer, cm_zone_clock *clock)
{
    bool ok = take_duration(lexer, &clock->offset);
    clock->offset = -clock->offset; /* rules count westwards */
    return ok;
}

static bool take_change(cm_lexer *lexer, cm_zone_change *change)
{
    if (!cm_lex_byte(lexer, ','))
        return false;
    change->kind = cm_lex_one_of(lexer, "MJ");
    change->seconds = 2 * CM_HOUR_SECONDS;
    bool ok = change->kind == 'M' ? take_number(lexer, 1, 12, &change->month) && cm_lex_byte(lexer, '.') &&
                                        take_number(lexer, 1, 5, &change->week) && cm_lex_byte(lexer, '.') &&
                                        take_number(lexer, 0, 6, &change->day)
                                  : take_number(lexer, 0, 365, &change->day);
    return ok && (!cm_lex_byte(lexer, '/') || take_duration(lexer, &change->seconds));
}

bool cm_zone_rule_parse(cm_text text, cm_zone_rule *rule)
{
    cm_lexer lexer = cm_lex_of(text);
    *rule = (cm_zone_rule){0};
    if (!take_name(&lexer, &rule->standard) || !take_offset(&lexer, &rule->standard))
        return false;
    if (cm_lex_done(&lexer))
        return true;
    rule->has_summer = true;
    rule->summer.offset = rule->standard.offset + CM_HOUR_SECONDS;
    return take_name(&lexer, &rule->summer) &&
           (cm_lex_peek(&lexer) == ',' || take_offset(&lexer, &rule->summer)) &&
           take_change(&lexer, &rule->to_summer) && take_change(&lexer, &rule->to_standard) &&
           cm_lex_done(&lexer);
}

static int64_t day_of_change(const cm_zone_change *change, int year)
{
    if (change->kind != 'M') {
        int64_t day = cm_days_of_date((cm_date){year, 1, 1}) + change->day;
        return change->kind == 'J' ? day - 1 + (change->day >= 60 && cm_is_leap_year(year)) : day;
    }
    /* Here Sunday is day 0, and week 5 is the month's last. */
    int64_t first = cm_days_of_date((cm_date){year, change->month, 1});
    int later = (change->day + 6 - cm_weekday(first)) % 7 + 7 * (change->week - 1);
    return first + (later < cm_month_length(year, change->month) ? later : later - 7);
}

int64_t cm_zone_change_in(const cm_zone_change *change, int year)
{
    return day_of_change(change, year) * CM_DAY_SECONDS + change->seconds;
}
