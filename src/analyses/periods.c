/* --period: cases, events and durations by day, week, month, quarter or year. */
#include <stdlib.h>

#include "analyses/headline.h"
#include "analyses/registry.h"
#include "analyses/tallies/timings.h"
#include "analyses/traits/period.h"
#include "base/json.h"
#include "exchange/collect.h"

#define SHOWN_PERIODS 4000
#define NOTABLE_CHANGE 1.1

static const cm_field fields[] = {{"period", CM_FIELD_TEXT, false},      {"started", CM_FIELD_COUNT, false},
                                  {"ended", CM_FIELD_COUNT, false},      {"open", CM_FIELD_COUNT, false},
                                  {"events", CM_FIELD_COUNT, false},     {"mean_s", CM_FIELD_SECONDS, false},
                                  {"median_s", CM_FIELD_SECONDS, false}, {"p95_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"periods", CM_FIELDS(fields)};

typedef struct {
    uint64_t events, ended;
} period_counts;

/* Of the cases that started in a period. */
typedef struct {
    cm_durations durations;
    uint64_t period, cases;
} cohort;

/* The span of time is not known beforehand, so both arrays are rings. Pages that are never touched cost
 * nothing. */
typedef struct {
    cm_periods periods;
    uint32_t first, last;
    period_counts *counts;
    uint32_t *indices;    /* of each period's timing, plus one */
    cm_timings durations; /* by the period in which a case starts */
} tally;

static bool is_asked(const cm_options *options)
{
    return options->period != CM_NO_PERIOD;
}

static size_t reserve(const cm_analysis_plan *plan)
{
    (void)plan;
    return 16 * CM_MIB;
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->first = UINT32_MAX;
    t->counts = cm_allocate(CM_MOST_PERIODS, sizeof *t->counts, err);
    t->indices = cm_allocate(CM_MOST_PERIODS, sizeof *t->indices, err);
    return cm_ok(err) && cm_periods_init(&t->periods, plan->options, err) &&
           cm_timings_init(&t->durations, plan->space, err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_periods_free(&t->periods);
    free(t->counts);
    free(t->indices);
    cm_timings_free(&t->durations);
}

static void count_events(tally *t, const cm_block *block)
{
    const cm_periods periods = t->periods;
    period_counts *restrict counts = t->counts;
    uint32_t first = t->first, last = t->last;
    for (const cm_time *start = block->starts, *end = start + block->count; start < end; start++) {
        const uint32_t period = cm_period_of(&periods, *start);
        counts[period % CM_MOST_PERIODS].events++;
        first = CM_MIN(first, period);
        last = CM_MAX(last, period);
    }
    t->first = first;
    t->last = last;
}

static bool count_case(tally *t, const cm_case_span *span, cm_error *err)
{
    /* A clock that is put back over midnight can show the end on the day before the start. */
    const uint32_t started = cm_period_of(&t->periods, span->start),
                   shown = cm_period_of(&t->periods, span->end), ended = CM_MAX(started, shown);
    t->counts[ended % CM_MOST_PERIODS].ended++;
    t->last = CM_MAX(t->last, ended);
    uint32_t *index = &t->indices[started % CM_MOST_PERIODS];
    if (CM_UNLIKELY(!*index)) {
        char key[sizeof(uint64_t)];
        cm_store_key64(key, started);
        *index = cm_timings_find(&t->durations, (cm_text){key, sizeof key}, err) + 1;
    }
    return *index && cm_timings_add(&t->durations, &t->durations.items[*index - 1], span->duration, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    tally *t = state;
    count_events(t, measures->block);
    for (size_t c = 0; c < cm_block_closed(measures->block); c++)
        if (!count_case(t, &measures->spans[c], err))
            return false;
    return cm_timings_relieve(&t->durations, err);
}

static bool reduce_counts(tally *t, const cm_team *team, cm_error *err)
{
    int64_t most[] = {-(int64_t)t->first, t->last};
    cm_team_most(team, most, CM_COUNT_OF(most));
    t->first = (uint32_t)-most[0];
    t->last = (uint32_t)most[1];
    if (t->first > t->last)
        return true;
    if (!cm_periods_check_span(&t->periods, t->first, t->last, err))
        return false;
    const size_t count = t->last - t->first + 1, begin = t->first % CM_MOST_PERIODS,
                 unwrapped = CM_MIN(count, CM_MOST_PERIODS - begin),
                 words = sizeof(period_counts) / sizeof(uint64_t);
    cm_team_reduce(team, (uint64_t *)(t->counts + begin), unwrapped * words);
    cm_team_reduce(team, (uint64_t *)t->counts, (count - unwrapped) * words);
    return true;
}

static bool spool_cohort(void *cohorts, cm_text key, const cm_timing_totals *totals, cm_error *err)
{
    const cohort own = {totals->durations, cm_load_key64(key.bytes), totals->count};
    return cm_spool_append(cohorts, &own, sizeof own, err);
}

static void add_rows(const tally *t, const cm_spool *cohorts, cm_table *table, cm_error *err)
{
    cm_spool_reader reader = {.spool = cohorts};
    cohort next;
    bool more = cm_spool_next(&reader, &next, sizeof next, err);
    uint64_t open = 0;
    for (uint32_t period = t->first; period <= t->last && cm_ok(err); period++) {
        const cohort own = more && next.period == period ? next : (cohort){0};
        if (own.cases)
            more = cm_spool_next(&reader, &next, sizeof next, err);
        const period_counts *counts = &t->counts[period % CM_MOST_PERIODS];
        const cm_figure name = cm_period_name(&t->periods, period);
        open += own.cases - counts->ended;
        cm_value row[] = {
            CM_VALUE(text, cm_text_of(name.text)), CM_VALUE(count, own.cases),
            CM_VALUE(count, counts->ended),        CM_VALUE(count, open),
            CM_VALUE(count, counts->events),       CM_SECONDS(cm_mean(own.durations.total, own.cases)),
            CM_SECONDS(own.durations.median),      CM_SECONDS(own.durations.p95)};
        for (size_t i = 0; i < CM_COUNT_OF(row); i++)
            row[i].is_empty = fields[i].type == CM_FIELD_SECONDS && !own.cases;
        cm_table_append(table, row, err);
    }
    cm_spool_reader_free(&reader);
}

/* The first period whose last cases had less time, before the log ends, than 95% of all cases take. */
static uint32_t first_unsettled(const tally *t, const cm_analysis_plan *plan, const cm_totals *totals)
{
    uint32_t period = t->last;
    while (period > t->first && cm_duration(plan->calendar, cm_period_start(&t->periods, period),
                                            totals->last_time) < totals->case_duration.p95)
        period--;
    return period;
}

/* Cuts the settled periods in two, with about as many cases in each half. */
static void halve(const cm_spool *cohorts, uint32_t unsettled, cohort halves[2], cm_error *err)
{
    uint64_t all = 0;
    for (int pass = 0; pass < 2; pass++) {
        cm_spool_reader reader = {.spool = cohorts};
        for (cohort own; cm_spool_next(&reader, &own, sizeof own, err) && own.period < unsettled;) {
            if (pass == 0) {
                all += own.cases;
                continue;
            }
            cohort *half =
                &halves[halves[1].cases || (halves[0].cases && 2 * halves[0].cases + own.cases > all)];
            half->period = half->cases ? half->period : own.period;
            half->cases += own.cases;
            half->durations.total += own.durations.total;
        }
        cm_spool_reader_free(&reader);
    }
}

static void tell_trend(cm_headline *headline, const tally *t, const cm_options *options,
                       const cohort halves[2])
{
    const cm_sum earlier = cm_mean(halves[0].durations.total, halves[0].cases),
                 later = cm_mean(halves[1].durations.total, halves[1].cases);
    const char *verdict = (double)later > NOTABLE_CHANGE * (double)earlier   ? "got slower"
                          : (double)earlier > NOTABLE_CHANGE * (double)later ? "got faster"
                                                                             : "take about as long as before";
    if (CM_MIN(halves[0].cases, halves[1].cases) < CM_FEW_CASES)
        cm_say(headline, "Too few %ss have enough ended cases to show a trend.", cm_period_word(&t->periods));
    else
        cm_say(headline, "Cases %s: a mean of %s for those that started from %s on, against %s before.",
               verdict, cm_show_span(options, later).text,
               cm_period_name(&t->periods, (uint32_t)halves[1].period).text,
               cm_show_span(options, earlier).text);
}

static json_t *section_of(const tally *t, const cm_analysis_plan *plan, const cm_spool *cohorts,
                          cm_table *table, cm_answer *answer, cm_error *err)
{
    const uint32_t unsettled = first_unsettled(t, plan, &answer->totals);
    cohort halves[2] = {0};
    halve(cohorts, unsettled, halves, err);
    cm_headline headline = {answer, "Trend:", .err = err};
    tell_trend(&headline, t, plan->options, halves);
    cm_say(&headline,
           "The %ss from %s on look faster than they are, since their slow cases have not ended. The trend "
           "leaves them out.",
           cm_period_word(&t->periods), cm_period_name(&t->periods, unsettled).text);
    const cm_json_member members[] = {
        {"says", headline.sentences},
        {"unit", cm_json_string(cm_period_word(&t->periods))},
        {"unsettled", cm_json_string(cm_period_name(&t->periods, unsettled).text)},
        /* A stray date makes a long table, of which the end matters. */
        {"table", cm_table_tail_json(table, SHOWN_PERIODS, err)},
    };
    return cm_json_object(members, CM_COUNT_OF(members));
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    cm_spool cohorts = cm_spool_new(plan->space.scratch, answer->space.memory / 8);
    if (reduce_counts(t, team, err) &&
        cm_timings_finish(&t->durations, (cm_timing_sink){spool_cohort, &cohorts}, err) &&
        cm_collect(team, &cohorts, err)) {
        cm_table *table = cm_answer_add_table(answer, &form, err);
        if (team->rank == 0)
            add_rows(t, &cohorts, table, err);
        if (cm_table_collect(table, team, err) && team->rank == 0 && table->all_rows)
            cm_answer_add_section(answer, "periods", section_of(t, plan, &cohorts, table, answer, err), err);
    }
    cm_spool_free(&cohorts);
    return cm_team_agree(team, err);
}

const cm_analysis cm_analysis_periods = {
    .tables = {"periods"},
    .needs = {&cm_analysis_times},
    .is_asked = is_asked,
    .measures = CM_MEASURE_SPANS,
    .reserve = reserve,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
