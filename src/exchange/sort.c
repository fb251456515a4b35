#include "exchange/sort.h"

#include <stdlib.h>

#include "base/hash.h"
#include "exchange/collect.h"
#include "exchange/shuffle.h"
#include "spill/sorter.h"

/* A range is bounded by a prefix of a key. Longer common prefixes cost balance, never order. */
#define BOUND_LENGTH ((size_t)256)

/* Sorting less than this is quicker than sending it, so small sorts use few ranks. */
#define LEAST_RANGE (64 * CM_KIB)

cm_sort cm_sort_new(cm_workspace space)
{
    return (cm_sort){.space = space, .pairs = cm_spool_new(space.scratch, space.memory / 4)};
}

void cm_sort_free(cm_sort *sort)
{
    cm_spool_free(&sort->pairs);
    cm_sorter_free(sort->sorter);
    sort->sorter = NULL;
}

bool cm_sort_add(cm_sort *sort, cm_pair pair, cm_error *err)
{
    /* Reservoir sampling, with a hash of the count for chance. */
    uint64_t place = sort->count++;
    if (place >= CM_SORT_SAMPLES) {
        uint64_t chance = cm_hash((cm_text){(const char *)&place, sizeof place});
        place = (uint64_t)((cm_sum)chance * sort->count >> 64);
    }
    if (place < CM_SORT_SAMPLES)
        sort->sampled[place] = cm_spool_size(&sort->pairs);
    return cm_pair_spool(&sort->pairs, pair, err);
}

/* Each sample is a key with the number of bytes that it stands for. */
static void list_samples(const cm_sort *sort, cm_spool *samples, cm_error *err)
{
    size_t count = CM_MIN(sort->count, CM_SORT_SAMPLES);
    cm_spool_reader reader = {.spool = &sort->pairs};
    for (size_t i = 0; i < count && cm_ok(err); i++) {
        cm_pair pair;
        reader.offset = sort->sampled[i];
        reader.ready = (cm_text){0};
        if (!cm_pair_next(&reader, &pair, err))
            break;
        uint64_t weight = cm_spool_size(&sort->pairs) / count;
        pair.key.length = CM_MIN(pair.key.length, BOUND_LENGTH);
        cm_pair_spool(samples, (cm_pair){pair.key, {(const char *)&weight, sizeof weight}}, err);
    }
    cm_spool_reader_free(&reader);
}

/* On rank 0: lists the key at which each range but the first begins. */
static void choose_bounds(const cm_sort *sort, const cm_spool *samples, uint64_t range_bytes,
                          cm_buffer *bounds, cm_error *err)
{
    cm_sorter *sorter = cm_sorter_new(sort->space.scratch, sort->space.memory / 2, err);
    cm_spool_reader reader = {.spool = samples};
    cm_pair sample;
    while (sorter && cm_pair_next(&reader, &sample, err) && cm_sorter_add(sorter, sample, err)) {
    }
    uint64_t passed = 0, ranges = 1;
    while (cm_ok(err) && ranges < sort->space.team->size && cm_sorter_next(sorter, &sample, err)) {
        if (passed >= ranges * range_bytes && cm_pair_append(bounds, (cm_pair){.key = sample.key}, err))
            ranges++;
        passed += cm_load64(sample.value.bytes);
    }
    cm_spool_reader_free(&reader);
    cm_sorter_free(sorter);
}

static bool agree_on_bounds(const cm_sort *sort, uint64_t total, cm_buffer *bounds, cm_error *err)
{
    const cm_team *team = sort->space.team;
    cm_spool samples = cm_spool_new(sort->space.scratch, sort->space.memory / 8);
    list_samples(sort, &samples, err);
    if (cm_collect(team, &samples, err) && team->rank == 0)
        choose_bounds(sort, &samples, CM_MAX(total / team->size, LEAST_RANGE), bounds, err);
    cm_spool_free(&samples);
    return cm_team_broadcast_buffer(team, bounds, err);
}

typedef struct {
    cm_spool_reader reader;
    cm_text *bounds;
    size_t bound_count;
} router;

static size_t range_of(const router *route, cm_text key)
{
    size_t low = 0;
    for (size_t high = route->bound_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (cm_text_compare(key, route->bounds[middle]) < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static size_t route_pair(void *context, cm_shuffle *shuffle, cm_error *err)
{
    router *route = context;
    cm_pair pair;
    if (!cm_pair_next(&route->reader, &pair, err) ||
        !cm_pair_append(&shuffle->lanes[range_of(route, pair.key)], pair, err))
        return 0;
    return cm_pair_size(pair);
}

static bool take_pairs(void *context, uint32_t range, cm_text pairs, cm_error *err)
{
    cm_sort *sort = context;
    (void)range;
    for (size_t at = 0; at < pairs.length; at += cm_pair_size(cm_pair_at(pairs.bytes + at)), sort->received++)
        if (!cm_sorter_add(sort->sorter, cm_pair_at(pairs.bytes + at), err))
            return false;
    return true;
}

static bool route_pairs(cm_sort *sort, const cm_buffer *bounds, cm_error *err)
{
    cm_workspace space = sort->space;
    router route = {.reader = {.spool = &sort->pairs}};
    route.bounds = cm_allocate(space.team->size, sizeof *route.bounds, err);
    for (size_t at = 0; route.bounds && at < bounds->length;
         at += cm_pair_size(cm_pair_at(bounds->bytes + at)))
        route.bounds[route.bound_count++] = cm_pair_at(bounds->bytes + at).key;
    sort->sorter = cm_sorter_new(space.scratch, space.memory / 2, err);

    cm_shuffle shuffle;
    cm_shuffle_plan plan = {.bucket_count = (uint32_t)space.team->size,
                            .round_bytes = cm_workspace_round(space),
                            .compress = space.compress,
                            .sink = {take_pairs, sort}};
    bool routed =
        cm_shuffle_init(&shuffle, space.team, plan, err) && cm_shuffle_all(&shuffle, route_pair, &route, err);
    cm_shuffle_free(&shuffle);
    cm_spool_reader_free(&route.reader);
    free(route.bounds);
    return routed;
}

/* This spares a small sort the sampling, and a round in which every rank meets every other. */
static bool sort_on_first_rank(cm_sort *sort, cm_error *err)
{
    const cm_team *team = sort->space.team;
    if (cm_collect(team, &sort->pairs, err) && team->rank == 0) {
        cm_spool_reader reader = {.spool = &sort->pairs};
        sort->sorter = cm_sorter_new(sort->space.scratch, sort->space.memory / 2, err);
        for (cm_pair pair; cm_ok(err) && cm_pair_next(&reader, &pair, err); sort->received++)
            cm_sorter_add(sort->sorter, pair, err);
        cm_spool_reader_free(&reader);
    }
    return cm_team_agree(team, err);
}

bool cm_sort_finish(cm_sort *sort, cm_error *err)
{
    uint64_t total = cm_spool_size(&sort->pairs);
    cm_team_sum(sort->space.team, &total, 1);
    cm_buffer bounds = {0};
    bool sorted = total <= 2 * LEAST_RANGE
                      ? sort_on_first_rank(sort, err)
                      : agree_on_bounds(sort, total, &bounds, err) && route_pairs(sort, &bounds, err);
    cm_buffer_free(&bounds);
    cm_spool_free(&sort->pairs);
    return sorted;
}

bool cm_sort_next(cm_sort *sort, cm_pair *pair, cm_error *err)
{
    return sort->sorter && cm_sorter_next(sort->sorter, pair, err);
}
