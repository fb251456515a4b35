#include "analyses/tallies/case_counts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "exchange/collect.h"
#include "exchange/reduce.h"

#define COLUMNS_IN_BUDGET 4 /* they take at most this part of it, since they cannot spill */

static void init_names(cm_name_counts *names, size_t count, cm_error *err)
{
    *names = (cm_name_counts){count, cm_allocate(count, sizeof *names->sums, err),
                              cm_allocate(count, sizeof *names->marks, err)};
}

bool cm_case_counts_init(cm_case_counts *counts, const cm_analysis_plan *plan, cm_error *err)
{
    const cm_schema *schema = plan->schema;
    *counts = (cm_case_counts){.columns = cm_allocate(schema->further_count, sizeof *counts->columns, err),
                               .budget = plan->budget};
    counts->column_count = counts->live_count = counts->columns ? schema->further_count : 0;
    init_names(&counts->activities, schema->activities.count, err);
    init_names(&counts->resources, schema->resources.count, err);
    return cm_ok(err);
}

void cm_case_counts_free(cm_case_counts *counts)
{
    for (size_t i = 0; i < counts->column_count; i++) {
        cm_value_counts_free(&counts->columns[i].values);
        cm_buffer_free(&counts->columns[i].open);
    }
    free(counts->columns);
    free(counts->activities.sums);
    free(counts->activities.marks);
    free(counts->resources.sums);
    free(counts->resources.marks);
    *counts = (cm_case_counts){0};
}

static cm_case_sums sums_of(const cm_measures *measures, const uint8_t *outcomes, size_t index)
{
    return (cm_case_sums){(uint64_t)measures->spans[index].duration, 1, outcomes[index]};
}

/* Whether a name is new to its case is a toss-up, so each event adds its case's figures through a mask. */
static void add_names(cm_name_counts *names, const uint32_t *ids, const cm_measures *measures,
                      const uint8_t *outcomes)
{
    cm_case_sums *restrict sums = names->sums;
    uint64_t *restrict marks = names->marks;
    const uint32_t *cases = measures->block->cases;
    const cm_case_span *spans = measures->spans;
    for (size_t i = 0, count = measures->block->count, first_number = measures->first_number; i < count;
         i++) {
        const uint64_t number = first_number + cases[i], is_new = marks[ids[i]] != number;
        marks[ids[i]] = number;
        cm_case_sums_add(&sums[ids[i]], (cm_case_sums){(uint64_t)spans[cases[i]].duration & -is_new, is_new,
                                                       outcomes[cases[i]] & is_new});
    }
}

/* Its duration is known only at its end, and until then the marks tell what it had. */
static void add_names_of_stretch(cm_name_counts *names, const uint32_t *ids, const cm_measures *measures,
                                 const uint8_t *outcomes)
{
    for (size_t i = 0; i < measures->block->count; i++)
        names->marks[ids[i]] = measures->first_number;
    for (size_t id = 0; measures->block->closes && id < names->count; id++)
        if (names->marks[id] == measures->first_number)
            cm_case_sums_add(&names->sums[id], sums_of(measures, outcomes, 0));
}

static bool is_live(const cm_column_counts *column)
{
    return column->values.coarseness != CM_GIVEN_UP;
}

/* Most cases have all their values in their first event, and the others are then not read. */
CM_INLINE void add_values(cm_case_counts *counts, const cm_block *block, size_t index, uint64_t number,
                          const cm_case_sums *sums, cm_error *err)
{
    size_t missing = counts->live_count;
    for (size_t i = block->firsts[index]; missing && i < block->firsts[index + 1]; i++) {
        const cm_text cells = cm_block_span(block, block->cells[i]);
        for (const char *at = cells.bytes; at < cells.bytes + cells.length;) {
            const cm_cell cell = cm_cell_take(&at);
            if (cell.column >= counts->column_count)
                break;
            cm_column_counts *column = &counts->columns[cell.column];
            if (column->mark == number || !is_live(column))
                continue;
            column->mark = number;
            missing--;
            if (sums) {
                cm_value_counts_add(&column->values, cell, block->schema->columns[cell.column].values, *sums,
                                    err);
            } else {
                const cm_text value = cm_schema_cell(block->schema, cell);
                cm_buffer_append(&column->open, value.bytes, CM_MIN(value.length, CM_LONGEST_VALUE + 1), err);
            }
        }
    }
}

static void add_stretch(cm_case_counts *counts, const cm_measures *measures, const uint8_t *outcomes,
                        cm_error *err)
{
    const cm_block *block = measures->block;
    add_names_of_stretch(&counts->activities, block->activities, measures, outcomes);
    add_names_of_stretch(&counts->resources, block->resources, measures, outcomes);
    add_values(counts, block, 0, measures->first_number, NULL, err);
    if (!block->closes)
        return;
    cm_case_sums_add(&counts->all, sums_of(measures, outcomes, 0));
    for (cm_column_counts *column = counts->columns; column < counts->columns + counts->column_count;
         column++) {
        if (column->open.length)
            cm_value_counts_add_text(&column->values, CM_CELL_PLAIN, cm_buffer_text(&column->open),
                                     sums_of(measures, outcomes, 0), err);
        cm_buffer_free(&column->open);
    }
}

static void add_whole_cases(cm_case_counts *counts, const cm_measures *measures, const uint8_t *outcomes,
                            cm_error *err)
{
    const cm_block *block = measures->block;
    add_names(&counts->activities, block->activities, measures, outcomes);
    add_names(&counts->resources, block->resources, measures, outcomes);
    for (size_t c = 0; c < block->case_count && cm_ok(err); c++) {
        const cm_case_sums sums = sums_of(measures, outcomes, c);
        cm_case_sums_add(&counts->all, sums);
        add_values(counts, block, c, measures->first_number + c, &sums, err);
    }
}

static bool take_stock(cm_case_counts *counts, cm_error *err)
{
    uint64_t bytes = 0;
    counts->live_count = 0;
    for (const cm_column_counts *column = counts->columns; column < counts->columns + counts->column_count;
         column++) {
        counts->live_count += is_live(column);
        bytes += cm_value_counts_size(&column->values);
    }
    return bytes <= CM_MAX(counts->budget / COLUMNS_IN_BUDGET, 8 * CM_MIB) ||
           cm_fail(err,
                   "--drivers: the values of %zu columns do not fit in memory; give --memory %" PRIu64
                   "M or more",
                   counts->column_count,
                   CM_MAX(2 * bytes, counts->column_count * CM_COLUMN_COUNTS_SIZE) * COLUMNS_IN_BUDGET /
                           CM_MIB +
                       1);
}

bool cm_case_counts_add(cm_case_counts *counts, const cm_measures *measures, const uint8_t *outcomes,
                        cm_error *err)
{
    (measures->block->opens && measures->block->closes ? add_whole_cases : add_stretch)(counts, measures,
                                                                                        outcomes, err);
    return cm_ok(err) && take_stock(counts, err);
}

/* No sum of 64 bits overflows, so two of them add up like one of 128. */
static void reduce_sums(const cm_team *team, cm_case_sums *sums, size_t count)
{
    cm_team_reduce_sums(team, 0, (cm_sum *)sums, count * sizeof *sums / sizeof(cm_sum));
}

/* Leaves every column empty, and as coarse as it is on any rank. Its keys go to the sort, after its index. */
static bool pass_on(cm_case_counts *counts, cm_sort *sort, cm_error *err)
{
    const cm_team *team = sort->space.team;
    int64_t *coarseness = cm_allocate(counts->column_count, sizeof *coarseness, err);
    for (size_t i = 0; coarseness && i < counts->column_count; i++)
        coarseness[i] = counts->columns[i].values.coarseness;
    if (cm_team_agree(team, err))
        cm_team_most(team, coarseness, counts->column_count);
    for (uint32_t i = 0; i < counts->column_count && cm_ok(err); i++) {
        cm_value_counts *values = &counts->columns[i].values;
        char key[sizeof i + CM_LONGEST_VALUE];
        cm_store32(key, i);
        for (size_t id = 0; coarseness[i] != CM_GIVEN_UP && id < values->keys.count && cm_ok(err); id++) {
            const cm_text value = cm_dictionary_text(&values->keys, id);
            memcpy(key + sizeof i, value.bytes, value.length);
            cm_sort_add(sort,
                        (cm_pair){{key, sizeof i + value.length},
                                  {(const char *)&values->sums[id], sizeof(cm_case_sums)}},
                        err);
        }
        cm_value_counts_free(values);
        values->coarseness = coarseness[i];
    }
    free(coarseness);
    return cm_team_agree(team, err);
}

typedef struct {
    cm_case_sums sums;
    cm_spool merged;
} reduction;

static cm_case_sums sums_in(cm_text bytes)
{
    cm_case_sums sums;
    memcpy(&sums, bytes.bytes, sizeof sums);
    return sums;
}

static void fold(void *context, cm_text value)
{
    cm_case_sums_add(&((reduction *)context)->sums, sums_in(value));
}

static bool emit(void *context, cm_text key, cm_error *err)
{
    reduction *r = context;
    const cm_case_sums sums = r->sums;
    r->sums = (cm_case_sums){0};
    return cm_pair_spool(&r->merged, (cm_pair){key, {(const char *)&sums, sizeof sums}}, err);
}

static void take_in(cm_case_counts *counts, const cm_spool *merged, cm_error *err)
{
    cm_spool_reader reader = {.spool = merged};
    for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err);)
        cm_value_counts_add_text(&counts->columns[cm_load32(pair.key.bytes)].values, CM_CELL_PLAIN,
                                 cm_text_after(pair.key, sizeof(uint32_t)), sums_in(pair.value), err);
    cm_spool_reader_free(&reader);
    for (size_t i = 0; i < counts->column_count && cm_ok(err); i++)
        cm_value_counts_finish(&counts->columns[i].values, err);
}

bool cm_case_counts_finish(cm_case_counts *counts, cm_workspace space, cm_error *err)
{
    const cm_team *team = space.team;
    reduce_sums(team, &counts->all, 1);
    reduce_sums(team, counts->activities.sums, counts->activities.count);
    reduce_sums(team, counts->resources.sums, counts->resources.count);
    cm_sort sort = cm_sort_new(cm_workspace_part(space, 2));
    reduction r = {.merged = cm_spool_new(space.scratch, space.memory / 8)};
    if (pass_on(counts, &sort, err) && cm_reduce_by_key(&sort, (cm_reducer){fold, emit, &r}, err) &&
        cm_collect(team, &r.merged, err) && team->rank == 0)
        take_in(counts, &r.merged, err);
    cm_sort_free(&sort);
    cm_spool_free(&r.merged);
    return cm_team_agree(team, err);
}
