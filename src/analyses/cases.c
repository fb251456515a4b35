/* --case-table: a row for each case, in the order of their ids. */
#include "analyses/registry.h"
#include "analyses/tallies/variant_ranks.h"
#include "exchange/sort.h"

/* The table's records are pairs from an id to this. */
typedef struct {
    cm_case_span span;
    uint64_t variant;
} case_row;

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_pair pair;
    case_row own;
    if (!cm_pair_next(&cursor->reader, &pair, err))
        return false;
    memcpy(&own, pair.value.bytes, sizeof own);
    const cm_value row[] = {CM_VALUE(text, pair.key),       CM_VALUE(count, own.span.events),
                            CM_VALUE(time, own.span.start), CM_VALUE(time, own.span.end),
                            CM_SECONDS(own.span.duration),  CM_VALUE(count, own.variant)};
    memcpy(cursor->row, row, sizeof row);
    return true;
}

static const cm_field fields[] = {
    {"case", CM_FIELD_TEXT, false},          {"events", CM_FIELD_COUNT, false},
    {"start", CM_FIELD_TIME, false},         {"end", CM_FIELD_TIME, false},
    {"duration_s", CM_FIELD_SECONDS, false}, {"variant", CM_FIELD_COUNT, false}};
static const cm_table_form form = {"cases", CM_FIELDS(fields), .read = read_row};

typedef struct {
    cm_variant_ranks ranks; /* the note on a case is its span, and then its id */
    cm_buffer note;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->case_table;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    return cm_variant_ranks_init(&((tally *)state)->ranks, plan, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    bool added = cm_variant_ranks_add(&t->ranks, block, err);
    for (size_t c = 0; added && c < cm_block_closed(block); c++) {
        const cm_text id = cm_block_id(block, c);
        t->note.length = 0;
        added = cm_buffer_append(&t->note, &measures->spans[c], sizeof(cm_case_span), err) &&
                cm_buffer_append(&t->note, id.bytes, id.length, err) &&
                cm_variant_ranks_note(&t->ranks, block, c, cm_buffer_text(&t->note), err);
    }
    return added;
}

static void sort_cases(cm_variant_ranks *ranks, cm_sort *sort, cm_error *err)
{
    cm_variant_ranks_finish(ranks, CM_ALL_VARIANTS, err);
    cm_text note;
    for (case_row row; cm_ok(err) && cm_variant_ranks_next(ranks, &row.variant, &note, err);) {
        memcpy(&row.span, note.bytes, sizeof row.span);
        cm_sort_add(sort, (cm_pair){cm_text_after(note, sizeof row.span), {(const char *)&row, sizeof row}},
                    err);
    }
    cm_variant_ranks_free(ranks);
    cm_sort_finish(sort, err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    cm_sort sort = cm_sort_new(cm_workspace_part(answer->space, 2));
    sort_cases(&((tally *)state)->ranks, &sort, err);
    cm_table *table = cm_answer_add_table(answer, &form, err);
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&sort, &pair, err); table->own_rows++)
        cm_pair_spool(&table->rows, pair, err);
    cm_sort_free(&sort);
    return cm_table_finish(table, plan->space.team, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_variant_ranks_free(&t->ranks);
    cm_buffer_free(&t->note);
}

const cm_analysis cm_analysis_cases = {
    .tables = {"cases"},
    .is_asked = is_asked,
    .parts = CM_HAS_IDS,
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
