/* When things happen, and how long cases take. It has no table: the summary and the page show it. */
#include "analyses/registry.h"
#include "base/cpu.h"

#include "base/memory.h"

/* A Monday before any time that can be read. */
#define DAY_ZERO (INT64_C(-719169) * CM_DAY)

/* The timeline's bins have these widths, and after them a day times a power of two. Each divides the next. */
static const uint64_t fine_widths[] = {CM_SECOND,       10 * CM_SECOND,  60 * CM_SECOND,
                                       300 * CM_SECOND, 900 * CM_SECOND, 3600 * CM_SECOND};
#define FINE_SCALES CM_COUNT_OF(fine_widths)

typedef enum { EVENTS_BEGUN, CASES_BEGUN, CASES_ENDED, SERIES } timeline_series;

typedef struct {
    cm_time first, last_end, latest;
    uint64_t ends_before_starts;
    int64_t shortest, longest;
    cm_sum total;
    cm_sketch durations;

    /* The span of time is not known beforehand. So the bins form a ring, and take the next width when it is
     * full. */
    unsigned scale;
    uint64_t bins[SERIES][CM_TIMELINE_BINS];
} time_tally;

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    (void)plan;
    time_tally *tally = state;
    tally->first = tally->shortest = INT64_MAX;
    tally->last_end = tally->latest = INT64_MIN;
    return cm_ok(err);
}

static uint64_t width_of(unsigned scale)
{
    return scale < FINE_SCALES ? fine_widths[scale] : (uint64_t)CM_DAY << (scale - FINE_SCALES);
}

/* Large logs span many days, and dividing by that constant is only a multiplication. */
static inline uint64_t bin_of(cm_time time, unsigned scale)
{
    const uint64_t since = (uint64_t)(time - DAY_ZERO);
    return scale < FINE_SCALES ? since / fine_widths[scale] : since / CM_DAY >> (scale - FINE_SCALES);
}

static void widen(time_tally *tally)
{
    const uint64_t first = tally->first <= tally->latest ? bin_of(tally->first, tally->scale) : 0;
    const uint64_t merged = width_of(tally->scale + 1) / width_of(tally->scale);
    for (timeline_series series = 0; series < SERIES; series++) {
        uint64_t wider[CM_TIMELINE_BINS] = {0};
        for (uint64_t bin = first; bin < first + CM_TIMELINE_BINS; bin++)
            wider[bin / merged % CM_TIMELINE_BINS] += tally->bins[series][bin % CM_TIMELINE_BINS];
        memcpy(tally->bins[series], wider, sizeof wider);
    }
    tally->scale++;
}

static void cover(time_tally *tally, cm_time first, cm_time latest)
{
    first = CM_MIN(first, tally->first);
    latest = CM_MAX(latest, tally->latest);
    while (first <= latest && bin_of(latest, tally->scale) - bin_of(first, tally->scale) >= CM_TIMELINE_BINS)
        widen(tally);
    tally->first = first;
    tally->latest = latest;
}

CM_CLONED static void cover_events(time_tally *tally, const cm_block *block)
{
    const cm_time *starts = block->starts, *ends = block->ends;
    cm_time first = INT64_MAX, last_start = INT64_MIN, last_end = tally->last_end;
    uint64_t ends_before_starts = 0;
    for (size_t i = 0, count = block->count; i < count; i++) {
        first = CM_MIN(first, starts[i]);
        last_start = CM_MAX(last_start, starts[i]);
        last_end = CM_MAX(last_end, ends[i]);
        ends_before_starts += ends[i] < starts[i];
    }
    tally->last_end = last_end;
    tally->ends_before_starts += ends_before_starts;
    cover(tally, first, CM_MAX(last_start, last_end));
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    time_tally *restrict tally = state;
    const cm_block *block = measures->block;
    cover_events(tally, block);
    const unsigned scale = tally->scale;
    for (const cm_time *start = block->starts, *end = start + block->count; start < end; start++)
        tally->bins[EVENTS_BEGUN][bin_of(*start, scale) % CM_TIMELINE_BINS]++;
    for (const cm_case_span *span = measures->spans, *end = span + cm_block_closed(block); span < end;
         span++) {
        tally->bins[CASES_BEGUN][bin_of(span->start, scale) % CM_TIMELINE_BINS]++;
        tally->bins[CASES_ENDED][bin_of(span->end, scale) % CM_TIMELINE_BINS]++;
        tally->shortest = CM_MIN(tally->shortest, span->duration);
        tally->longest = CM_MAX(tally->longest, span->duration);
        tally->total += (uint64_t)span->duration;
        tally->durations.counts[cm_sketch_bin(span->duration)]++;
    }
    return cm_ok(err);
}

static void reduce(time_tally *tally, const cm_team *team)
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
    cm_team_reduce_sums(team, 0, &tally->total, 1);
}

static void unroll_timeline(const time_tally *tally, cm_timeline *timeline)
{
    uint64_t first = bin_of(tally->first, tally->scale);
    timeline->width = (int64_t)width_of(tally->scale);
    timeline->origin = DAY_ZERO + (int64_t)first * timeline->width;
    timeline->count = bin_of(tally->latest, tally->scale) - first + 1;
    for (size_t i = 0; i < timeline->count; i++) {
        size_t bin = (first + i) % CM_TIMELINE_BINS;
        timeline->events[i] = tally->bins[EVENTS_BEGUN][bin];
        timeline->case_starts[i] = tally->bins[CASES_BEGUN][bin];
        timeline->case_ends[i] = tally->bins[CASES_ENDED][bin];
    }
}

static void list_durations(time_tally *tally, cm_totals *totals, cm_error *err)
{
    totals->duration_bins = cm_allocate(CM_SKETCH_BINS, sizeof *totals->duration_bins, err);
    if (!totals->duration_bins)
        return;
    cm_sketch *sketch = &tally->durations;
    cm_sketch_sum_up(sketch);
    for (size_t bin = 0; (bin = cm_sketch_next(sketch, bin)) < CM_SKETCH_BINS; bin++)
        totals->duration_bins[totals->duration_bin_count++] =
            (cm_duration_bin){cm_sketch_bin_low(bin), cm_sketch_bin_low(bin + 1), sketch->counts[bin]};
    totals->case_duration =
        cm_durations_of(sketch, totals->cases, tally->total, tally->shortest, tally->longest);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    time_tally *tally = state;
    const cm_team *team = plan->space.team;
    cm_totals *totals = &answer->totals;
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

const cm_analysis cm_analysis_times = {
    .tables = {"times"},
    .measures = CM_MEASURE_SPANS,
    .size = sizeof(time_tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
};
