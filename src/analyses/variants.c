/* The variants, ranked by their cases. The totals may get more of them than the table lists, for a miner. */
#include "analyses/registry.h"
#include "analyses/tallies/variant_counts.h"
#include "base/number.h"

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_variant_totals variant;
    if (!cm_spool_next(&cursor->reader, &variant, sizeof variant, err))
        return false;
    const size_t size = variant.length * sizeof(uint32_t);
    const cm_text steps = {cm_spool_take(&cursor->reader, size, err), size};
    const cm_value row[] = {CM_VALUE(count, cursor->index), CM_VALUE(count, variant.cases),
                            CM_VALUE(count, variant.length),
                            CM_SECONDS(cm_mean(variant.duration, variant.cases)), CM_VALUE(text, steps)};
    memcpy(cursor->row, row, sizeof row);
    return steps.bytes != NULL;
}

static const cm_field fields[] = {{"rank", CM_FIELD_COUNT, false},
                                  {"cases", CM_FIELD_COUNT, false},
                                  {"length", CM_FIELD_COUNT, false},
                                  {"mean_s", CM_FIELD_SECONDS, false},
                                  {"activities", CM_FIELD_VARIANT, false}};
static const cm_table_form form = {"variants", CM_FIELDS(fields), .read = read_row};

typedef struct {
    cm_variant_tally counts;
    cm_variant_keys keys;
    size_t budget;
    cm_table *table;
    const uint32_t *ids;
} tally;

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->counts = cm_variant_tally_new(plan->space, plan->schema->activities.count, !plan->options->no_combine);
    t->budget = plan->budget;
    return cm_ok(err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    return cm_variant_keys_make(&t->keys, measures->block, t->budget, err) &&
           cm_variant_tally_add(&t->counts, measures->block, &t->keys, measures->spans, err);
}

static bool list_variant(void *context, uint64_t rank, cm_pair variant, cm_error *err)
{
    (void)rank;
    const tally *t = context;
    const cm_variant_sums sums = cm_variant_sums_of(variant);
    const cm_variant_totals totals = {sums.duration, sums.cases, variant.key.length / t->counts.width};
    bool listed = cm_spool_append(&t->table->rows, &totals, sizeof totals, err);
    for (size_t i = 0; listed && i < totals.length; i++)
        listed = cm_spool_append(&t->table->rows, &t->ids[cm_variant_step(variant.key, i, t->counts.width)],
                                 sizeof *t->ids, err);
    return listed;
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    cm_buffer_free(&t->keys.bytes);
    t->table = cm_answer_add_table(answer, &form, err);
    t->ids = answer->activity_ids;
    if (!cm_variant_tally_merge(&t->counts, err) ||
        !cm_variant_tally_rank(&t->counts, plan->variants, (cm_ranked_sink){list_variant, t}, err))
        return false;
    answer->totals.variant_count = t->counts.count;
    answer->totals.variants = &t->table->rows;
    if (plan->space.team->rank == 0)
        t->table->own_rows = CM_MIN(t->counts.count, CM_MIN(plan->variants, plan->options->variants));
    return cm_table_collect(t->table, plan->space.team, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_variant_tally_free(&t->counts);
    cm_buffer_free(&t->keys.bytes);
}

const cm_analysis cm_analysis_variants = {
    .tables = {"variants"},
    .needs = {&cm_analysis_activities},
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
