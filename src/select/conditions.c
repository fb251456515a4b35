#include "select/conditions.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/padded.h"
#include "options/words.h"

#define MOST_SAMPLES 2048
#define LONGEST_SAMPLE 128

#define MOST_JUDGED 4096

typedef struct {
    cm_text column, value;
    cm_comparison comparison;
    bool is_pattern;
} condition;

/* A name can hold a ~, but none of the other signs. */
static const char *next_sign(const char *written, const char *sign)
{
    return !sign ? strpbrk(written, "=<>~") : *sign == '~' ? strpbrk(sign + 1, "=<>~") : NULL;
}

static condition split_at(const char *written, const char *sign)
{
    const bool is_order = *sign == '<' || *sign == '>';
    bool negated = !is_order && sign > written && sign[-1] == '!';
    bool or_equal = is_order && sign[1] == '=';
    cm_text column = {written, (size_t)(sign - written) - negated}, value = cm_text_of(sign + 1 + or_equal);
    /* Blanks on both sides of the sign belong to the sign. */
    bool spaced = column.length && column.bytes[column.length - 1] == ' ';
    return (condition){cm_text_trim(column), spaced ? cm_text_trim(value) : value,
                       !is_order      ? (negated ? CM_NONE_OF : CM_ONE_OF)
                       : *sign == '<' ? (or_equal ? CM_AT_MOST : CM_BELOW)
                                      : (or_equal ? CM_AT_LEAST : CM_ABOVE),
                       *sign == '~'};
}

static char *string_of(cm_text text, cm_error *err)
{
    return cm_format(err, "%.*s", (int)text.length, text.bytes);
}

static bool add_word(cm_words *words, cm_text text, cm_error *err)
{
    char *word = string_of(text, err);
    const bool added = word && cm_words_add(words, word, err);
    free(word);
    return added;
}

bool cm_condition_doubts(const char *written, cm_words *columns, cm_error *err)
{
    const char *first = next_sign(written, NULL);
    for (const char *sign = next_sign(written, first) ? first : NULL; sign && cm_ok(err);
         sign = next_sign(written, sign))
        add_word(columns, split_at(written, sign).column, err);
    return cm_ok(err);
}

static condition split(const char *written, cm_known_columns known, cm_error *err)
{
    const char *sign = next_sign(written, NULL);
    condition best = split_at(written, sign);
    while ((sign = next_sign(written, sign))) {
        const condition longer = split_at(written, sign);
        char *name = string_of(longer.column, err);
        if (!best.column.length || (name && known.has && known.has(known.context, name)))
            best = longer;
        free(name);
    }
    return best;
}

static cm_clause *clause_for(cm_clauses *clauses, const char *option, condition c, cm_error *err)
{
    for (size_t i = 0; c.comparison <= CM_NONE_OF && i < clauses->count; i++)
        if (clauses->items[i].comparison == c.comparison &&
            cm_text_equal_folded(cm_text_of(clauses->items[i].column), c.column))
            return &clauses->items[i];
    if (!CM_RESERVE(clauses->items, clauses->capacity, clauses->count + 1, err))
        return NULL;
    cm_clause *clause = &clauses->items[clauses->count++];
    *clause = (cm_clause){.option = option, .column = string_of(c.column, err), .comparison = c.comparison};
    return clause->column ? clause : NULL;
}

static bool add_condition(cm_clauses *clauses, const char *option, const char *written,
                          cm_known_columns known, cm_error *err)
{
    condition c = split(written, known, err);
    if (c.column.length == 0)
        return cm_fail_usage(err, "%s %s names no column before its sign", option,
                             cm_show(cm_text_of(written)).text);
    cm_clause *clause = clause_for(clauses, option, c, err);
    if (!clause || !cm_words_add(&clause->written, written, err))
        return false;
    if (c.is_pattern)
        return add_word(&clause->patterns, c.value, err);
    if (c.comparison <= CM_NONE_OF)
        return cm_dictionary_add(&clause->values, c.value, err) != CM_NO_ID;
    if (cm_decimal_is_ambiguous(c.value))
        return cm_fail_usage(err, "%s %s is ambiguous; leave the comma out, or write a point for it", option,
                             cm_show(cm_text_of(written)).text);
    return cm_decimal_rank(c.value, &clause->number) ||
           cm_fail_usage(err,
                         "%s %s compares with %s, which is not a number; texts take = and !=, and times "
                         "--since and --until",
                         option, cm_show(cm_text_of(written)).text, cm_show(c.value).text);
}

bool cm_clauses_parse(cm_clauses *clauses, const char *option, const cm_words *conditions,
                      cm_known_columns known, cm_error *err)
{
    for (size_t i = 0; i < conditions->count; i++)
        if (!add_condition(clauses, option, conditions->items[i], known, err))
            return false;
    for (size_t i = 0; i < clauses->count; i++) {
        cm_clause *clause = &clauses->items[i];
        clause->unseen = clause->values.count + clause->patterns.count;
        clause->matched = cm_allocate(clause->patterns.count ? MOST_JUDGED : 0, sizeof *clause->matched, err);
        clause->seen = cm_allocate(clause->unseen, sizeof *clause->seen, err);
    }
    return cm_ok(err);
}

void cm_clauses_free(cm_clauses *clauses)
{
    for (size_t i = 0; i < clauses->count; i++) {
        cm_clause *clause = &clauses->items[i];
        cm_words_free(&clause->written);
        free(clause->column);
        cm_dictionary_free(&clause->values);
        cm_words_free(&clause->patterns);
        cm_globber_free(&clause->globber);
        cm_dictionary_free(&clause->judged);
        free(clause->matched);
        free(clause->seen);
        cm_dictionary_free(&clause->samples);
    }
    free(clauses->items);
    *clauses = (cm_clauses){0};
}

static void take_sample(cm_clause *clause, cm_text cell, cm_error *err)
{
    if (cell.length && cell.length <= LONGEST_SAMPLE && clause->samples.count < MOST_SAMPLES)
        cm_dictionary_add(&clause->samples, cell, err);
}

static void mark_seen(cm_clause *clause, size_t id)
{
    clause->unseen -= !clause->seen[id];
    clause->seen[id] = true;
}

static bool is_among_values(cm_clause *clause, cm_text cell, cm_error *err)
{
    uint32_t id = cm_dictionary_find(&clause->values, cell);
    if (!clause->unseen)
        return id != CM_NO_ID;
    take_sample(clause, cell, err);
    if (id != CM_NO_ID)
        mark_seen(clause, id);
    return id != CM_NO_ID;
}

/* Matching is slow, and most columns have few values. */
static bool matches(cm_clause *clause, cm_text cell, cm_error *err)
{
    const uint64_t hash = cm_padded_hash(cell);
    uint32_t id = cm_dictionary_find_padded(&clause->judged, cell, hash);
    if (CM_LIKELY(id != CM_NO_ID))
        return clause->matched[id];
    bool matched = is_among_values(clause, cell, err);
    for (size_t i = 0; i < clause->patterns.count; i++)
        if (cm_glob_matches(&clause->globber, clause->patterns.items[i], cell, err)) {
            mark_seen(clause, clause->values.count + i);
            matched = true;
        }
    if (clause->judged.count < MOST_JUDGED && cell.length <= LONGEST_SAMPLE &&
        (id = cm_dictionary_add_hashed(&clause->judged, cell, hash, err)) != CM_NO_ID)
        clause->matched[id] = matched;
    return matched;
}

static bool compares(cm_clause *clause, cm_text cell, cm_error *err)
{
    cm_sum number;
    if (!cm_decimal_rank(cell, &number)) {
        take_sample(clause, cell, err);
        return false;
    }
    if (cm_decimal_is_ambiguous(cell))
        take_sample(clause, cell, err);
    if (number == clause->number)
        return clause->comparison == CM_AT_MOST || clause->comparison == CM_AT_LEAST;
    return (number < clause->number) == (clause->comparison <= CM_AT_MOST);
}

bool cm_clause_test(cm_clause *clause, const cm_text *cells, size_t count, uint64_t mark, uint64_t *marks,
                    cm_error *err)
{
    const bool wanted = clause->comparison == CM_ONE_OF;
    if (clause->comparison > CM_NONE_OF) {
        for (size_t row = 0; row < count; row++)
            marks[row] |= mark * !compares(clause, cells[row], err);
    } else if (clause->patterns.count) {
        for (size_t row = 0; row < count; row++)
            marks[row] |= mark * (matches(clause, cells[row], err) != wanted);
    } else if (clause->values.count == 1 && !clause->unseen) {
        const cm_text value = cm_dictionary_text(&clause->values, 0);
        for (size_t row = 0; row < count; row++)
            marks[row] |= mark * (cm_padded_equal(value, cells[row]) != wanted);
    } else {
        for (size_t row = 0; row < count; row++)
            marks[row] |= mark * (is_among_values(clause, cells[row], err) != wanted);
    }
    return cm_ok(err);
}
