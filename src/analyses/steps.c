#include "analyses/steps.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "exchange/collect.h"

/* A sketch for every step would not stay in the cache. So a step lists the bins of its waits, and passes them
 * on as one packed sketch when the list is long. */
#define FEW_STEPS 256 /* stay in the cache by themselves */
#define LEAST_BINS 32
#define MOST_BINS 16384

typedef struct {
    cm_sum total;
    uint64_t count, cases;
    int64_t min, max;
} step_sums;

/* One cache line, with what has been counted since the waits were last passed on. */
typedef struct cm_step_counts {
    cm_sum total;
    int64_t min, max;
    uint64_t last_case, pair;
    uint16_t *bins;
    uint16_t count, cases, capacity;
} step_counts;

static const step_sums no_sums = {.min = INT64_MAX};

bool cm_step_tally_init(cm_step_tally *tally, cm_workspace space, size_t activity_count, cm_error *err)
{
    *tally = (cm_step_tally){.space = space,
                             .activity_count = activity_count,
                             .sketch = cm_allocate(1, sizeof *tally->sketch, err),
                             .sort = cm_sort_new(cm_workspace_part(space, 2))};
    size_t pairs = activity_count * activity_count;
    if (pairs * sizeof *tally->dense <= CM_CLAMP(space.memory / 4, 256 * CM_KIB, 16 * CM_MIB))
        tally->dense = cm_allocate(pairs, sizeof *tally->dense, err);
    return cm_ok(err);
}

static void free_steps(cm_step_tally *tally)
{
    while (tally->count)
        free(tally->steps[--tally->count].bins);
    free(tally->steps);
    free(tally->dense);
    cm_dictionary_free(&tally->sparse);
    tally->steps = NULL;
    tally->dense = NULL;
}

void cm_step_tally_free(cm_step_tally *tally)
{
    free_steps(tally);
    free(tally->sketch);
    cm_buffer_free(&tally->value);
    cm_sort_free(&tally->sort);
    *tally = (cm_step_tally){0};
}

static bool pass_on(cm_step_tally *tally, step_counts *step, cm_error *err)
{
    if (step->count == 0)
        return true;
    cm_sketch_add_bins(tally->sketch, step->bins, step->count);
    step_sums sums = {step->total, step->count, step->cases, step->min, step->max};
    step->total = step->count = step->cases = 0; /* the least and the greatest may be told again */
    char key[8];
    cm_store_key64(key, step->pair);
    tally->value.length = 0;
    return cm_buffer_append(&tally->value, &sums, sizeof sums, err) &&
           cm_sketch_pack(tally->sketch, &tally->value, err) &&
           cm_sort_add(&tally->sort, (cm_pair){{key, sizeof key}, cm_buffer_text(&tally->value)}, err);
}

static bool pass_all_on(cm_step_tally *tally, cm_error *err)
{
    for (size_t i = 0; i < tally->count && pass_on(tally, &tally->steps[i], err); i++) {
        step_counts *step = &tally->steps[i];
        free(step->bins);
        step->bins = NULL;
        step->capacity = 0;
    }
    tally->held = 0;
    return cm_ok(err);
}

static bool make_room(cm_step_tally *tally, step_counts *step, cm_error *err)
{
    if (step->capacity >= MOST_BINS)
        return pass_on(tally, step, err);
    size_t capacity = step->capacity;
    bool grown = CM_RESERVE(step->bins, capacity, CM_MAX(2 * capacity, LEAST_BINS), err);
    tally->held += (capacity - step->capacity) * sizeof *step->bins;
    step->capacity = (uint16_t)capacity;
    return grown;
}

/* Steps cannot spill. These many times the tally's memory they may take beside the buckets, and on rank 0
 * once those are gone. */
enum { WHILE_COUNTING = 4, ONCE_MERGED = 8 };

static bool check_fits(const cm_step_tally *tally, uint64_t steps, size_t times, cm_error *err)
{
    return steps * sizeof(step_counts) <= CM_MAX(times * tally->space.memory, 8 * CM_MIB) ||
           cm_fail(err,
                   "the %s activities follow each other in more ways than fit in memory; check that "
                   "--activity names the right column, or raise --memory",
                   cm_show_count(tally->activity_count).text);
}

static uint32_t find_step(cm_step_tally *tally, uint32_t source, uint32_t target, cm_error *err)
{
    uint64_t pair = (uint64_t)source << 32 | target;
    uint32_t index = (uint32_t)tally->count;
    if (tally->dense)
        tally->dense[source * tally->activity_count + target] = index + 1;
    else
        index = cm_dictionary_add(&tally->sparse, (cm_text){(const char *)&pair, sizeof pair}, err);
    if (index != tally->count)
        return index;
    if (!check_fits(tally, tally->count, WHILE_COUNTING, err) ||
        !CM_RESERVE(tally->steps, tally->capacity, tally->count + 1, err))
        return CM_NO_ID;
    tally->steps[tally->count++] = (step_counts){.min = INT64_MAX, .pair = pair};
    return index;
}

static inline void add_wait(step_counts *step, int64_t wait, uint64_t case_number)
{
    step->bins[step->count++] = cm_sketch_bin(wait);
    step->total += (uint64_t)wait;
    step->min = CM_MIN(step->min, wait);
    step->max = CM_MAX(step->max, wait);
    step->cases = (uint16_t)(step->cases + (step->last_case != case_number));
    step->last_case = case_number;
}

static bool find_steps(cm_step_tally *tally, const cm_batch *batch, uint32_t *restrict indices, cm_error *err)
{
    const uint32_t *dense = tally->dense;
    const size_t width = tally->activity_count, count = batch->follower_count;
    for (size_t i = 0; i < count; i++) {
        const cm_event *event = &batch->events[batch->followers[i]];
        indices[i] = dense ? dense[event[-1].activity * width + event->activity] - 1 : CM_NO_ID;
        if (CM_UNLIKELY(indices[i] == CM_NO_ID) &&
            (indices[i] = find_step(tally, event[-1].activity, event->activity, err)) == CM_NO_ID)
            return false;
    }
    return true;
}

/* A short loop has many cache misses under way at once. */
static void prefetch_steps(const cm_step_tally *tally, const uint32_t *indices, size_t count)
{
    for (size_t i = 0; tally->count > FEW_STEPS && i < count; i++)
        cm_prefetch_at(tally->steps[indices[i]].bins, tally->steps[indices[i]].count * sizeof(uint16_t));
}

bool cm_step_tally_add(cm_step_tally *tally, const cm_batch *batch, cm_error *err)
{
    const size_t count = batch->follower_count;
    uint32_t indices[CM_BATCH_EVENTS];
    if (!find_steps(tally, batch, indices, err))
        return false;
    prefetch_steps(tally, indices, count);
    uint64_t tied_times = 0, overlaps = 0;
    for (size_t i = 0; i < count; i++) {
        const cm_event *event = &batch->events[batch->followers[i]], *before = event - 1;
        step_counts *step = &tally->steps[indices[i]];
        if (CM_UNLIKELY(step->count == step->capacity) && !make_room(tally, step, err))
            return false;
        int64_t gap = event->start - before->end;
        tied_times += event->start == before->start;
        overlaps += gap < 0;
        add_wait(step, gap & ~(gap >> 63), batch->cases[batch->followers[i]]);
    }
    tally->tied_times += tied_times;
    tally->overlaps += overlaps;
    return tally->held <= tally->space.memory / 2 || pass_all_on(tally, err);
}

static bool list_step(cm_step_tally *tally, uint64_t pair, step_sums sums, const uint32_t *ids,
                      cm_spool *list, cm_error *err)
{
    cm_step step = {.wait = cm_durations_of(tally->sketch, sums.count, sums.total, sums.min, sums.max),
                    .count = sums.count,
                    .cases = sums.cases,
                    .source = ids[pair >> 32],
                    .target = ids[(uint32_t)pair]};
    cm_sketch_clear(tally->sketch);
    return cm_spool_append(list, &step, sizeof step, err);
}

static void merge_parts(cm_step_tally *tally, const uint32_t *ids, cm_spool *list, cm_error *err)
{
    step_sums sums = no_sums, part;
    uint64_t current = 0;
    for (cm_pair pair; cm_ok(err) && cm_sort_next(&tally->sort, &pair, err);
         current = cm_load_key64(pair.key.bytes)) {
        if (sums.count && cm_load_key64(pair.key.bytes) != current) {
            list_step(tally, current, sums, ids, list, err);
            sums = no_sums;
        }
        memcpy(&part, pair.value.bytes, sizeof part);
        sums = (step_sums){sums.total + part.total, sums.count + part.count, sums.cases + part.cases,
                           CM_MIN(sums.min, part.min), CM_MAX(sums.max, part.max)};
        cm_sketch_add_packed(tally->sketch,
                             (cm_text){pair.value.bytes + sizeof part, pair.value.length - sizeof part});
    }
    if (sums.count)
        list_step(tally, current, sums, ids, list, err);
}

bool cm_step_tally_finish(cm_step_tally *tally, const uint32_t *ids, cm_totals *totals, cm_error *err)
{
    const cm_team *team = tally->space.team;
    cm_spool list = {.memory = SIZE_MAX};
    pass_all_on(tally, err);
    free_steps(tally);
    if (cm_sort_finish(&tally->sort, err))
        merge_parts(tally, ids, &list, err);
    cm_sort_free(&tally->sort);
    uint64_t sums[] = {list.recent.length / sizeof(cm_step), tally->tied_times, tally->overlaps};
    cm_team_sum(team, sums, CM_COUNT_OF(sums));
    check_fits(tally, sums[0], ONCE_MERGED, err);
    bool collected = cm_collect(team, &list, err);
    totals->steps = (void *)list.recent.bytes;
    totals->step_count = list.recent.length / sizeof(cm_step);
    totals->quality.tied_times = sums[1];
    totals->quality.overlaps = sums[2];
    return collected;
}
