/* --by: cases, their durations and their outcomes, by the value that each has in a column. */
#include "analyses/groups.h"

#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "analyses/tallies/timings.h"
#include "analyses/traits/group.h"
#include "analyses/traits/outcome.h"
#include "base/json.h"

enum { EVENTS, OUTCOMES }; /* among a timing's counters */

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    cm_group group;
    if (!cm_group_next(&cursor->reader, &group, err))
        return false;
    const cm_options *options = cursor->table->options;
    const cm_group_totals *totals = &group.totals;
    const cm_value row[] = {CM_VALUE(text, group.value),
                            CM_VALUE(count, totals->cases),
                            CM_VALUE(count, totals->events),
                            CM_SECONDS(cm_mean(totals->durations.total, totals->cases)),
                            CM_SECONDS(totals->durations.median),
                            CM_SECONDS(totals->durations.p95),
                            CM_VALUE(text, cm_text_of(options->groupings[totals->grouping].column)),
                            options->outcome ? CM_VALUE(count, totals->outcomes) : CM_NO_VALUE};
    memcpy(cursor->row, row, sizeof row);
    return true;
}

static const cm_field fields[] = {
    {"value", CM_FIELD_TEXT, false},       {"cases", CM_FIELD_COUNT, false},
    {"events", CM_FIELD_COUNT, false},     {"mean_s", CM_FIELD_SECONDS, false},
    {"median_s", CM_FIELD_SECONDS, false}, {"p95_s", CM_FIELD_SECONDS, false},
    {"column", CM_FIELD_TEXT, false},      {"outcome_cases", CM_FIELD_COUNT, false}};
static const cm_table_form form = {"groups", CM_FIELDS(fields), .read = read_row};

typedef struct {
    cm_grouper grouper;
    uint32_t *indices; /* by the band, or else by the code of a value: the index of its timing, plus one */
    size_t index_count;
} grouping;

typedef struct {
    const cm_options *options;
    grouping *groupings;
    size_t count;
    cm_outcome outcome;
    cm_timings durations; /* by the grouping's index as one byte, and then the value or the band's index */
    cm_buffer key;
    cm_table *table;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->grouping_count > 0;
}

static bool project(const cm_options *options, cm_projection *projection, cm_error *err)
{
    for (size_t i = 0; i < options->grouping_count && cm_ok(err); i++)
        cm_projection_add(projection, options->groupings[i].column, "--by", err);
    return cm_ok(err);
}

static bool open_grouping(grouping *own, const cm_grouping_option *asked, const cm_schema *schema,
                          cm_error *err)
{
    if (!cm_grouper_init(&own->grouper, "--by", asked, schema, err))
        return false;
    own->index_count =
        own->grouper.bands ? asked->bands.names.count + 1 : schema->columns[own->grouper.column].value_count;
    own->indices = cm_allocate(own->index_count, sizeof *own->indices, err);
    return own->indices != NULL;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->options = plan->options;
    t->groupings = cm_allocate(t->options->grouping_count, sizeof *t->groupings, err);
    for (; t->count < t->options->grouping_count && cm_ok(err); t->count++)
        open_grouping(&t->groupings[t->count], &t->options->groupings[t->count], plan->schema, err);
    return cm_ok(err) && cm_outcome_init(&t->outcome, t->options, plan->schema, err) &&
           cm_timings_init(&t->durations, plan->space, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    for (size_t i = 0; i < t->count; i++) {
        cm_grouper_free(&t->groupings[i].grouper);
        free(t->groupings[i].indices);
    }
    free(t->groupings);
    free(t->outcome.has);
    cm_timings_free(&t->durations);
    cm_buffer_free(&t->key);
}

static uint32_t find_by_name(tally *t, const grouping *own, cm_text name, cm_error *err)
{
    const uint8_t prefix = (uint8_t)(own - t->groupings);
    t->key.length = 0;
    return cm_buffer_append(&t->key, &prefix, 1, err) &&
                   cm_buffer_append(&t->key, name.bytes, name.length, err)
               ? cm_timings_find(&t->durations, cm_buffer_text(&t->key), err)
               : CM_NO_ID;
}

/* The index of the timing of a case's group. */
static uint32_t find_group(tally *t, grouping *own, const cm_block *block, size_t index, cm_error *err)
{
    cm_text name = cm_grouper_value(&own->grouper, block, index);
    size_t place =
        block->opens ? cm_case_code(block, cm_block_codes(block, own->grouper.column), index) : SIZE_MAX;
    char band[sizeof(uint64_t)];
    if (own->grouper.bands) {
        place = cm_grouper_band(&own->grouper, name, err);
        cm_store_key64(band, place);
        name = (cm_text){band, sizeof band};
    }
    if (place >= own->index_count)
        return find_by_name(t, own, name, err);
    if (CM_UNLIKELY(!own->indices[place]))
        own->indices[place] = find_by_name(t, own, name, err) + 1;
    return own->indices[place] - 1;
}

static bool add_cases(tally *t, grouping *own, const cm_measures *measures, cm_error *err)
{
    const cm_block *block = measures->block;
    if (!cm_grouper_watch(&own->grouper, block, err))
        return false;
    for (size_t c = 0; c < cm_block_closed(block); c++) {
        const uint32_t index = find_group(t, own, block, c, err);
        if (index == CM_NO_ID ||
            !cm_timings_add(&t->durations, &t->durations.items[index], measures->spans[c].duration, err))
            return false;
        t->durations.items[index].counters[EVENTS] += measures->spans[c].events;
        t->durations.items[index].counters[OUTCOMES] += t->outcome.has[c];
    }
    return cm_ok(err);
}

static bool make_room(tally *t, cm_error *err)
{
    if (!cm_timings_are_full(&t->durations))
        return cm_timings_relieve(&t->durations, err);
    for (grouping *own = t->groupings; own < t->groupings + t->count; own++)
        memset(own->indices, 0, own->index_count * sizeof *own->indices);
    return cm_timings_forget(&t->durations, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    bool added = cm_outcome_watch(&t->outcome, measures->block, err);
    for (size_t i = 0; added && i < t->count; i++)
        added = add_cases(t, &t->groupings[i], measures, err) && make_room(t, err);
    return added;
}

static bool list_group(void *context, cm_text key, const cm_timing_totals *totals, cm_error *err)
{
    const tally *t = context;
    const cm_group_totals group = {totals->durations, totals->count, totals->counters[EVENTS],
                                   totals->counters[OUTCOMES], (uint8_t)key.bytes[0]};
    const cm_bands *bands = t->groupings[group.grouping].grouper.bands;
    const cm_text value = bands ? cm_band_text(bands, cm_load_key64(key.bytes + 1)) : cm_text_after(key, 1);
    t->table->own_rows++;
    return cm_pair_spool(&t->table->rows, (cm_pair){value, {(const char *)&group, sizeof group}}, err);
}

/* What stands out among the groups of one column. */
typedef struct {
    uint64_t groups, small_groups, outcomes;
    uint64_t surprises; /* cases whose outcome is not that of most of their group */
    cm_group_totals
        first; /* the slowest, or the one most prone to the outcome, of those that are not small */
    cm_shown name;
} survey;

static double score_of(const cm_group_totals *group, const cm_options *options, bool timed)
{
    if (options->outcome)
        return (double)group->outcomes / (double)group->cases;
    return timed ? (double)group->durations.total / (double)group->cases : (double)group->cases;
}

static void survey_group(survey *all, const cm_group *group, const cm_analysis_plan *plan)
{
    const cm_group_totals *own = &group->totals;
    const bool timed = plan->schema->timed;
    all->groups++;
    all->small_groups += own->cases < CM_FEW_CASES;
    all->outcomes += own->outcomes;
    all->surprises += CM_MIN(own->outcomes, own->cases - own->outcomes);
    if (own->cases >= CM_FEW_CASES &&
        (!all->first.cases ||
         score_of(own, plan->options, timed) > score_of(&all->first, plan->options, timed))) {
        all->first = *own;
        all->name = cm_show(group->value);
    }
}

static void tell_first(cm_headline *headline, const survey *all, const cm_analysis_plan *plan,
                       const cm_shown *column)
{
    const cm_options *options = plan->options;
    const cm_totals *totals = &headline->answer->totals;
    const cm_group_totals *first = &all->first;
    const uint64_t others = totals->cases - first->cases;
    if (all->groups == 1)
        cm_say(headline, "By %s, all cases are in one group.", column->text);
    else if (!first->cases)
        cm_say(headline, "By %s, the cases fall into %s groups.", column->text,
               cm_show_count(all->groups).text);
    else if (options->outcome)
        cm_say(headline, "By %s, %s is most common in %s: %s of its %s, against %s of the others.",
               column->text, cm_show(cm_text_of(options->outcome)).text, all->name.text,
               cm_show_share(first->outcomes, first->cases).text, cm_show_cases(first->cases).text,
               cm_show_share(all->outcomes - first->outcomes, others).text);
    else if (totals->timed)
        cm_say(headline, "By %s, %s is slowest: a mean of %s in %s, against %s in the others.", column->text,
               all->name.text, cm_show_span(options, cm_mean(first->durations.total, first->cases)).text,
               cm_show_cases(first->cases).text,
               cm_show_span(options, cm_mean(totals->case_duration.total - first->durations.total, others))
                   .text);
    else
        cm_say(headline, "By %s, %s is largest, with %s.", column->text, all->name.text,
               cm_show_cases(first->cases).text);
}

static json_t *tell(const survey *all, const cm_grouping_option *asked, const cm_analysis_plan *plan,
                    cm_answer *answer, cm_error *err)
{
    const cm_shown column = cm_show(cm_text_of(asked->column));
    cm_headline headline = {answer, "Groups:", .err = err};
    tell_first(&headline, all, plan, &column);
    if (all->small_groups && all->groups > 1)
        cm_say(
            &headline,
            "That leaves out %s of the %s groups, with fewer than %d cases each: their figures say little.",
            cm_show_count(all->small_groups).text, cm_show_count(all->groups).text, CM_FEW_CASES);
    if (cm_restates_outcome(all->surprises, all->groups, all->outcomes, answer->totals.cases))
        cm_say(&headline, "%s tells almost without fail which cases have %s, so it may merely restate that.",
               column.text, cm_show(cm_text_of(plan->options->outcome)).text);
    return headline.sentences;
}

static void tell_all(const tally *t, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    survey *surveys = cm_allocate(t->count, sizeof *surveys, err);
    cm_spool_reader reader = {.spool = &t->table->rows};
    for (cm_group group; surveys && cm_group_next(&reader, &group, err);)
        survey_group(&surveys[group.totals.grouping], &group, plan);
    cm_spool_reader_free(&reader);
    json_t *sections = json_array();
    for (size_t i = 0; i < t->count && cm_ok(err); i++)
        cm_json_append(&sections, json_pack("{so}", "says",
                                            tell(&surveys[i], &t->options->groupings[i], plan, answer, err)));
    cm_answer_add_section(answer, "groups", sections, err);
    free(surveys);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    for (size_t i = 0; i < t->count; i++)
        if (!cm_grouper_remark(&t->groupings[i].grouper, team, plan->observer, err))
            return false;
    t->table = cm_answer_add_table(answer, &form, err);
    if (!cm_timings_finish(&t->durations, (cm_timing_sink){list_group, t}, err) ||
        !cm_table_collect(t->table, team, err))
        return false;
    if (team->rank == 0 && answer->totals.cases)
        tell_all(t, plan, answer, err);
    return cm_team_agree(team, err);
}

const cm_analysis cm_analysis_groups = {
    .tables = {"groups"},
    .needs = {&cm_analysis_times},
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
