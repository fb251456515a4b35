/* --between: how long cases take from one activity to another, and how many miss the deadline. */
#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "analyses/traits/milestone.h"
#include "base/json.h"

static const cm_field fields[] = {{"source", CM_FIELD_TEXT, false},      {"target", CM_FIELD_TEXT, false},
                                  {"cases", CM_FIELD_COUNT, false},      {"reached", CM_FIELD_COUNT, false},
                                  {"late", CM_FIELD_COUNT, false},       {"mean_s", CM_FIELD_SECONDS, false},
                                  {"median_s", CM_FIELD_SECONDS, false}, {"p95_s", CM_FIELD_SECONDS, false},
                                  {"min_s", CM_FIELD_SECONDS, false},    {"max_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"milestones", CM_FIELDS(fields)};

/* An overdue case never reached B, and its deadline had passed when the log ended. */
enum { BEGUN, REACHED, LATE, OVERDUE, COUNTS };

typedef struct {
    cm_milestone milestone;
    uint64_t counts[COUNTS];
    cm_durations times;
    cm_sketch sketch;
    cm_spool waiting; /* with a deadline: when each case began that has not reached B */
} leg;

typedef struct {
    leg *legs;
    size_t count;
} tally;

static bool is_asked(const cm_options *options)
{
    return options->milestone_count > 0;
}

static size_t reserve(const cm_analysis_plan *plan)
{
    return plan->options->milestone_count * CM_MIB;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    const size_t count = plan->options->milestone_count;
    t->legs = cm_allocate(count, sizeof *t->legs, err);
    for (; t->count < count && cm_ok(err); t->count++) {
        leg *own = &t->legs[t->count];
        own->times.min = INT64_MAX;
        own->waiting = cm_spool_new(plan->space.scratch, plan->space.memory / count);
        cm_milestone_init(&own->milestone, &plan->options->milestones[t->count], plan->schema, plan->calendar,
                          err);
    }
    return cm_ok(err);
}

static void close_tally(void *state)
{
    tally *t = state;
    for (size_t i = 0; i < t->count; i++)
        cm_spool_free(&t->legs[i].waiting);
    free(t->legs);
}

static bool has_deadline(const leg *own)
{
    return own->milestone.deadline != INT64_MAX;
}

static bool add_cases(leg *own, const cm_block *block, cm_error *err)
{
    for (size_t c = 0; c < block->case_count; c++) {
        const int64_t time = cm_milestone_watch(&own->milestone, block, c);
        if (time == CM_NOT_BEGUN || !block->closes)
            continue;
        own->counts[BEGUN]++;
        if (time == CM_NOT_REACHED) {
            if (has_deadline(own) &&
                !cm_spool_append(&own->waiting, &own->milestone.begun, sizeof(cm_time), err))
                return false;
            continue;
        }
        own->counts[REACHED]++;
        own->counts[LATE] += time > own->milestone.deadline;
        own->times.total += (uint64_t)time;
        own->times.min = CM_MIN(own->times.min, time);
        own->times.max = CM_MAX(own->times.max, time);
        own->sketch.counts[cm_sketch_bin(time)]++;
    }
    return true;
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    for (size_t i = 0; i < t->count && cm_ok(err); i++)
        add_cases(&t->legs[i], measures->block, err);
    return cm_ok(err);
}

static void reduce(leg *own, const cm_team *team, cm_time end_of_log, cm_error *err)
{
    cm_spool_reader reader = {.spool = &own->waiting};
    for (cm_time begun; cm_spool_next(&reader, &begun, sizeof begun, err);)
        own->counts[OVERDUE] +=
            cm_duration(own->milestone.calendar, begun, end_of_log) > own->milestone.deadline;
    cm_spool_reader_free(&reader);

    int64_t most[] = {-own->times.min, own->times.max};
    cm_team_most(team, most, CM_COUNT_OF(most));
    cm_team_reduce(team, own->counts, COUNTS);
    cm_team_reduce(team, own->sketch.counts, CM_SKETCH_BINS);
    cm_team_reduce_sums(team, 0, &own->times.total, 1);
    cm_sketch_sum_up(&own->sketch);
    if (team->rank == 0 && own->counts[REACHED])
        own->times = cm_durations_of(&own->sketch, own->counts[REACHED], own->times.total, -most[0], most[1]);
}

static void add_row(cm_table *table, const leg *own, char *const *activities, cm_error *err)
{
    const uint64_t *counts = own->counts;
    const cm_durations *times = &own->times;
    cm_value row[] = {CM_VALUE(text, cm_text_of(activities[0])),
                      CM_VALUE(text, cm_text_of(activities[1])),
                      CM_VALUE(count, counts[BEGUN]),
                      CM_VALUE(count, counts[REACHED]),
                      has_deadline(own) ? CM_VALUE(count, counts[LATE]) : CM_NO_VALUE,
                      CM_SECONDS(cm_mean(times->total, counts[REACHED])),
                      CM_SECONDS(times->median),
                      CM_SECONDS(times->p95),
                      CM_SECONDS(times->min),
                      CM_SECONDS(times->max)};
    for (size_t i = 0; i < CM_COUNT_OF(row); i++)
        row[i].is_empty |= fields[i].type == CM_FIELD_SECONDS && !counts[REACHED];
    cm_table_append(table, row, err);
}

static void tell(cm_headline *headline, const leg *own, const cm_analysis_plan *plan)
{
    const uint64_t *counts = own->counts, lost = counts[BEGUN] - counts[REACHED];
    const cm_text *names = plan->schema->activities.names;
    const cm_shown source = cm_show(names[own->milestone.source]),
                   target = cm_show(names[own->milestone.target]);
    const cm_figure median = cm_show_span(plan->options, (cm_sum)own->times.median),
                    deadline = cm_show_span(plan->options, (cm_sum)own->milestone.deadline);
    if (!counts[REACHED])
        cm_say(headline, "No case has %s after %s.", target.text, source.text);
    else if (!plan->schema->timed)
        cm_say(headline, "%s went from %s to %s.", cm_show_cases(counts[REACHED]).text, source.text,
               target.text);
    else if (!has_deadline(own))
        cm_say(headline, "From %s to %s takes a median of %s, in %s.", source.text, target.text, median.text,
               cm_show_cases(counts[REACHED]).text);
    else
        cm_say(headline, "From %s to %s takes a median of %s; %s of %s (%s) took longer than %s.",
               source.text, target.text, median.text, cm_show_count(counts[LATE]).text,
               cm_show_cases(counts[REACHED]).text, cm_show_share(counts[LATE], counts[REACHED]).text,
               deadline.text);
    if (lost)
        cm_say(headline, "%s of the %s with %s (%s) never reached %s%s.", cm_show_count(lost).text,
               cm_show_cases(counts[BEGUN]).text, source.text, cm_show_share(lost, counts[BEGUN]).text,
               target.text, counts[REACHED] && plan->schema->timed ? "; the times leave them out" : "");
    if (counts[OVERDUE])
        cm_say(headline,
               "For %s of those, the %s had run out by the end of the log. They do not count as late.",
               cm_show_count(counts[OVERDUE]).text, deadline.text);
}

static json_t *bins_json(const cm_sketch *sketch)
{
    json_t *bins = json_array();
    for (size_t bin = 0; (bin = cm_sketch_next(sketch, bin)) < CM_SKETCH_BINS; bin++)
        cm_json_append(&bins, json_pack("[ooo]", cm_json_seconds((cm_sum)cm_sketch_bin_low(bin)),
                                        cm_json_seconds((cm_sum)cm_sketch_bin_low(bin + 1)),
                                        cm_json_count(sketch->counts[bin])));
    return bins;
}

/* What the view needs beside the table's row. */
static json_t *leg_json(const leg *own, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    cm_headline headline = {answer, "Milestone:", .err = err};
    tell(&headline, own, plan);
    const cm_json_member members[] = {
        {"says", headline.sentences},
        {"deadline", has_deadline(own) ? cm_json_seconds((cm_sum)own->milestone.deadline) : json_null()},
        {"overdue", cm_json_count(own->counts[OVERDUE])},
        {"bins", bins_json(&own->sketch)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    cm_time end_of_log = answer->totals.last_time;
    cm_team_broadcast(team, &end_of_log, sizeof end_of_log);
    for (size_t i = 0; i < t->count; i++)
        reduce(&t->legs[i], team, end_of_log, err);

    cm_table *table = cm_answer_add_table(answer, &form, err);
    const bool has_rows = team->rank == 0 && answer->totals.cases;
    for (size_t i = 0; has_rows && i < t->count; i++)
        add_row(table, &t->legs[i], plan->options->milestones[i].activities.items, err);
    if (cm_table_collect(table, team, err) && has_rows) {
        json_t *legs = json_array();
        for (size_t i = 0; i < t->count; i++)
            cm_json_append(&legs, leg_json(&t->legs[i], plan, answer, err));
        cm_answer_add_section(
            answer, "milestones",
            json_pack("{so so}", "table", cm_table_json(table, t->count, err), "legs", legs), err);
    }
    return cm_team_agree(team, err);
}

const cm_analysis cm_analysis_milestones = {
    .tables = {"milestones"},
    .needs = {&cm_analysis_times},
    .is_asked = is_asked,
    .reserve = reserve,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
