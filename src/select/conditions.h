/* The conditions of --where and --case-where, and how cells fare against them. */
#pragma once

#include "base/dictionary.h"
#include "base/pattern.h"
#include "options/options.h"

typedef enum { CM_ONE_OF, CM_NONE_OF, CM_BELOW, CM_AT_MOST, CM_ABOVE, CM_AT_LEAST } cm_comparison;

/* One comparison with a number, or all the = and ~, or all the != and !~, that name one column. */
typedef struct {
    const char *option;
    cm_words written; /* its conditions, as the user wrote them */
    char *column;
    cm_comparison comparison;
    cm_dictionary values;
    cm_words patterns;
    cm_sum number; /* see cm_decimal_rank */

    /* Cells that were held against the patterns, and by their id whether one matched. */
    cm_globber globber;
    cm_dictionary judged;
    bool *matched;

    /* What this rank has met, to tell the user of a likely slip. */
    int64_t *seen; /* by the id in `values`, and then by pattern */
    size_t unseen;
    cm_dictionary samples; /* other cells while a value is unseen; or cells that are no plain numbers */
} cm_clause;

/* Zeroed is empty. */
typedef struct {
    cm_clause *items;
    size_t count, capacity;
} cm_clauses;

/* Tells whether the log has a column. Zeroed knows of none. */
typedef struct {
    bool (*has)(const void *context, const char *name);
    const void *context;
} cm_known_columns;

/* In a~b=c the column could be a or a~b. This adds all that a condition could mean, if there are several. */
bool cm_condition_doubts(const char *written, cm_words *columns, cm_error *err);

/* Of several, the column is the longest that is known, or else the shortest. Release the clauses with
 * cm_clauses_free, also after a failure. */
bool cm_clauses_parse(cm_clauses *clauses, const char *option, const cm_words *conditions,
                      cm_known_columns known, cm_error *err);
void cm_clauses_free(cm_clauses *clauses);

/* Sets `mark` in the marks of each padded cell that fails the clause. */
bool cm_clause_test(cm_clause *clause, const cm_text *cells, size_t count, uint64_t mark, uint64_t *marks,
                    cm_error *err);
