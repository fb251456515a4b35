/* --by: cases and their durations, by the value that each has in a column. */
#include "analyses/groups.h"

#include "analyses/registry.h"
#include "analyses/tallies/timings.h"
#include "base/number.h"

enum { EVENTS }; /* among a timing's counters */

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_pair pair;
    if (!cm_pair_next(&cursor->reader, &pair, err))
        return false;
    const cm_group_totals group = cm_group_totals_of(pair);
    const cm_value row[] = {
        CM_VALUE(text, pair.key),           CM_VALUE(count, group.cases),
        CM_VALUE(count, group.events),      CM_SECONDS(cm_mean(group.durations.total, group.cases)),
        CM_SECONDS(group.durations.median), CM_SECONDS(group.durations.p95)};
    memcpy(cursor->row, row, sizeof row);
    return true;
}

static const cm_field fields[] = {{"value", CM_FIELD_TEXT, false},       {"cases", CM_FIELD_COUNT, false},
                                  {"events", CM_FIELD_COUNT, false},     {"mean_s", CM_FIELD_SECONDS, false},
                                  {"median_s", CM_FIELD_SECONDS, false}, {"p95_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"groups", CM_FIELDS(fields), .read = read_row};

typedef struct {
    uint32_t column;
    cm_case_values values;
    cm_timings durations;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->grouping_count > 0;
}

static bool project(const cm_options *options, cm_projection *projection, cm_error *err)
{
    return cm_projection_add(projection, options->groupings[0].column, "--by", err);
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->column = cm_schema_require(plan->schema, plan->options->groupings[0].column, "--by", err);
    return t->column != CM_NO_ID && cm_timings_init(&t->durations, plan->space, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    if (!cm_case_values_watch(&t->values, block, t->column, err))
        return false;
    for (size_t c = 0; c < cm_block_closed(block); c++) {
        const uint32_t index =
            cm_timings_find(&t->durations, cm_case_value(&t->values, block, t->column, c), err);
        if (index == CM_NO_ID ||
            !cm_timings_add(&t->durations, &t->durations.items[index], measures->spans[c].duration, err))
            return false;
        t->durations.items[index].counters[EVENTS] += measures->spans[c].events;
    }
    return (cm_timings_are_full(&t->durations) ? cm_timings_forget : cm_timings_relieve)(&t->durations, err);
}

static bool list_group(void *context, cm_text value, const cm_timing_totals *totals, cm_error *err)
{
    cm_table *table = context;
    const cm_group_totals group = {totals->durations, totals->count, totals->counters[EVENTS]};
    table->own_rows++;
    return cm_pair_spool(&table->rows, (cm_pair){value, {(const char *)&group, sizeof group}}, err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    cm_table *table = cm_answer_add_table(answer, &form, err);
    return cm_timings_finish(&((tally *)state)->durations, (cm_timing_sink){list_group, table}, err) &&
           cm_table_collect(table, plan->space.team, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_buffer_free(&t->values.open);
    cm_timings_free(&t->durations);
}

const cm_analysis cm_analysis_groups = {
    .tables = {"groups"},
    .is_asked = is_asked,
    .project = project,
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
