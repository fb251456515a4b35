/* --case-table: a row for each case, in the order of their ids. */
#include <stdlib.h>

#include "analyses/registry.h"
#include "analyses/tallies/variant_ranks.h"
#include "analyses/traits/group.h"
#include "analyses/traits/milestone.h"
#include "base/varint.h"
#include "exchange/sort.h"
#include "options/words.h"

static const cm_field first_fields[] = {
    {"case", CM_FIELD_TEXT, false},          {"events", CM_FIELD_COUNT, false},
    {"start", CM_FIELD_TIME, false},         {"end", CM_FIELD_TIME, false},
    {"duration_s", CM_FIELD_SECONDS, false}, {"variant", CM_FIELD_COUNT, false}};

/* The table's records are pairs from an id to the rank of its variant, its span, its further values as
 * counted texts, and the times of its milestones. */
static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_pair pair;
    cm_case_span span;
    if (!cm_pair_next(&cursor->reader, &pair, err))
        return false;
    memcpy(&span, pair.value.bytes + sizeof(uint64_t), sizeof span);
    const cm_value row[] = {CM_VALUE(text, pair.key),   CM_VALUE(count, span.events),
                            CM_VALUE(time, span.start), CM_VALUE(time, span.end),
                            CM_SECONDS(span.duration),  CM_VALUE(count, cm_load64(pair.value.bytes))};
    memcpy(cursor->row, row, sizeof row);
    const cm_table_form *form = &cursor->table->form;
    const char *at = pair.value.bytes + sizeof(uint64_t) + sizeof span;
    for (size_t i = CM_COUNT_OF(row); i < cursor->table->read_fields; i++) {
        if (form->fields[i].type == CM_FIELD_TEXT) {
            cursor->row[i] = CM_VALUE(text, cm_counted_take(&at));
            continue;
        }
        const int64_t time = (int64_t)cm_load64(at);
        cursor->row[i] = time < 0 ? CM_NO_VALUE : CM_SECONDS(time);
        at += sizeof time;
    }
    return true;
}

typedef struct {
    cm_grouper *groupers; /* of --keep, then of --by */
    cm_milestone *milestones;
    size_t grouper_count, milestone_count;
    bool is_checked; /* and so gains columns later */
    cm_field *fields;
    cm_words names; /* of the fields */

    cm_variant_ranks ranks; /* the note on a case is its counted id, and its record from the span on */
    cm_buffer note;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->case_table;
}

static bool project(const cm_options *options, cm_projection *projection, cm_error *err)
{
    for (size_t i = 0; i < options->keep.count && cm_ok(err); i++)
        cm_projection_add(projection, options->keep.items[i], "--keep", err);
    for (size_t i = 0; i < options->grouping_count && cm_ok(err); i++)
        cm_projection_add(projection, options->groupings[i].column, "--by", err);
    return cm_ok(err);
}

static bool is_taken(const tally *t, const char *name)
{
    const cm_words *names = &t->names;
    if (t->is_checked && (cm_text_same_name(cm_text_of(name), cm_text_of("cost")) ||
                          cm_text_same_name(cm_text_of(name), cm_text_of("fitness"))))
        return true;
    for (size_t i = 0; i < names->count; i++)
        if (cm_text_same_name(cm_text_of(names->items[i]), cm_text_of(name)))
            return true;
    return false;
}

/* A name that is taken gets the prefix, as often as it needs. */
static void add_field(tally *t, const char *name, const char *prefix, cm_field_type type, cm_error *err)
{
    char *own = cm_format(err, "%s", name);
    while (own && is_taken(t, own)) {
        char *longer = cm_format(err, "%s%s", prefix, own);
        free(own);
        own = longer;
    }
    if (own && cm_words_add(&t->names, own, err))
        t->fields[t->names.count - 1] = (cm_field){t->names.items[t->names.count - 1], type, false};
    free(own);
}

/* The same values are listed once. */
static void add_grouper(tally *t, const char *option, const cm_grouping_option *asked,
                        const cm_schema *schema, cm_error *err)
{
    for (size_t i = 0; i < t->grouper_count && !asked->bands.written; i++)
        if (!t->groupers[i].bands &&
            cm_text_same_name(cm_text_of(t->groupers[i].name), cm_text_of(asked->column)))
            return;
    if (cm_grouper_init(&t->groupers[t->grouper_count++], option, asked, schema, err))
        add_field(t, asked->column, asked->bands.written ? "band:" : "original:", CM_FIELD_TEXT, err);
}

static void add_milestone(tally *t, const cm_analysis_plan *plan, cm_error *err)
{
    const size_t index = t->milestone_count++;
    char *name = cm_format(err, "milestone_%zu_s", index + 1);
    if (name && cm_milestone_init(&t->milestones[index], &plan->options->milestones[index], plan->schema,
                                  plan->calendar, err))
        add_field(t, name, "casemill:", CM_FIELD_SECONDS, err);
    free(name);
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    const cm_options *options = plan->options;
    const size_t columns = options->keep.count + options->grouping_count;
    t->is_checked = options->command == CM_CHECK;
    t->groupers = cm_allocate(columns, sizeof *t->groupers, err);
    t->milestones = cm_allocate(options->milestone_count, sizeof *t->milestones, err);
    t->fields =
        cm_allocate(CM_COUNT_OF(first_fields) + columns + options->milestone_count, sizeof *t->fields, err);
    for (size_t i = 0; i < CM_COUNT_OF(first_fields) && cm_ok(err); i++)
        add_field(t, first_fields[i].name, "", first_fields[i].type, err);
    for (size_t i = 0; i < options->keep.count && cm_ok(err); i++)
        add_grouper(t, "--keep", &(cm_grouping_option){.column = options->keep.items[i]}, plan->schema, err);
    for (size_t i = 0; i < options->grouping_count && cm_ok(err); i++)
        add_grouper(t, "--by", &options->groupings[i], plan->schema, err);
    while (t->milestone_count < options->milestone_count && cm_ok(err))
        add_milestone(t, plan, err);
    return cm_ok(err) && cm_variant_ranks_init(&t->ranks, plan, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    for (size_t i = 0; i < t->grouper_count; i++)
        cm_grouper_free(&t->groupers[i]);
    free(t->groupers);
    free(t->milestones);
    free(t->fields);
    cm_words_free(&t->names);
    cm_variant_ranks_free(&t->ranks);
    cm_buffer_free(&t->note);
}

static bool note_case(tally *t, const cm_measures *measures, size_t index, cm_error *err)
{
    const cm_block *block = measures->block;
    t->note.length = 0;
    cm_counted_append(&t->note, cm_block_id(block, index), err);
    cm_buffer_append(&t->note, &measures->spans[index], sizeof(cm_case_span), err);
    for (cm_grouper *grouper = t->groupers; grouper < t->groupers + t->grouper_count; grouper++)
        cm_counted_append(&t->note, cm_grouper_name(grouper, cm_grouper_value(grouper, block, index), err),
                          err);
    for (size_t i = 0; i < t->milestone_count; i++)
        cm_buffer_append(&t->note, &t->milestones[i].time, sizeof(int64_t), err);
    return cm_ok(err) && cm_variant_ranks_note(&t->ranks, block, index, cm_buffer_text(&t->note), err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    bool added = cm_variant_ranks_add(&t->ranks, block, err);
    for (size_t i = 0; added && i < t->grouper_count; i++)
        added = cm_grouper_watch(&t->groupers[i], block, err);
    for (size_t c = 0; added && c < block->case_count; c++) {
        for (size_t i = 0; i < t->milestone_count; i++)
            cm_milestone_watch(&t->milestones[i], block, c);
        added = !block->closes || note_case(t, measures, c, err);
    }
    return added;
}

static void sort_cases(tally *t, cm_sort *sort, cm_error *err)
{
    cm_variant_ranks_finish(&t->ranks, CM_ALL_VARIANTS, err);
    cm_buffer *record = &t->note;
    cm_text note;
    for (uint64_t variant; cm_ok(err) && cm_variant_ranks_next(&t->ranks, &variant, &note, err);) {
        const char *rest = note.bytes;
        const cm_text id = cm_counted_take(&rest);
        record->length = 0;
        if (cm_buffer_append(record, &variant, sizeof variant, err) &&
            cm_buffer_append(record, rest, (size_t)(note.bytes + note.length - rest), err))
            cm_sort_add(sort, (cm_pair){id, cm_buffer_text(record)}, err);
    }
    cm_variant_ranks_free(&t->ranks);
    cm_sort_finish(sort, err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    cm_sort sort = cm_sort_new(cm_workspace_part(answer->space, 2));
    sort_cases(t, &sort, err);
    cm_table *table = cm_answer_add_table(
        answer, &(cm_table_form){"cases", t->fields, t->names.count, .read = read_row}, err);
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&sort, &pair, err); table->own_rows++)
        cm_pair_spool(&table->rows, pair, err);
    cm_sort_free(&sort);
    return cm_table_finish(table, plan->space.team, err);
}

const cm_analysis cm_analysis_cases = {
    .tables = {"cases"},
    .is_asked = is_asked,
    .project = project,
    .parts = CM_HAS_IDS,
    .measures = CM_MEASURE_SPANS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
