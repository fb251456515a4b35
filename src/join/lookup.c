#include "join/lookup.h"

#include <stdlib.h>

#include "base/varint.h"
#include "exchange/collect.h"
#include "join/repartition.h"
#include "spill/pair_blocks.h"

#define BLOCK (64 * CM_KIB)
#define NO_WINDOW SIZE_MAX

bool cm_lookup_init(cm_lookup *lookup, cm_workspace space, cm_error *err)
{
    *lookup = (cm_lookup){.space = space, .window = NO_WINDOW};
    lookup->rows = cm_buckets_new(1, 1, space.scratch, space.memory / 4, err);
    lookup->requests = cm_buckets_new(1, 1, space.scratch, space.memory / 8, err);
    return lookup->rows && lookup->requests;
}

void cm_lookup_free(cm_lookup *lookup)
{
    cm_buffer_free(&lookup->conflict);
    cm_buckets_free(lookup->rows);
    cm_buckets_free(lookup->requests);
    cm_buckets_free(lookup->answers);
    free(lookup->window_ends);
    cm_index_free(&lookup->index);
    *lookup = (cm_lookup){0};
}

bool cm_lookup_add(cm_lookup *lookup, cm_text pairs, uint64_t count, cm_error *err)
{
    lookup->row_count += count;
    lookup->row_bytes += pairs.length;
    return cm_buckets_append(lookup->rows, 0, pairs, err);
}

static bool index_block(cm_index *index, cm_text block, cm_error *err)
{
    cm_pair pairs[CM_INDEX_BATCH];
    while (block.length && cm_ok(err))
        cm_index_add(index, pairs, cm_pairs_take(&block, pairs), err);
    return cm_ok(err);
}

static bool agree_on_conflict(cm_lookup *lookup, cm_error *err)
{
    cm_buffer all = {0};
    cm_text least = {0};
    if (lookup->index.conflict.length)
        cm_counted_append(&all, cm_buffer_text(&lookup->index.conflict), err);
    bool collected = cm_collect_everywhere(lookup->space.team, &all, err);
    for (const char *at = all.bytes; collected && (size_t)(at - all.bytes) < all.length;) {
        cm_text key = cm_counted_take(&at);
        least = !least.length || cm_text_compare(key, least) < 0 ? key : least;
    }
    cm_buffer_append(&lookup->conflict, least.bytes, least.length, err);
    cm_buffer_free(&all);
    return cm_team_agree(lookup->space.team, err);
}

static bool broadcast(cm_lookup *lookup, cm_error *err)
{
    const cm_team *team = lookup->space.team;
    const size_t piece = CM_MAX(cm_workspace_round(lookup->space) / team->size, CM_KIB);
    cm_pair_blocks own = {.buckets = lookup->rows};
    cm_buffer all = {0};
    lookup->strategy = CM_JOIN_BROADCAST;
    lookup->moved_bytes = cm_buckets_size(lookup->rows, 0) * (team->size - 1);
    cm_index_reset(&lookup->index, lookup->row_bytes, lookup->row_count, err);
    do {
        cm_text block = cm_pair_blocks_next(&own, piece, err);
        all.length = 0;
        cm_buffer_append(&all, block.bytes, block.length, err);
        if (!cm_collect_everywhere(team, &all, err))
            break;
        index_block(&lookup->index, cm_buffer_text(&all), err);
    } while (all.length);
    cm_buffer_free(&all);
    cm_pair_blocks_free(&own);
    cm_buckets_free(lookup->rows);
    lookup->rows = NULL;
    return agree_on_conflict(lookup, err);
}

static uint64_t indexed_size(const cm_lookup *lookup)
{
    return lookup->row_bytes + lookup->row_count * CM_INDEX_OVERHEAD;
}

bool cm_lookup_settle(cm_lookup *lookup, cm_join_strategy wish, uint64_t second_pass, cm_error *err)
{
    const cm_team *team = lookup->space.team;
    cm_team_sum(team, &lookup->row_count, 1);
    cm_team_sum(team, &lookup->row_bytes, 1);
    uint64_t size = indexed_size(lookup);
    bool fits = size <= lookup->space.memory / 8 * 5;
    /* After a broadcast each rank indexes the whole table; otherwise they share it, and the second pass. */
    bool pays = size <= CM_MIB + (size + second_pass) / team->size;
    if (fits && (wish == CM_JOIN_BROADCAST || (wish == CM_JOIN_AUTO && pays)))
        return broadcast(lookup, err);
    lookup->strategy = wish == CM_JOIN_BROADCAST ? CM_JOIN_AUTO : wish;
    return cm_team_agree(team, err);
}

static uint64_t mean_row_size(const cm_lookup *lookup)
{
    return CM_MAX(lookup->row_bytes / CM_MAX(lookup->row_count, 1), CM_PAIR_HEAD);
}

uint64_t cm_lookup_window_keys(const cm_lookup *lookup)
{
    return lookup->space.memory / 8 / (mean_row_size(lookup) + CM_INDEX_OVERHEAD) + 1;
}

bool cm_lookup_ask(cm_lookup *lookup, const cm_text *keys, size_t count, cm_error *err)
{
    const cm_asker asker = {(uint32_t)lookup->space.team->rank, (uint32_t)lookup->window_count};
    cm_pair requests[CM_INDEX_BATCH];
    size_t asked = 0;
    for (size_t i = 0; i < count; i++) {
        requests[asked] = (cm_pair){keys[i], {(const char *)&asker, sizeof asker}};
        asked += keys[i].length > 0;
    }
    return asked == 0 || cm_index_add(&lookup->index, requests, asked, err);
}

static bool close_window(cm_lookup *lookup, cm_error *err)
{
    if (!CM_RESERVE(lookup->window_ends, lookup->window_capacity, lookup->window_count + 1, err))
        return false;
    lookup->window_ends[lookup->window_count++] = lookup->steps;
    lookup->request_count += lookup->index.count;
    return cm_buckets_append(lookup->requests, 0, cm_index_pairs(&lookup->index), err) &&
           cm_index_reset(&lookup->index, 0, lookup->index.count, err);
}

bool cm_lookup_end_step(cm_lookup *lookup, cm_error *err)
{
    lookup->steps++;
    bool full = lookup->index.count >= cm_lookup_window_keys(lookup) ||
                lookup->index.length >= lookup->space.memory / 8;
    return !full || close_window(lookup, err);
}

bool cm_lookup_answer(cm_lookup *lookup, cm_error *err)
{
    cm_workspace space = lookup->space;
    close_window(lookup, err);
    cm_index_free(&lookup->index);
    cm_team_sum(space.team, &lookup->request_count, 1);
    uint32_t windows = (uint32_t)lookup->window_count;
    lookup->answers = cm_buckets_new(windows, windows, space.scratch, space.memory / 4, err);
    uint64_t moved_before = space.team->shuffle_bytes;
    bool answered = cm_team_agree(space.team, err) && cm_repartition(lookup, err);
    lookup->moved_bytes += space.team->shuffle_bytes - moved_before;
    return answered && agree_on_conflict(lookup, err);
}

bool cm_lookup_enter_step(cm_lookup *lookup, uint64_t step, cm_error *err)
{
    if (!lookup->answers)
        return true;
    size_t window = step == 0 || lookup->window == NO_WINDOW ? 0 : lookup->window;
    while (window + 1 < lookup->window_count && step >= lookup->window_ends[window])
        window++;
    if (window == lookup->window)
        return true;
    lookup->window = window;
    uint64_t size = cm_buckets_size(lookup->answers, (uint32_t)window);
    cm_pair_blocks blocks = {.buckets = lookup->answers, .bucket = (uint32_t)window};
    cm_index_reset(&lookup->index, size, size / mean_row_size(lookup), err);
    for (cm_text block; cm_ok(err) && (block = cm_pair_blocks_next(&blocks, BLOCK, err)).length;)
        index_block(&lookup->index, block, err);
    cm_pair_blocks_free(&blocks);
    return cm_ok(err);
}

size_t cm_lookup_claim(const cm_lookup *lookup)
{
    return cm_lookup_needs_asking(lookup) ? lookup->space.memory : indexed_size(lookup);
}
