/* The words that dates are written with. */
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "time/lexer.h"

#define SHORTEST_MONTH 3
#define SHORTEST_WEEKDAY 2

/* In lower case and without accents. Any beginning of a name stands for it too. */
static const char *const months[] = {
    "january januar januari janner jaenner janvier janeiro enero gennaio",
    "february februar februari feber fevrier fevereiro febrero febbraio",
    "march marz maerz mrz maart mrt mars marzo marco",
    "april avril abril aprile",
    "may mai mei mayo maio maggio",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august augustus aout agosto",
    "september septembre septiembre setiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dezembro dicembre",
};

static const char weekdays[] = "monday tuesday wednesday thursday friday saturday sunday "
                               "montag dienstag mittwoch donnerstag freitag samstag sonnabend sonntag "
                               "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag "
                               "lundi mardi mercredi jeudi vendredi samedi dimanche "
                               "lunes martes miercoles jueves viernes sabado domingo "
                               "segunda terca quarta quinta sexta "
                               "lunedi martedi mercoledi giovedi venerdi sabato domenica";

/* A word as the lists spell it. One that is too long or of another script matches nothing. */
typedef struct {
    char letters[16];
    size_t count;
    const char *end;
} word;

static char plain_letter(ucs4_t letter)
{
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
    if (letter >= 0x80 && uc_canonical_decomposition(letter, parts) > 0)
        letter = parts[0];
    return (char)(letter < 0x80 ? letter | ' ' : '?');
}

static word word_at(const cm_lexer *lexer)
{
    word found = {.end = lexer->at};
    while (found.end < lexer->end) {
        ucs4_t character;
        int size = u8_mbtouc(&character, (const uint8_t *)found.end, (size_t)(lexer->end - found.end));
        bool is_accent = character >= 0x80 && found.count && uc_is_property_combining(character);
        if (!is_accent && !(character < 0x80 ? cm_is_letter((char)character) : uc_is_alpha(character)))
            break;
        if (!is_accent && found.count < sizeof found.letters)
            found.letters[found.count] = plain_letter(character);
        found.count += !is_accent;
        found.end += size;
    }
    return found;
}

static bool is_listed(const word *sought, const char *list, bool may_be_cut)
{
    if (sought->count == 0 || sought->count > sizeof sought->letters)
        return false;
    for (const char *at = list; (at = strchr(at, sought->letters[0])); at++)
        if ((at == list || at[-1] == ' ') && strncmp(at, sought->letters, sought->count) == 0 &&
            (may_be_cut || at[sought->count] == ' ' || at[sought->count] == '\0'))
            return true;
    return false;
}

/* 0 for none, and for "jui", which begins two. */
static int month_of(const word *name)
{
    int found = 0;
    for (int month = 1; month <= 12 && name->count >= SHORTEST_MONTH; month++)
        if (is_listed(name, months[month - 1], true)) {
            if (found)
                return 0;
            found = month;
        }
    return found;
}

bool cm_lex_month_name(cm_lexer *lexer, cm_time_fields *fields)
{
    const word name = word_at(lexer);
    const int month = month_of(&name), length = (int)(name.end - lexer->at);
    if (month == 0)
        return false;
    fields->month = (cm_time_field){lexer->at, length, month};
    fields->month_is_named = true;
    fields->irregular |= length > SHORTEST_MONTH;
    lexer->at = name.end;
    return true;
}

bool cm_lex_listed_word(cm_lexer *lexer, const char *list)
{
    const word next = word_at(lexer);
    if (!is_listed(&next, list, false))
        return false;
    lexer->at = next.end;
    return true;
}

bool cm_lex_weekday(cm_lexer *lexer)
{
    const word name = word_at(lexer);
    if (name.count < SHORTEST_WEEKDAY || !is_listed(&name, weekdays, true))
        return false;
    cm_lexer ahead = {name.end, lexer->end};
    lexer->at = cm_lex_byte(&ahead, '-') && cm_lex_listed_word(&ahead, "feira") ? ahead.at : name.end;
    return true;
}

size_t cm_lex_any_word(cm_lexer *lexer)
{
    const word next = word_at(lexer);
    lexer->at = next.end;
    return next.count;
}
