#include "select/predicates.h"

#include <stdlib.h>

#include "analyses/measure.h"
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
    uint64_t *by_code; /* for blocks: the mark, or 0 */
} tested_column;

_Static_assert(2 * (1 + CM_MOST_CLAUSES) <= 64, "each clause has two marks: see CM_RESOURCE_VERDICTS");

static cm_clause *clause_at(const cm_predicates *predicates, size_t i)
{
    return i < predicates->where.count ? &predicates->where.items[i]
                                       : &predicates->case_where.items[i - predicates->where.count];
}

static bool add_columns(cm_predicates *predicates, cm_error *err)
{
    if (predicates->where.count > CM_MOST_CLAUSES)
        return cm_fail_usage(
            err, "%s can make %d comparisons at most; all = on one column count as one, and so do all !=",
            predicates->where.items[0].option, CM_MOST_CLAUSES);
    predicates->columns = cm_allocate(cm_predicates_count(predicates), sizeof *predicates->columns, err);
    return cm_ok(err);
}

bool cm_predicates_init(cm_predicates *predicates, const cm_options *options, cm_known_columns known,
                        cm_error *err)
{
    return cm_clauses_parse(&predicates->where, "--where", &options->where, known, err) &&
           cm_clauses_parse(&predicates->case_where, "--case-where", &options->case_where, known, err) &&
           add_columns(predicates, err);
}

bool cm_predicates_init_values(cm_predicates *predicates, const cm_words *conditions, cm_known_columns known,
                               cm_error *err)
{
    return cm_clauses_parse(&predicates->where, "--case-value", conditions, known, err) &&
           add_columns(predicates, err);
}

void cm_predicates_free(cm_predicates *predicates)
{
    for (size_t i = 0; predicates->columns && i < cm_predicates_count(predicates); i++)
        free(predicates->columns[i].by_code);
    cm_clauses_free(&predicates->where);
    cm_clauses_free(&predicates->case_where);
    free(predicates->columns);
    predicates->columns = NULL;
}

bool cm_predicates_project(const cm_predicates *predicates, cm_projection *projection, cm_error *err)
{
    for (size_t i = 0; i < cm_predicates_count(predicates) && cm_ok(err); i++)
        cm_projection_add(projection, clause_at(predicates, i)->column, clause_at(predicates, i)->option,
                          err);
    return cm_ok(err);
}

static bool rules_out(void *context, cm_text column, cm_text value, cm_error *err)
{
    const cm_clauses *where = context;
    uint64_t failed = 0;
    for (size_t i = 0; i < where->count; i++)
        if (cm_text_same_name(cm_text_of(where->items[i].column), column))
            cm_clause_test(&where->items[i], &value, 1, 1, &failed, err);
    return failed;
}

cm_partition_filter cm_predicates_partition_filter(cm_predicates *predicates)
{
    return (cm_partition_filter){predicates->where.count ? rules_out : NULL, &predicates->where};
}

static uint64_t mark_of(const cm_predicates *predicates, size_t clause, bool tests_resource)
{
    return UINT64_C(1) << (2 * (clause < predicates->where.count ? 1 + clause : 0) + tests_resource);
}

static bool enter(void *context, const cm_layout *layout, cm_rows *rows, cm_error *err)
{
    cm_predicates *predicates = context;
    for (size_t i = 0; i < cm_predicates_count(predicates); i++) {
        const cm_clause *clause = clause_at(predicates, i);
        tested_column *column = &predicates->columns[i];
        if (!cm_column_find(layout->header, clause->column, clause->option, layout->source->input.path,
                            &column->index, err) ||
            !cm_rows_use(rows, column->index, err))
            return false;
        column->mark = mark_of(predicates, i, cm_layout_is(layout, CM_ROLE_RESOURCE, column->index));
        column->renamed = predicates->renamer.rename && cm_layout_is(layout, CM_ROLE_ACTIVITY, column->index);
    }
    return true;
}

static bool mark_rows(cm_predicates *predicates, const cm_rows *rows, uint64_t *verdicts, cm_error *err)
{
    cm_text renamed[CM_BATCH_ROWS];
    memset(verdicts, 0, rows->count * sizeof *verdicts);
    for (size_t i = 0; i < cm_predicates_count(predicates); i++) {
        const tested_column *column = &predicates->columns[i];
        const cm_text *cells = rows->columns[column->index];
        for (size_t row = 0; column->renamed && row < rows->count; row++)
            renamed[row] = predicates->renamer.rename(predicates->renamer.context, cells[row]);
        if (!cm_clause_test(clause_at(predicates, i), column->renamed ? renamed : cells, rows->count,
                            column->mark, verdicts, err))
            return false;
    }
    return true;
}

static bool pick(void *context, const cm_rows *rows, uint64_t *verdicts, cm_picks *picks,
                 cm_row_counts *counts, cm_error *err)
{
    cm_predicates *predicates = context;
    if (!mark_rows(predicates, rows, verdicts, err))
        return false;
    const uint64_t fatal = predicates->drops ? CM_FAILS_WHERE : 0;
    size_t kept = 0;
    for (size_t row = 0; row < rows->count; row++) {
        picks->rows[kept] = (uint16_t)row;
        kept += !(verdicts[row] & fatal);
    }
    picks->count = kept;
    counts->filtered += rows->count - kept;
    for (size_t i = 0; predicates->drops && i < predicates->where.count; i++) {
        /* A mark less one has all lower bits, which are those of the clauses before it. */
        const uint64_t mark = predicates->columns[i].mark, so_far = (mark | (mark - 1)) & CM_FAILS_WHERE;
        size_t failed_first = 0;
        for (size_t row = 0; row < rows->count; row++)
            failed_first += (verdicts[row] & so_far) == mark;
        counts->unwanted[i] += failed_first;
    }

    return true;
}

cm_row_predicate cm_predicates_push_down(cm_predicates *predicates, cm_renamer renamer, bool may_drop)
{
    predicates->is_pushed_down = true;
    predicates->drops = may_drop;
    predicates->renamer = renamer;
    const bool verdicts_travel = predicates->case_where.count || !may_drop;
    return cm_predicates_count(predicates) ? (cm_row_predicate){predicates, enter, pick, verdicts_travel}
                                           : (cm_row_predicate){0};
}

bool cm_predicates_bind(cm_predicates *predicates, const cm_schema *schema, cm_error *err)
{
    for (size_t i = 0; i < cm_predicates_count(predicates) && cm_ok(err); i++) {
        cm_clause *clause = clause_at(predicates, i);
        const uint32_t index = cm_schema_require(schema, clause->column, clause->option, err);
        if (index == CM_NO_ID)
            return false;
        const cm_column *values = &schema->columns[index];
        tested_column *column = &predicates->columns[i];
        *column = (tested_column){index, mark_of(predicates, i, false), false,
                                  cm_allocate(values->value_count, sizeof *column->by_code, err)};
        if (column->by_code)
            cm_clause_test(clause, values->values, values->value_count, column->mark, column->by_code, err);
    }
    return cm_ok(err);
}

bool cm_predicates_test(cm_predicates *predicates, const cm_block *block, uint64_t *restrict verdicts,
                        cm_error *err)
{
    memset(verdicts, 0, block->count * sizeof *verdicts);
    for (size_t c = 0; c < cm_predicates_count(predicates); c++) {
        const tested_column column = predicates->columns[c];
        const uint32_t *codes = cm_block_codes(block, column.index);
        for (size_t i = 0, count = block->count; i < count; i++) {
            if (CM_LIKELY(codes[i] < CM_PLAIN_CODE)) {
                verdicts[i] |= column.by_code[codes[i]];
                continue;
            }
            const cm_text cell = cm_block_value(block, column.index, codes[i]);
            cm_clause_test(clause_at(predicates, c), &cell, 1, column.mark, &verdicts[i], err);
        }
    }
    return cm_ok(err);
}

bool cm_predicates_test_values(cm_predicates *predicates, const cm_block *block, uint64_t *verdicts,
                               cm_error *err)
{
    for (size_t i = 0; i < predicates->where.count; i++) {
        const tested_column column = predicates->columns[i];
        const uint32_t *codes = cm_block_codes(block, column.index);
        const uint64_t settled = column.mark << 1;
        for (size_t c = verdicts[0] & settled ? 1 : 0; c < block->case_count; c++) {
            const uint32_t code = cm_case_code(block, codes, c);
            verdicts[c] = (verdicts[c] & ~column.mark) | (code == CM_CODE_EMPTY ? 0 : settled);
            if (CM_LIKELY(code < CM_PLAIN_CODE)) {
                verdicts[c] |= column.by_code[code];
                continue;
            }
            const cm_text cell = cm_block_value(block, column.index, code);
            cm_clause_test(&predicates->where.items[i], &cell, 1, column.mark, &verdicts[c], err);
        }
    }
    return cm_ok(err);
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
    for (size_t id = 0, told = 0; id < clause->values.count + clause->patterns.count && told < MOST_NOTICES;
         id++) {
        const bool is_pattern = id >= clause->values.count;
        const cm_text value = is_pattern ? cm_text_of(clause->patterns.items[id - clause->values.count])
                                         : cm_dictionary_text(&clause->values, id);
        if (clause->seen[id])
            continue;
        cm_notify(observer, "%s: column %s never %s %s%s", clause->option, column.text,
                  is_pattern ? "matches, as a whole, the pattern" : "holds", cm_show(value).text,
                  cm_hint_at(value, samples).text);
        told++;
    }
}

static bool remark_on(cm_clause *clause, const cm_team *team, const cm_observer *observer, cm_error *err)
{
    const size_t count = clause->values.count + clause->patterns.count;
    cm_team_most(team, clause->seen, count);
    bool all_seen = count > 0;
    for (size_t id = 0; id < count; id++)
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

bool cm_predicates_remark(cm_predicates *predicates, const cm_team *team, const cm_observer *observer,
                          cm_error *err)
{
    for (size_t i = 0; i < cm_predicates_count(predicates); i++)
        if (!remark_on(clause_at(predicates, i), team, observer, err))
            return false;
    return true;
}
