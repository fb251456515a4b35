/* The directly-follows graph. How often each step is taken, and its total wait, are a matrix, which goes
 * through MPI_Reduce while it is dense. The rest of what is known of its waits merges by key. */
#include "analyses/registry.h"
#include "analyses/tallies/matrix.h"
#include "analyses/tallies/timings.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "base/number.h"
#include "exchange/collect.h"

#include <inttypes.h>
#include <stdlib.h>

#define AT_ONCE 1024
#define FEW_STEPS 256     /* stay in the cache by themselves */
#define MOST_FOR_STEPS 63 /* percent of the budget, where they cannot spill */

enum { CASES }; /* among a timing's counters. Its mark is the number of its last case */

typedef struct {
    cm_matrix counts;  /* by source, then target */
    cm_timings waits;  /* by that cell, as a key */
    uint32_t *indices; /* for few activities: by cell, the index of its timing plus one */
    uint64_t side, tied_times, overlaps;
    size_t budget;
} tally;

static bool count_part(void *context, cm_text key, const cm_timing_totals *part, cm_error *err)
{
    const cm_matrix_entry entry = {cm_load_key64(key.bytes), part->count, part->durations.total};
    return cm_matrix_add_entry(&((tally *)context)->counts, entry, err);
}

static bool open_tally(void *state, const cm_analysis_plan *plan, cm_error *err)
{
    tally *t = state;
    t->side = plan->schema->activities.count;
    t->budget = plan->budget;
    const uint64_t cells = t->side * t->side;
    cm_workspace quarter = cm_workspace_part(plan->space, 4), rest = plan->space;
    rest.memory -= quarter.memory;
    if (cells * sizeof *t->indices <= CM_CLAMP(quarter.memory, 256 * CM_KIB, 16 * CM_MIB))
        t->indices = cm_allocate(cells, sizeof *t->indices, err);
    if (cm_matrix_init(&t->counts, quarter, cells, true, plan->rows / AT_ONCE, err) &&
        cm_timings_init(&t->waits, rest, err))
        t->waits.witness = (cm_timing_sink){count_part, t};
    return cm_ok(err);
}

static void close_tally(void *state)
{
    tally *t = state;
    cm_matrix_free(&t->counts);
    cm_timings_free(&t->waits);
    free(t->indices);
}

static bool check_fits(const tally *t, uint64_t bytes, const char *about, cm_error *err)
{
    const uint64_t needed = bytes * 100 / MOST_FOR_STEPS;
    return needed <= CM_MAX(t->budget, 16 * CM_MIB) ||
           cm_fail(err,
                   "the %s activities follow each other in more ways than fit in memory; check that "
                   "--activity names the right column, or raise --memory to %s%" PRIu64 "M",
                   cm_show_count(t->side).text, about, needed / CM_MIB + 1);
}

static uint32_t find_new(tally *t, uint64_t cell, cm_error *err)
{
    char key[sizeof cell];
    cm_store_key64(key, cell);
    const uint32_t index = cm_timings_find(&t->waits, (cm_text){key, sizeof key}, err);
    if (t->indices)
        t->indices[cell] = index + 1;
    return index;
}

static bool find_timings(tally *t, const cm_block *block, const uint32_t *steps, size_t count,
                         uint32_t *restrict found, cm_error *err)
{
    const uint32_t *indices = t->indices, *targets = block->activities, *sources = targets - 1;
    const uint64_t side = t->side;
    for (size_t i = 0; i < count; i++) {
        const uint64_t cell = sources[steps[i]] * side + targets[steps[i]];
        found[i] = indices ? indices[cell] - 1 : CM_NO_ID;
        if (CM_UNLIKELY(found[i] == CM_NO_ID) && (found[i] = find_new(t, cell, err)) == CM_NO_ID)
            return false;
    }
    /* A short loop has many cache misses under way at once. */
    for (size_t i = 0; t->waits.keys.count > FEW_STEPS && i < count; i++)
        cm_prefetch_at(t->waits.items[found[i]].bins, t->waits.items[found[i]].count * sizeof(uint16_t));
    return true;
}

static bool add_waits(tally *t, const cm_measures *measures, size_t first, size_t count, cm_error *err)
{
    const uint32_t *steps = measures->steps + first, *cases = measures->block->cases;
    const int64_t *waits = measures->waits + first;
    uint32_t found[AT_ONCE];
    if (!find_timings(t, measures->block, steps, count, found, err))
        return false;
    cm_timing *timings = t->waits.items;
    for (size_t i = 0, first_number = measures->first_number; i < count; i++) {
        cm_timing *timing = &timings[found[i]];
        if (!cm_timings_add(&t->waits, timing, waits[i], err))
            return false;
        const uint64_t number = first_number + cases[steps[i]];
        timing->counters[CASES] += timing->mark != number;
        timing->mark = number;
    }
    return true;
}

CM_CLONED static void count_oddities(tally *t, const cm_block *block)
{
    const cm_time *starts = block->starts, *ends = block->ends;
    const uint32_t *cases = block->cases;
    uint64_t tied_times = !block->opens && starts[0] == starts[-1],
             overlaps = !block->opens && starts[0] < ends[-1];
    for (size_t i = 1, count = block->count; i < count; i++) {
        const uint64_t is_step = cases[i] == cases[i - 1];
        tied_times += is_step & (starts[i] == starts[i - 1]);
        overlaps += is_step & (starts[i] < ends[i - 1]);
    }
    t->tied_times += tied_times;
    t->overlaps += overlaps;
}

/* While a case is open, the marks tell which steps it has taken, so none can be forgotten. */
static bool make_room(tally *t, const cm_block *block, cm_error *err)
{
    if (!cm_timings_are_full(&t->waits))
        return cm_timings_relieve(&t->waits, err);
    if (!block->closes)
        return check_fits(t, cm_timings_key_bytes(&t->waits), "well over ", err) &&
               cm_timings_relieve(&t->waits, err);
    for (size_t i = 0; t->indices && i < t->waits.keys.count; i++)
        t->indices[cm_load_key64(cm_dictionary_text(&t->waits.keys, i).bytes)] = 0;
    return cm_timings_forget(&t->waits, err);
}

static bool add(void *state, const cm_measures *measures, cm_error *err)
{
    for (size_t first = 0; first < measures->step_count; first += AT_ONCE)
        if (!add_waits(state, measures, first, CM_MIN(measures->step_count - first, AT_ONCE), err))
            return false;
    count_oddities(state, measures->block);
    return make_room(state, measures->block, err);
}

static bool read_row(cm_table_cursor *cursor, cm_error *err)
{
    const cm_step *step = &cursor->table->totals->steps[cursor->index - 1];
    const cm_durations *wait = &step->wait;
    const cm_value row[] = {CM_VALUE(id, step->source),
                            CM_VALUE(id, step->target),
                            CM_VALUE(count, step->count),
                            CM_VALUE(count, step->cases),
                            CM_VALUE(fraction, cm_step_dependency(step)),
                            CM_SECONDS(wait->total),
                            CM_SECONDS(cm_mean(wait->total, step->count)),
                            CM_SECONDS(wait->median),
                            CM_SECONDS(wait->p95),
                            CM_SECONDS(wait->min),
                            CM_SECONDS(wait->max)};
    memcpy(cursor->row, row, sizeof row);
    return cm_ok(err);
}

static const cm_field fields[] = {
    {"source", CM_FIELD_ACTIVITY, true},      {"target", CM_FIELD_ACTIVITY, true},
    {"count", CM_FIELD_COUNT, true},          {"cases", CM_FIELD_COUNT, true},
    {"dependency", CM_FIELD_FRACTION, false}, {"total_s", CM_FIELD_SECONDS, true},
    {"mean_s", CM_FIELD_SECONDS, false},      {"median_s", CM_FIELD_SECONDS, false},
    {"p95_s", CM_FIELD_SECONDS, false},       {"min_s", CM_FIELD_SECONDS, false},
    {"max_s", CM_FIELD_SECONDS, false}};
static const cm_table_form form = {"dfg", CM_FIELDS(fields), .stored_as = "dfg", .read = read_row};

static bool spool_count(void *spool, const cm_matrix_entry *entry, cm_error *err)
{
    return cm_spool_append(spool, entry, sizeof *entry, err);
}

static bool spool_waits(void *spool, cm_text key, const cm_timing_totals *totals, cm_error *err)
{
    (void)key;
    return cm_spool_append(spool, totals, sizeof *totals, err);
}

/* The steps into an activity come by ascending source, as those out of it stand by target. So one place for
 * each activity moves through them. */
static void count_ways_back(cm_totals *totals, cm_error *err)
{
    cm_step *steps = totals->steps, *const end = steps + totals->step_count;
    const cm_step **places = cm_allocate(totals->activities.count, sizeof(cm_step *), err);
    for (size_t i = totals->step_count; places && i--;)
        places[steps[i].source] = &steps[i];
    for (cm_step *step = steps; places && step < end; step++) {
        const cm_step *back = places[step->target];
        while (back && back + 1 < end && back[1].source == step->target && back->target < step->source)
            back++;
        places[step->target] = back;
        step->back = back && back->target == step->source ? back->count : 0;
    }
    free((void *)places);
}

/* Both spools have the same steps, in the same order. */
static void list_steps(const tally *t, const cm_spool *counts, const cm_spool *waits, cm_answer *answer,
                       cm_error *err)
{
    cm_totals *totals = &answer->totals;
    const uint64_t count = cm_spool_size(counts) / sizeof(cm_matrix_entry);
    if (check_fits(t, count * sizeof(cm_step), "", err))
        totals->steps = cm_allocate(count, sizeof *totals->steps, err);
    cm_spool_reader readers[] = {{.spool = counts}, {.spool = waits}};
    cm_matrix_entry entry;
    cm_timing_totals timing;
    while (totals->steps && cm_spool_next(&readers[0], &entry, sizeof entry, err) &&
           cm_spool_next(&readers[1], &timing, sizeof timing, err)) {
        timing.durations.total = entry.sum;
        totals->steps[totals->step_count++] = (cm_step){timing.durations,
                                                        entry.count,
                                                        timing.counters[CASES],
                                                        0,
                                                        answer->activity_ids[entry.cell / t->side],
                                                        answer->activity_ids[entry.cell % t->side]};
    }
    cm_spool_reader_free(&readers[0]);
    cm_spool_reader_free(&readers[1]);
    if (totals->steps)
        count_ways_back(totals, err);
}

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    tally *t = state;
    const cm_team *team = plan->space.team;
    cm_spool counts = cm_spool_new(plan->space.scratch, answer->space.memory / 16), waits = counts;
    const bool merged = cm_timings_finish(&t->waits, (cm_timing_sink){spool_waits, &waits}, err) &&
                        cm_matrix_finish(&t->counts, (cm_matrix_sink){spool_count, &counts}, err) &&
                        cm_collect(team, &counts, err) && cm_collect(team, &waits, err);
    if (merged && team->rank == 0)
        list_steps(t, &counts, &waits, answer, err);
    cm_spool_free(&counts);
    cm_spool_free(&waits);

    uint64_t oddities[] = {plan->schema->timed ? t->tied_times : 0, t->overlaps};
    cm_team_reduce(team, oddities, CM_COUNT_OF(oddities));
    answer->totals.quality.tied_times = oddities[0];
    answer->totals.quality.overlaps = oddities[1];
    cm_table *table = cm_answer_add_table(answer, &form, err);
    table->own_rows = answer->totals.step_count;
    return cm_table_collect(table, team, err);
}

const cm_analysis cm_analysis_steps = {
    .tables = {"dfg"},
    .needs = {&cm_analysis_activities},
    .measures = CM_MEASURE_WAITS,
    .reserve = cm_reserve_all,
    .size = sizeof(tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = close_tally,
};
