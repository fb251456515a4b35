/* Gives events their verdicts on --where and --case-where: as their rows are read, or from a block's codes.
 *
 * A row that fails --where is left out as it is read if no other row depends on it. Otherwise its verdict
 * travels with it, and is acted on after duplicates and pairs are settled. */
#pragma once

#include "exchange/team.h"
#include "formats/folder/pruning.h"
#include "load/intake/intake.h"
#include "log/block.h"
#include "select/conditions.h"

/* Zeroed passes all. */
typedef struct {
    cm_clauses where, case_where;
    struct cm_tested_column *columns; /* by clause, those of --where first */
    bool is_pushed_down;
    bool drops;         /* rows that fail --where never become events */
    cm_renamer renamer; /* conditions on the activity mean its new name */
} cm_predicates;

/* The bits of a verdict. Each clause of --where has two, and those of --case-where share the lowest two. */
#define CM_FAILS_CASE_WHERE UINT64_C(3)
#define CM_FAILS_WHERE (~CM_FAILS_CASE_WHERE)

/* The first clause of --where that a verdict tells of, counted from 1. The bit that stands in for none makes
 * it 0. */
static inline size_t cm_failed_clause(uint64_t verdict)
{
    const uint64_t failed = verdict & CM_FAILS_WHERE;
    return (size_t)__builtin_ctzll(failed | !failed) / 2;
}

/* Release them with cm_predicates_free, also after a failure. */
bool cm_predicates_init(cm_predicates *predicates, const cm_options *options, cm_known_columns known,
                        cm_error *err);
/* For --case-value, whose clauses stand in the place of those of --where. */
bool cm_predicates_init_values(cm_predicates *predicates, const cm_words *conditions, cm_known_columns known,
                               cm_error *err);
void cm_predicates_free(cm_predicates *predicates);

/* Adds the columns that they test. */
bool cm_predicates_project(const cm_predicates *predicates, cm_projection *projection, cm_error *err);

/* For the keys of partitions. */
cm_partition_filter cm_predicates_partition_filter(cm_predicates *predicates);

/* For rows. Zeroed if there are no conditions. */
cm_row_predicate cm_predicates_push_down(cm_predicates *predicates, cm_renamer renamer, bool may_drop);

/* For blocks instead. Binding tests each value of a column once, and fails if blocks lack that column. */
bool cm_predicates_bind(cm_predicates *predicates, const cm_schema *schema, cm_error *err);
bool cm_predicates_test(cm_predicates *predicates, const cm_block *block, uint64_t *verdicts, cm_error *err);

/* Tests each case's value, and adds to its verdict: the lower bit of a clause if it fails, and the upper once
 * a cell was not empty, after which later stretches change nothing. */
bool cm_predicates_test_values(cm_predicates *predicates, const cm_block *block, uint64_t *verdicts,
                               cm_error *err);
#define CM_FAILS_VALUES UINT64_C(0x5555555555555555)

static inline size_t cm_predicates_count(const cm_predicates *predicates)
{
    return predicates->where.count + predicates->case_where.count;
}

/* Collective, after all events were tested: tells of values that occur nowhere, and of cells that are no
 * numbers. */
bool cm_predicates_remark(cm_predicates *predicates, const cm_team *team, const cm_observer *observer,
                          cm_error *err);
