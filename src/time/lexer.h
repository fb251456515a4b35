/* The pieces that times are made of. A function that returns true has moved past its piece. */
#pragma once

#include "time/fields.h"

typedef struct {
    const char *at, *end;
} cm_lexer;

static inline cm_lexer cm_lex_of(cm_text text)
{
    return (cm_lexer){text.bytes, text.bytes + text.length};
}

static inline bool cm_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool cm_is_letter(char byte)
{
    return (byte | ' ') >= 'a' && (byte | ' ') <= 'z';
}

static inline bool cm_lex_done(const cm_lexer *lexer)
{
    return lexer->at == lexer->end;
}

/* NUL at the end. */
static inline char cm_lex_peek(const cm_lexer *lexer)
{
    return (char)(cm_lex_done(lexer) ? '\0' : *lexer->at);
}

static inline bool cm_lex_byte(cm_lexer *lexer, char byte)
{
    if (cm_lex_done(lexer) || *lexer->at != byte)
        return false;
    lexer->at++;
    return true;
}

/* The byte taken, or NUL. */
static inline char cm_lex_one_of(cm_lexer *lexer, const char *bytes)
{
    while (*bytes && !cm_lex_byte(lexer, *bytes))
        bytes++;
    return *bytes;
}

/* How many digits come next, up to more than any field has. It does not move. */
static inline int cm_lex_digits(const cm_lexer *lexer)
{
    int count = 0;
    while (count < 32 && count < lexer->end - lexer->at && cm_is_digit(lexer->at[count]))
        count++;
    return count;
}

/* The letters that come next. It does not move. */
static inline cm_text cm_lex_word(const cm_lexer *lexer)
{
    const char *end = lexer->at;
    while (end < lexer->end && cm_is_letter(*end))
        end++;
    return (cm_text){lexer->at, (size_t)(end - lexer->at)};
}

/* At most 9 digits. It does not move if there are too few. */
static inline bool cm_lex_number(cm_lexer *lexer, int fewest, int most, cm_time_field *field)
{
    int length = 0, value = 0;
    while (length < most && length < lexer->end - lexer->at && cm_is_digit(lexer->at[length]))
        value = value * 10 + (lexer->at[length++] - '0');
    if (length < fewest)
        return false;
    *field = (cm_time_field){lexer->at, length, value};
    lexer->at += length;
    return true;
}

/* These do not move when they return false. */
bool cm_lex_bytes(cm_lexer *lexer, const char *bytes);
bool cm_lex_blanks(cm_lexer *lexer); /* no-break spaces too */
bool cm_lex_keyword(cm_lexer *lexer, const char *word);
bool cm_lex_enclosed(cm_lexer *lexer, char open, char close);

bool cm_lex_meridiem(cm_lexer *lexer, cm_time_fields *fields);
bool cm_lex_fraction(cm_lexer *lexer, cm_time_fields *fields); /* the digits after the point */

/* Words in any of CM_TIME_LANGUAGES, whatever their letter case and accents (words.c). These too do not move
 * when they return false. */
#define CM_TIME_LANGUAGES "English, German, Dutch, French, Spanish, Portuguese and Italian"
bool cm_lex_month_name(cm_lexer *lexer, cm_time_fields *fields);
bool cm_lex_weekday(cm_lexer *lexer);
bool cm_lex_listed_word(cm_lexer *lexer, const char *list); /* plain words, separated by blanks */

/* Passes over a word of any script, and tells its number of letters. */
size_t cm_lex_any_word(cm_lexer *lexer);

/* Z, +01, +0100, +01:00, GMT+1, CET and the like. */
bool cm_lex_zone(cm_lexer *lexer, cm_time_fields *fields);

/* A Unix time whose last `subsecond_digits` digits before any point are parts of a second. */
bool cm_lex_unix(cm_lexer *lexer, int subsecond_digits, cm_time_fields *fields);

/* Sets the date to a day of its year, from 1. False if the year has no such day. */
bool cm_time_fields_set_day_of_year(cm_time_fields *fields, int day);

/* Sets the date to a weekday (Monday is 1) of an ISO week of its year. False if there is none. */
bool cm_time_fields_set_week(cm_time_fields *fields, int week, int weekday);
