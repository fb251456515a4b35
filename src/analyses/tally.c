#include "analyses/tally.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/number.h"
#include "exchange/partner.h"

cm_tally *cm_tally_new(cm_tally_plan plan, cm_error *err)
{
    cm_tally *tally = cm_allocate(1, sizeof *tally, err);
    cm_workspace quarter = cm_workspace_part(plan.space, 4);
    if (tally) {
        tally->plan = plan;
        tally->own_events = UINT64_MAX;
        cm_node_tally_init(&tally->nodes, cm_workspace_part(plan.space, 2), plan.names, plan.rows, err);
        cm_step_tally_init(&tally->steps, quarter, plan.names.activity_count, err);
        cm_time_tally_init(&tally->times);
        tally->variants = cm_variant_tally_new(quarter, plan.names.activity_count, plan.combine);
    }
    if (cm_team_agree(plan.space.team, err))
        return tally;
    cm_tally_free(tally);
    return NULL;
}

void cm_tally_free(cm_tally *tally)
{
    if (!tally)
        return;
    cm_node_tally_free(&tally->nodes);
    cm_step_tally_free(&tally->steps);
    cm_variant_tally_free(&tally->variants);
    cm_buffer_free(&tally->batch.keys);
    free(tally);
}

/* Keeps what the open case needs of the batch. */
static void begin_next_batch(cm_batch *batch)
{
    size_t finished = batch->span_count ? batch->spans[batch->span_count - 1].key_end : 0;
    if (finished)
        memmove(batch->keys.bytes, batch->keys.bytes + finished, batch->keys.length -= finished);
    batch->spans[0] = batch->spans[batch->span_count];
    batch->events[0] = batch->events[batch->count];
    batch->cases[0] = batch->cases[batch->count];
    batch->count = batch->follower_count = batch->span_count = 0;
}

static bool count_batch(cm_tally *tally, cm_error *err)
{
    cm_batch *batch = &tally->batch;
    cm_time_tally_add(&tally->times, batch);
    bool counted = cm_node_tally_add(&tally->nodes, batch, err) &&
                   cm_step_tally_add(&tally->steps, batch, err) &&
                   cm_variant_tally_add_batch(&tally->variants, batch, err);
    tally->events += batch->count;
    begin_next_batch(batch);
    return counted;
}

/* The batch and its keys must have room. */
CM_INLINE void add_events(cm_tally *restrict tally, const cm_event *restrict events, size_t count)
{
    cm_batch *batch = &tally->batch;
    const size_t width = tally->variants.width, first = batch->count + 1;
    const uint64_t number = tally->cases;
    size_t opens = batch->cases[first - 1] != number, followers = batch->follower_count;
    char *restrict key = batch->keys.bytes + batch->keys.length;
    cm_case_span *span = &batch->spans[batch->span_count];
    cm_time end = span->end;
    for (size_t i = 0; i < count; i++) {
        batch->events[first + i] = events[i];
        batch->cases[first + i] = number;
        batch->followers[followers + i] = (uint16_t)(first + i + opens);
        key = cm_variant_put(key, events[i].activity, width);
        end = CM_MAX(end, events[i].end);
    }
    batch->count += count;
    batch->follower_count += count - opens;
    batch->keys.length += count * width;
    span->end = end;
}

static void open_case(cm_tally *tally, const cm_event *first)
{
    cm_case_span *span = &tally->batch.spans[tally->batch.span_count];
    span->start = span->end = first->start;
    span->first_activity = first->activity;
    span->first_resource = first->resource;
    tally->cases++;
    tally->case_length = 0;
}

static void close_case(cm_tally *tally, const cm_event *last)
{
    cm_case_span *span = &tally->batch.spans[tally->batch.span_count++];
    span->last_activity = last->activity;
    span->last_resource = last->resource;
    span->key_end = tally->batch.keys.length;
    tally->largest_case = CM_MAX(tally->largest_case, tally->case_length);
}

static bool refuse_long_case(cm_text id, uint64_t limit, cm_error *err)
{
    return cm_fail(err,
                   "case %s has more than %s events, and its variant outgrows the memory; check that --case "
                   "names the right column, or raise --memory",
                   cm_show(id).text, cm_show_count(limit).text);
}

static bool take(void *context, const cm_case *stretch, cm_error *err)
{
    cm_tally *tally = context;
    const cm_event *next = stretch->events, *end = next + stretch->count;
    if (stretch->opens)
        open_case(tally, next);
    tally->case_length += stretch->count;
    if (tally->case_length > tally->plan.longest_case)
        return refuse_long_case(stretch->id, tally->plan.longest_case, err);
    if (!cm_buffer_reserve(&tally->batch.keys, stretch->count * tally->variants.width, err))
        return false;
    for (size_t count; next < end; next += count) {
        if (tally->batch.count == CM_BATCH_EVENTS && !count_batch(tally, err))
            return false;
        count = CM_MIN((size_t)(end - next), CM_BATCH_EVENTS - tally->batch.count);
        add_events(tally, next, count);
    }
    if (stretch->closes)
        close_case(tally, end - 1);
    return true;
}

cm_case_sink cm_tally_sink(cm_tally *tally)
{
    return (cm_case_sink){take, tally};
}

void cm_tally_own_cases_end(cm_tally *tally)
{
    tally->own_events = tally->events + tally->batch.count;
}

/* Whoever counted them. */
static uint64_t owned_events(const cm_tally *tally)
{
    uint64_t own = CM_MIN(tally->own_events, tally->events);
    return own + cm_partner_swap(tally->plan.space.team, tally->events - own);
}

static bool count_all(cm_tally *tally, cm_totals *totals, cm_error *err)
{
    count_batch(tally, err);
    cm_buffer_free(&tally->batch.keys);
    uint64_t sums[] = {tally->events, tally->cases};
    int64_t most[] = {(int64_t)tally->largest_case, (int64_t)owned_events(tally)};
    cm_team_sum(tally->plan.space.team, sums, CM_COUNT_OF(sums));
    bool counted = cm_team_agree_on_most(tally->plan.space.team, most, CM_COUNT_OF(most), err);
    *totals = (cm_totals){
        .events = sums[0], .cases = sums[1], .largest_case = (uint64_t)most[0], .timed = tally->plan.timed};
    tally->imbalance = sums[0] ? (double)most[1] * (double)tally->plan.space.team->size / (double)sums[0] : 1;
    return counted;
}

bool cm_tally_finish(cm_tally *tally, uint64_t variants, cm_totals *totals, cm_error *err)
{
    const uint32_t *activity_ids = tally->nodes.activity_ids;
    bool finished = count_all(tally, totals, err) && cm_node_tally_finish(&tally->nodes, totals, err) &&
                    cm_step_tally_finish(&tally->steps, activity_ids, totals, err) &&
                    cm_time_tally_finish(&tally->times, tally->plan.space.team, totals, err) &&
                    cm_variant_tally_merge(&tally->variants, err) &&
                    cm_variant_tally_top(&tally->variants, variants, activity_ids, &totals->variants, err);
    totals->variant_count = tally->variants.count;
    if (!totals->timed)
        totals->quality.tied_times = 0;
    return finished;
}
