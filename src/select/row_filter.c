#include "select/row_filter.h"

#include <stdlib.h>

#include "base/decimal.h"
#include "base/notify.h"
#include "exchange/collect.h"
#include "options/words.h"
#include "select/wording.h"

#define MOST_NOTICES 8 /* for one clause */

typedef struct cm_tested_column {
    uint32_t index;
    uint64_t mark;
    bool renamed;
} tested_column;

_Static_assert(2 * (1 + CM_MOST_CLAUSES) <= 64, "each clause has two marks: see CM_RESOURCE_MARKS");

static size_t clause_count(const cm_row_filter *filter)
{
    return filter->where.count + filter->case_where.count;
}

static cm_clause *clause_at(const cm_row_filter *filter, size_t i)
{
    return i < filter->where.count ? &filter->where.items[i]
                                   : &filter->case_where.items[i - filter->where.count];
}

bool cm_row_filter_init(cm_row_filter *filter, const cm_options *options, cm_words *columns, cm_error *err)
{
    if (!cm_clauses_parse(&filter->where, "--where", &options->where, err) ||
        !cm_clauses_parse(&filter->case_where, "--case-where", &options->case_where, err))
        return false;
    if (filter->where.count > CM_MOST_CLAUSES)
        return cm_fail_usage(
            err,
            "--where can make %d comparisons at most; all = on one column count as one, and so do all !=",
            CM_MOST_CLAUSES);
    for (size_t i = 0; i < clause_count(filter); i++)
        cm_words_add(columns, clause_at(filter, i)->column, err);
    filter->columns = cm_allocate(clause_count(filter), sizeof *filter->columns, err);
    return cm_ok(err);
}

void cm_row_filter_free(cm_row_filter *filter)
{
    cm_clauses_free(&filter->where);
    cm_clauses_free(&filter->case_where);
    free(filter->columns);
    filter->columns = NULL;
}

static bool enter(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err)
{
    cm_row_filter *filter = context;
    for (size_t i = 0; i < clause_count(filter); i++) {
        const cm_clause *clause = clause_at(filter, i);
        tested_column *column = &filter->columns[i];
        if (!cm_column_find(layout->header, clause->column, clause->option, layout->source->input.path,
                            &column->index, err) ||
            !cm_rows_use(rows, column->index, err))
            return false;
        size_t place = i < filter->where.count ? 1 + i : 0;
        column->mark = UINT64_C(1) << (2 * place + cm_layout_is(layout, CM_ROLE_RESOURCE, column->index));
        column->renamed = filter->renamer.rename && cm_layout_is(layout, CM_ROLE_ACTIVITY, column->index);
    }
    return true;
}

static bool mark_rows(cm_row_filter *filter, const cm_rows *rows, cm_error *err)
{
    cm_text renamed[CM_BATCH_ROWS];
    memset(filter->marks, 0, sizeof filter->marks);
    for (size_t i = 0; i < clause_count(filter); i++) {
        const tested_column *column = &filter->columns[i];
        const cm_text *cells = rows->columns[column->index];
        for (size_t row = 0; column->renamed && row < rows->count; row++)
            renamed[row] = filter->renamer.rename(filter->renamer.context, cells[row]);
        if (!cm_clause_test(clause_at(filter, i), column->renamed ? renamed : cells, rows->count,
                            column->mark, filter->marks, err))
            return false;
    }
    return true;
}

static bool pick(void *context, const cm_rows *rows, cm_picks *picks, cm_row_counts *counts, cm_error *err)
{
    cm_row_filter *filter = context;
    if (!mark_rows(filter, rows, err))
        return false;
    const uint64_t fatal = filter->drops ? CM_FAILS_WHERE : 0;
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++) {
        picks->rows[kept] = (uint16_t)row;
        kept += !(filter->marks[row] & fatal);
    }
    picks->count = kept;
    counts->filtered += rows->count - kept;
    for (size_t i = 0; filter->drops && i < filter->where.count; i++) {
        const uint64_t mark = filter->columns[i].mark, so_far = (mark | (mark - 1)) & CM_FAILS_WHERE;
        size_t failed_first = 0;
        for (size_t row = 0; row < rows->count; row++)
            failed_first += (filter->marks[row] & so_far) == mark;
        counts->unwanted[i] += failed_first;
    }
    CM_PICK(filter->marks, picks);
    return true;
}

cm_sieve cm_row_filter_sieve(cm_row_filter *filter)
{
    return clause_count(filter) ? (cm_sieve){filter, enter, pick} : (cm_sieve){0};
}

static bool describe(void *context, const cm_rows *rows, size_t row, cm_detail *detail, cm_error *err)
{
    (void)rows, (void)err;
    detail->marks = ((const cm_row_filter *)context)->marks[row];
    return true;
}

cm_annotator cm_row_filter_annotator(cm_row_filter *filter)
{
    return (cm_annotator){filter, enter, describe};
}

/* Tells of the first cell that is no number, and of the first that could be another. */
static void tell_of_numbers(const cm_clause *clause, const cm_numbering *samples, const cm_observer *observer)
{
    cm_shown column = cm_show(cm_text_of(clause->column)),
             test = cm_show(cm_text_of(clause->written.items[0]));
    bool told[2] = {false, false};
    for (const cm_text *cell = samples->names; cell < samples->names + samples->count; cell++) {
        bool ambiguous = cm_decimal_is_ambiguous(*cell);
        if (!told[ambiguous] && ambiguous)
            cm_notify(observer,
                      "warning: %s %s takes the comma in %s for a decimal point; if it marks thousands, "
                      "export column %s without it",
                      clause->option, test.text, cm_show(*cell).text, column.text);
        else if (!told[ambiguous])
            cm_notify(observer, "%s %s is false where column %s holds no number, such as %s", clause->option,
                      test.text, column.text, cm_show(*cell).text);
        told[ambiguous] = true;
    }
}

static void tell_slips(const cm_clause *clause, const cm_numbering *samples, const cm_observer *observer)
{
    cm_shown column = cm_show(cm_text_of(clause->column));
    if (clause->comparison > CM_NONE_OF)
        tell_of_numbers(clause, samples, observer);
    for (size_t id = 0, told = 0; id < clause->values.count && told < MOST_NOTICES; id++) {
        cm_text value = cm_dictionary_text(&clause->values, id);
        if (clause->seen[id])
            continue;
        cm_notify(observer, "%s: column %s never holds %s%s", clause->option, column.text,
                  cm_show(value).text, cm_hint_at(value, samples).text);
        told++;
    }
}

static bool remark_on(cm_clause *clause, const cm_team *team, const cm_observer *observer, cm_error *err)
{
    cm_team_most(team, clause->seen, clause->values.count);
    bool all_seen = clause->values.count > 0;
    for (size_t id = 0; id < clause->values.count; id++)
        all_seen &= clause->seen[id] != 0;
    if (all_seen)
        return true;
    uint32_t *new_ids = NULL;
    cm_numbering samples = {0};
    if (cm_collect_names(team, &clause->samples, 0, &new_ids, err) && team->rank == 0 &&
        cm_numbering_init(&samples, &clause->samples, (cm_renamer){0}, err))
        tell_slips(clause, &samples, observer);
    cm_numbering_free(&samples);
    cm_dictionary_free(&clause->samples);
    free(new_ids);
    return cm_team_agree(team, err);
}

bool cm_row_filter_remark(cm_row_filter *filter, const cm_team *team, const cm_observer *observer,
                          cm_error *err)
{
    for (size_t i = 0; i < clause_count(filter); i++)
        if (!remark_on(clause_at(filter, i), team, observer, err))
            return false;
    return true;
}
