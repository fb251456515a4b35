/* --compare: the steps of two groups of cases, side by side. */
#include <math.h>
#include <stdlib.h>

#include "analyses/groups.h"
#include "analyses/headline.h"
#include "analyses/registry.h"
#include "analyses/tallies/matrix.h"
#include "analyses/traits/group.h"
#include "base/json.h"
#include "base/nearest.h"
#include "base/page_name.h"
#include "exchange/collect.h"
#include "options/questions.h"

#define AT_ONCE 1024
#define SHOWN_STEPS 2000

enum { FIRST, SECOND, SIDES, NEITHER = SIDES, UNKNOWN };

static const cm_field fields[] = {
    {"source", CM_FIELD_ACTIVITY, false},         {"target", CM_FIELD_ACTIVITY, false},
    {"first_count", CM_FIELD_COUNT, false},       {"second_count", CM_FIELD_COUNT, false},
    {"first_per_case", CM_FIELD_FRACTION, false}, {"second_per_case", CM_FIELD_FRACTION, false},
    {"first_mean_s", CM_FIELD_SECONDS, false},    {"second_mean_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"comparison", CM_FIELDS(fields)};

typedef struct {
    uint64_t cell;
    int64_t wait;
} held_step;

typedef struct {
    const cm_grouping_option *asked;
    cm_text names[SIDES];
    cm_grouper grouper;
    uint64_t boundary; /* the id after the last activity, which stands for Start and for End */
    cm_matrix steps;   /* by source, then target, then side */
    uint64_t cases[SIDES];
    cm_sum durations[SIDES];

    size_t count; /* steps that wait to be added together */
    uint64_t cells[AT_ONCE];
    int64_t waits[AT_ONCE];
    cm_spool held; /* the steps of a case in stretches, until it shows its value */
} tally;

static bool is_asked(const cm_options *options)
{
    return cm_compared_grouping(options) != NULL;
}

static uint64_t cell_count(const cm_schema *schema)
{
    return (uint64_t)(schema->activities.count + 1) * (schema->activities.count + 1) * SIDES;
}

static size_t reserve(const cm_analysis_plan *plan)
{
    return CM_MAX(2 * cm_matrix_size(cell_count(plan->schema), true), CM_MIB);
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    const cm_workspace half = cm_workspace_part(plan->space, 2);
    t->asked = cm_compared_grouping(plan->options);
    for (size_t side = 0; side < SIDES; side++)
        t->names[side] = cm_text_of(t->asked->compare.items[side]);
    t->boundary = plan->schema->activities.count;
    t->held = cm_spool_new(half.scratch, half.memory);
    return cm_grouper_init(&t->grouper, "--by", t->asked, plan->schema, err) &&
           cm_matrix_init(&t->steps, half, cell_count(plan->schema), true, plan->rows, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_grouper_free(&t->grouper);
    cm_matrix_free(&t->steps);
    cm_spool_free(&t->held);
}

static void flush(tally *t, cm_error *err)
{
    cm_matrix_add(&t->steps, t->cells, t->waits, t->count, err);
    t->count = 0;
}

CM_INLINE void add_step(tally *t, unsigned side, held_step step, cm_error *err)
{
    if (CM_UNLIKELY(side == UNKNOWN)) {
        cm_spool_append(&t->held, &step, sizeof step, err);
        return;
    }
    t->cells[t->count] = step.cell * SIDES + side;
    t->waits[t->count] = step.wait;
    if (++t->count == AT_ONCE)
        flush(t, err);
}

static void release_held(tally *t, unsigned side, cm_error *err)
{
    cm_spool_reader reader = {.spool = &t->held};
    for (held_step step; side != NEITHER && cm_spool_next(&reader, &step, sizeof step, err);)
        add_step(t, side, step, err);
    cm_spool_reader_free(&reader);
    cm_spool_clear(&t->held);
}

static unsigned side_of(tally *t, const cm_block *block, size_t index, cm_error *err)
{
    const cm_text value = cm_grouper_value(&t->grouper, block, index);
    if (!value.length && !block->closes)
        return UNKNOWN;
    const cm_text name = cm_grouper_name(&t->grouper, value, err);
    return cm_text_equal(name, t->names[FIRST])    ? FIRST
           : cm_text_equal(name, t->names[SECOND]) ? SECOND
                                                   : NEITHER;
}

static void add_case(tally *t, const cm_measures *measures, size_t index, unsigned side, cm_error *err)
{
    const cm_block *block = measures->block;
    const uint32_t *activities = block->activities;
    const uint64_t width = t->boundary + 1;
    const ptrdiff_t first = block->firsts[index], end = block->firsts[index + 1];
    if (block->opens)
        add_step(t, side, (held_step){t->boundary * width + activities[first], 0}, err);
    /* Each event but a case's first has a wait, so this many lack one up to here. */
    const ptrdiff_t openers = (ptrdiff_t)index + block->opens;
    for (ptrdiff_t i = first + block->opens; i < end; i++)
        add_step(t, side,
                 (held_step){activities[i - 1] * width + activities[i], measures->waits[i - openers]}, err);
    if (!block->closes)
        return;
    add_step(t, side, (held_step){activities[end - 1] * width + t->boundary, 0}, err);
    t->cases[side]++;
    t->durations[side] += (uint64_t)measures->spans[index].duration;
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    const cm_block *block = measures->block;
    cm_grouper_watch(&t->grouper, block, err);
    for (size_t c = 0; c < block->case_count && cm_ok(err); c++) {
        const unsigned side = side_of(t, block, c, err);
        if (!block->opens && side != UNKNOWN)
            release_held(t, side, err);
        if (side != NEITHER)
            add_case(t, measures, c, side, err);
    }
    return cm_ok(err);
}

static bool fail_for_absent(const tally *t, cm_text name, cm_answer *answer, const cm_options *options,
                            cm_error *err)
{
    cm_nearest nearest = {.typed = name};
    cm_shown hint = {""};
    cm_spool_reader reader = {.spool = &cm_answer_table(answer, "groups")->rows};
    for (cm_group group; cm_group_next(&reader, &group, err);) {
        if (&options->groupings[group.totals.grouping] != t->asked)
            continue;
        const cm_nearest before = nearest;
        cm_nearest_offer(&nearest, group.value);
        if (nearest.distance != before.distance || !nearest.name.bytes != !before.name.bytes ||
            (!nearest.name.bytes && strlen(hint.text) <= 2))
            hint = cm_show(group.value);
    }
    cm_spool_reader_free(&reader);
    return cm_fail(err, "--compare: no selected case has the value %s in column %s; %s %s%s",
                   cm_show(name).text, cm_show(cm_text_of(t->asked->column)).text,
                   nearest.name.bytes ? "did you mean" : "one that occurs is", hint.text,
                   nearest.name.bytes ? "?" : "");
}

typedef struct {
    cm_sum waits[SIDES];
    uint64_t counts[SIDES];
    double per_case[SIDES];
    uint32_t source, target; /* the ids that blocks bear */
} step;

typedef struct {
    uint64_t events[SIDES], starts[SIDES], ends[SIDES];
    bool is_shown;
} activity;

/* On rank 0. */
typedef struct {
    step *steps;
    size_t step_count, step_capacity;
    activity *activities;
} graph;

static void enter(graph *both, const tally *t, const cm_matrix_entry *entry, cm_error *err)
{
    const size_t side = entry->cell % SIDES;
    const uint32_t source = (uint32_t)(entry->cell / SIDES / (t->boundary + 1)),
                   target = (uint32_t)(entry->cell / SIDES % (t->boundary + 1));
    if (target == t->boundary) {
        both->activities[source].ends[side] = entry->count;
        return;
    }
    both->activities[target].events[side] += entry->count;
    if (source == t->boundary) {
        both->activities[target].starts[side] = entry->count;
        return;
    }
    if (!CM_RESERVE(both->steps, both->step_capacity, both->step_count + 1, err))
        return;
    if (!both->step_count || both->steps[both->step_count - 1].source != source ||
        both->steps[both->step_count - 1].target != target)
        both->steps[both->step_count++] = (step){.source = source, .target = target};
    step *own = &both->steps[both->step_count - 1];
    own->waits[side] = entry->sum;
    own->counts[side] = entry->count;
    own->per_case[side] = (double)entry->count / (double)t->cases[side];
}

static cm_value mean_wait(const step *own, size_t side)
{
    return own->counts[side] ? CM_SECONDS(cm_mean(own->waits[side], own->counts[side])) : CM_NO_VALUE;
}

static void add_rows(const graph *both, const uint32_t *ids, cm_table *table, cm_error *err)
{
    for (const step *own = both->steps; own < both->steps + both->step_count && cm_ok(err); own++) {
        const cm_value row[] = {CM_VALUE(id, ids[own->source]),
                                CM_VALUE(id, ids[own->target]),
                                CM_VALUE(count, own->counts[FIRST]),
                                CM_VALUE(count, own->counts[SECOND]),
                                CM_VALUE(fraction, own->per_case[FIRST]),
                                CM_VALUE(fraction, own->per_case[SECOND]),
                                mean_wait(own, FIRST),
                                mean_wait(own, SECOND)};
        cm_table_append(table, row, err);
    }
}

static double difference(const step *own)
{
    return fabs(own->per_case[FIRST] - own->per_case[SECOND]);
}

static cm_figure show_rate(double per_case)
{
    cm_figure figure;
    const double steps = per_case < 0.1 ? 10000 : 100;
    cm_format_fraction(round(per_case * steps) / steps, figure.text);
    return figure;
}

static void tell(cm_headline *headline, const tally *t, const graph *both, const cm_analysis_plan *plan)
{
    const cm_shown first = cm_show(t->names[FIRST]), second = cm_show(t->names[SECOND]);
    const cm_text *names = plan->schema->activities.names;
    const step *most = NULL;
    for (const step *own = both->steps; own < both->steps + both->step_count; own++)
        most = difference(own) > (most ? difference(most) : 0) ? own : most;
    if (most)
        cm_say(headline, "%s and %s differ most in the step from %s to %s: %s against %s times per case.",
               first.text, second.text, cm_show(names[most->source]).text, cm_show(names[most->target]).text,
               show_rate(most->per_case[FIRST]).text, show_rate(most->per_case[SECOND]).text);
    else
        cm_say(headline, "%s and %s take the same steps equally often.", first.text, second.text);
    if (plan->schema->timed)
        cm_say(headline, "%s takes a mean of %s in %s, and %s %s in %s.", first.text,
               cm_show_span(plan->options, cm_mean(t->durations[FIRST], t->cases[FIRST])).text,
               cm_show_cases(t->cases[FIRST]).text, second.text,
               cm_show_span(plan->options, cm_mean(t->durations[SECOND], t->cases[SECOND])).text,
               cm_show_cases(t->cases[SECOND]).text);
    for (size_t side = 0; side < SIDES; side++)
        if (t->cases[side] < CM_FEW_CASES)
            cm_say(headline, "%s has only %s, so any difference may be chance.", cm_show(t->names[side]).text,
                   cm_show_cases(t->cases[side]).text);
}

static int most_frequent_first(const void *left, const void *right)
{
    const step *a = left, *b = right;
    const int order =
        CM_COMPARE(b->per_case[FIRST] + b->per_case[SECOND], a->per_case[FIRST] + a->per_case[SECOND]);
    return order                    ? order
           : a->source != b->source ? CM_COMPARE(a->source, b->source)
                                    : CM_COMPARE(a->target, b->target);
}

static json_t *counts_json(const uint64_t counts[SIDES])
{
    return json_pack("[oo]", cm_json_count(counts[FIRST]), cm_json_count(counts[SECOND]));
}

static json_t *wait_json(const step *own, size_t side)
{
    return own->counts[side] ? cm_json_seconds(cm_mean(own->waits[side], own->counts[side])) : json_null();
}

static json_t *steps_json(graph *both)
{
    json_t *rows = json_array();
    if (both->step_count)
        qsort(both->steps, both->step_count, sizeof *both->steps, most_frequent_first);
    for (const step *own = both->steps; own < both->steps + CM_MIN(both->step_count, SHOWN_STEPS); own++) {
        both->activities[own->source].is_shown = both->activities[own->target].is_shown = true;
        cm_json_append(&rows, json_pack("{so so so s[oo]}", "source", cm_json_count(own->source), "target",
                                        cm_json_count(own->target), "counts", counts_json(own->counts),
                                        "waits", wait_json(own, FIRST), wait_json(own, SECOND)));
    }
    return rows;
}

/* In the form of the section of two snapshots, whose map draws it too. */
static json_t *section_of(const tally *t, graph *both, const cm_analysis_plan *plan, cm_answer *answer,
                          cm_error *err)
{
    cm_headline headline = {answer, "Comparison:", .err = err};
    tell(&headline, t, both, plan);
    json_t *steps = steps_json(both), *activities = json_array();
    size_t occurring = 0;
    for (size_t id = 0; id < t->boundary; id++) {
        const activity *own = &both->activities[id];
        if ((own->events[FIRST] || own->events[SECOND]) && (++occurring <= SHOWN_STEPS || own->is_shown))
            cm_json_append(&activities, json_pack("{so so so so so}", "id", cm_json_count(id), "name",
                                                  cm_page_name_value(plan->schema->activities.names[id]),
                                                  "counts", counts_json(own->events), "starts",
                                                  counts_json(own->starts), "ends", counts_json(own->ends)));
    }
    const cm_json_member members[] = {
        {"says", headline.sentences},
        {"column", cm_page_name_value(cm_text_of(t->asked->column))},
        {"names",
         json_pack("[oo]", cm_page_name_value(t->names[FIRST]), cm_page_name_value(t->names[SECOND]))},
        {"cases", counts_json(t->cases)},
        {"timed", json_boolean(plan->schema->timed)},
        {"activities", activities},
        {"activityCount", cm_json_count(occurring)},
        {"steps", steps},
        {"stepCount", cm_json_count(both->step_count)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static void conclude(const tally *t, const cm_spool *entries, const cm_analysis_plan *plan, cm_answer *answer,
                     cm_table *table, cm_error *err)
{
    for (size_t side = 0; side < SIDES && cm_ok(err); side++)
        if (!t->cases[side])
            fail_for_absent(t, t->names[side], answer, plan->options, err);
    graph both = {.activities = cm_allocate(t->boundary, sizeof *both.activities, err)};
    cm_spool_reader reader = {.spool = entries};
    for (cm_matrix_entry entry; cm_ok(err) && cm_spool_next(&reader, &entry, sizeof entry, err);)
        enter(&both, t, &entry, err);
    cm_spool_reader_free(&reader);
    add_rows(&both, answer->activity_ids, table, err);
    if (cm_ok(err))
        cm_answer_add_section(answer, "comparison", section_of(t, &both, plan, answer, err), err);
    free(both.steps);
    free(both.activities);
}

static bool spool_entry(void *entries, const cm_matrix_entry *entry, cm_error *err)
{
    return cm_spool_append(entries, entry, sizeof *entry, err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    flush(t, err);
    cm_team_reduce(team, t->cases, SIDES);
    cm_team_reduce_sums(team, 0, t->durations, SIDES);
    cm_spool entries = cm_spool_new(plan->space.scratch, answer->space.memory / 8);
    cm_table *table = cm_answer_add_table(answer, &form, err);
    if (cm_matrix_finish(&t->steps, (cm_matrix_sink){spool_entry, &entries}, err) &&
        cm_collect(team, &entries, err) && team->rank == 0 && answer->totals.cases)
        conclude(t, &entries, plan, answer, table, err);
    cm_spool_free(&entries);
    return cm_table_collect(table, team, err);
}

const cm_analysis cm_analysis_comparison = {
    .tables = {"comparison"},
    .needs = {&cm_analysis_activities, &cm_analysis_groups},
    .is_asked = is_asked,
    .measures = CM_MEASURE_WAITS | CM_MEASURE_SPANS,
    .reserve = reserve,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
