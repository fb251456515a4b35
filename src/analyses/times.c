#include "analyses/times.h"

#include "base/memory.h"

/* A Monday before any time that can be read. */
#define DAY_ZERO (INT64_C(-719169) * CM_DAY)

void cm_time_tally_init(cm_time_tally *tally)
{
    *tally = (cm_time_tally){
        .first = INT64_MAX, .last_end = INT64_MIN, .latest = INT64_MIN, .shortest = INT64_MAX};
}

static uint64_t bin_of(cm_time time, unsigned doublings)
{
    return (uint64_t)(time - DAY_ZERO) / CM_DAY >> doublings;
}

static void double_width(cm_time_tally *tally)
{
    uint64_t first = tally->first <= tally->latest ? bin_of(tally->first, tally->doublings) : 0;
    for (cm_timeline_series series = 0; series < CM_TIMELINE_SERIES; series++) {
        uint64_t wider[CM_TIMELINE_BINS] = {0};
        for (uint64_t bin = first; bin < first + CM_TIMELINE_BINS; bin++)
            wider[bin / 2 % CM_TIMELINE_BINS] += tally->bins[series][bin % CM_TIMELINE_BINS];
        memcpy(tally->bins[series], wider, sizeof wider);
    }
    tally->doublings++;
}

static void cover(cm_time_tally *tally, cm_time first, cm_time latest)
{
    first = CM_MIN(first, tally->first);
    latest = CM_MAX(latest, tally->latest);
    while (first <= latest &&
           bin_of(latest, tally->doublings) - bin_of(first, tally->doublings) >= CM_TIMELINE_BINS)
        double_width(tally);
    tally->first = first;
    tally->latest = latest;
}

static void measure_events(cm_time_tally *tally, const cm_batch *batch)
{
    cm_time first = INT64_MAX, last_start = INT64_MIN, last_end = tally->last_end;
    uint64_t ends_before_starts = 0;
    for (const cm_event *event = batch->events + 1; event <= batch->events + batch->count; event++) {
        first = CM_MIN(first, event->start);
        last_start = CM_MAX(last_start, event->start);
        last_end = CM_MAX(last_end, event->end);
        ends_before_starts += event->end < event->start;
    }
    tally->last_end = last_end;
    tally->ends_before_starts += ends_before_starts;
    cover(tally, first, CM_MAX(last_start, last_end));
}

void cm_time_tally_add(cm_time_tally *restrict tally, const cm_batch *restrict batch)
{
    measure_events(tally, batch);
    const unsigned doublings = tally->doublings;
    for (size_t i = 1; i <= batch->count; i++)
        tally->bins[CM_EVENTS_BEGUN][bin_of(batch->events[i].start, doublings) % CM_TIMELINE_BINS]++;
    for (const cm_case_span *span = batch->spans; span < batch->spans + batch->span_count; span++) {
        int64_t duration = span->end - span->start;
        tally->bins[CM_CASES_BEGUN][bin_of(span->start, doublings) % CM_TIMELINE_BINS]++;
        tally->bins[CM_CASES_ENDED][bin_of(span->end, doublings) % CM_TIMELINE_BINS]++;
        tally->shortest = CM_MIN(tally->shortest, duration);
        tally->longest = CM_MAX(tally->longest, duration);
        tally->total += (uint64_t)duration;
        tally->durations.counts[cm_sketch_bin(duration)]++;
    }
}

static void reduce(cm_time_tally *tally, const cm_team *team)
{
    int64_t most[] = {-tally->first, tally->latest, tally->last_end, -tally->shortest, tally->longest};
    cm_team_most(team, most, CM_COUNT_OF(most));
    cover(tally, -most[0], most[1]);
    tally->last_end = most[2];
    tally->shortest = -most[3];
    tally->longest = most[4];
    cm_team_reduce(team, &tally->ends_before_starts, 1);
    cm_team_reduce(team, (uint64_t *)tally->bins, sizeof tally->bins / sizeof(uint64_t));
    cm_team_reduce(team, tally->durations.counts, CM_SKETCH_BINS);
    cm_team_reduce_sums(team, &tally->total, 1);
}

static void unroll_timeline(const cm_time_tally *tally, cm_timeline *timeline)
{
    uint64_t first = bin_of(tally->first, tally->doublings);
    timeline->width = CM_DAY << tally->doublings;
    timeline->origin = DAY_ZERO + (int64_t)first * timeline->width;
    timeline->count = bin_of(tally->latest, tally->doublings) - first + 1;
    for (size_t i = 0; i < timeline->count; i++) {
        size_t bin = (first + i) % CM_TIMELINE_BINS;
        timeline->events[i] = tally->bins[CM_EVENTS_BEGUN][bin];
        timeline->case_starts[i] = tally->bins[CM_CASES_BEGUN][bin];
        timeline->case_ends[i] = tally->bins[CM_CASES_ENDED][bin];
    }
}

static void list_durations(cm_time_tally *tally, cm_totals *totals, cm_error *err)
{
    totals->duration_bins = cm_allocate(CM_SKETCH_BINS, sizeof *totals->duration_bins, err);
    if (!totals->duration_bins)
        return;
    cm_sketch *sketch = &tally->durations;
    cm_sketch_mark(sketch);
    for (size_t bin = 0; (bin = cm_sketch_next(sketch, bin)) < CM_SKETCH_BINS; bin++)
        totals->duration_bins[totals->duration_bin_count++] =
            (cm_duration_bin){cm_sketch_bin_low(bin), cm_sketch_bin_low(bin + 1), sketch->counts[bin]};
    totals->case_duration =
        cm_durations_of(sketch, totals->cases, tally->total, tally->shortest, tally->longest);
}

bool cm_time_tally_finish(cm_time_tally *tally, const cm_team *team, cm_totals *totals, cm_error *err)
{
    reduce(tally, team);
    if (team->rank == 0 && totals->cases) {
        totals->first_time = tally->first;
        totals->last_time = tally->last_end;
        totals->quality.ends_before_starts = tally->ends_before_starts;
        unroll_timeline(tally, &totals->timeline);
        list_durations(tally, totals, err);
    }
    return cm_team_agree(team, err);
}
