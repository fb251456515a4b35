#include "join/repartition.h"

#include "exchange/shuffle.h"
#include "join/key_filter.h"
#include "spill/pair_blocks.h"

#define BLOCK (16 * CM_KIB)
#define BUCKET (512 * CM_KIB) /* which is joined in the cache */
#define MOST_BUCKETS 4096

typedef struct {
    cm_lookup *lookup;
    cm_key_filter filter; /* of a semi-join; otherwise without words */
    uint32_t bucket_count;
    cm_buckets *rows, *requests; /* those whose keys are this rank's */
    cm_pair_blocks blocks;

    /* A bucket too large for memory is joined in several passes, each with a part of its rows. */
    uint32_t bucket, pass, passes;
    cm_text unanswered;
} meeting;

static bool fill_filter(meeting *m, cm_error *err)
{
    cm_lookup *lookup = m->lookup;
    const cm_team *team = lookup->space.team;
    m->filter.count = 1 + CM_MIN(lookup->request_count / CM_KEYS_PER_FILTER_WORD, lookup->space.memory / 64);
    m->filter.words = cm_map(m->filter.count * sizeof(uint64_t), err);
    if (!cm_team_agree(team, err))
        return false;
    cm_pair_blocks blocks = {.buckets = lookup->requests};
    cm_pair pairs[CM_INDEX_BATCH];
    for (cm_text block; (block = cm_pair_blocks_next(&blocks, BLOCK, err)).length;)
        for (size_t count; (count = cm_pairs_take(&block, pairs));)
            for (size_t i = 0; i < count; i++)
                cm_key_filter_add(m->filter, pairs[i].key);
    cm_pair_blocks_free(&blocks);
    cm_team_unite(team, m->filter.words, m->filter.count);
    lookup->moved_bytes += team->size > 1 ? m->filter.count * sizeof(uint64_t) : 0;
    return cm_team_agree(team, err);
}

static void drop_filter(meeting *m)
{
    cm_unmap(m->filter.words, m->filter.count * sizeof(uint64_t));
    m->filter.words = NULL;
}

/* A semi-join pays if most rows are not asked for, and would cross a network. Within a node, moving them is
 * quicker than filtering them. */
static bool choose_strategy(meeting *m, cm_error *err)
{
    cm_lookup *lookup = m->lookup;
    if (lookup->strategy == CM_JOIN_AUTO && lookup->space.team->nodes == 1)
        lookup->strategy = CM_JOIN_REPARTITION;
    if (lookup->strategy != CM_JOIN_REPARTITION && !fill_filter(m, err))
        return false;
    if (lookup->strategy == CM_JOIN_AUTO)
        lookup->strategy = 2 * cm_key_filter_estimate(m->filter) <= (double)lookup->row_count
                               ? CM_JOIN_SEMI
                               : CM_JOIN_REPARTITION;
    if (lookup->strategy == CM_JOIN_REPARTITION)
        drop_filter(m);
    return true;
}

/* Of a row that nobody asks for, only a digest goes with its key: enough to notice a conflict. */
static size_t route_block(void *context, cm_shuffle *shuffle, cm_error *err)
{
    meeting *m = context;
    cm_text block = cm_pair_blocks_next(&m->blocks, BLOCK, err);
    const size_t size = block.length;
    cm_pair pairs[CM_INDEX_BATCH];
    for (size_t count; (count = cm_pairs_take(&block, pairs));)
        for (cm_pair *pair = pairs; pair < pairs + count; pair++) {
            uint64_t digest;
            if (m->filter.words && pair->value.length > sizeof digest &&
                !cm_key_filter_admits(m->filter, pair->key)) {
                digest = cm_hash(pair->value);
                pair->value = (cm_text){(const char *)&digest, sizeof digest};
            }
            cm_buffer *lane = &shuffle->lanes[cm_hash_share(cm_padded_hash(pair->key), m->bucket_count)];
            if (!cm_pair_append(lane, *pair, err))
                return 0;
        }
    return size;
}

static bool shuffle_all(meeting *m, uint32_t lanes, cm_lane_filler *fill, cm_bucket_sink sink, cm_error *err)
{
    cm_workspace space = m->lookup->space;
    cm_shuffle shuffle;
    cm_shuffle_plan plan = {lanes, cm_workspace_round(space), space.compress, sink};
    bool sent = cm_shuffle_init(&shuffle, space.team, plan, err) && cm_shuffle_all(&shuffle, fill, m, err);
    cm_shuffle_free(&shuffle);
    return sent;
}

/* Frees *from. */
static bool route(meeting *m, cm_buckets **from, cm_buckets **to, size_t memory, cm_error *err)
{
    cm_workspace space = m->lookup->space;
    *to = cm_buckets_new(m->bucket_count, m->bucket_count / (uint32_t)space.team->size, space.scratch, memory,
                         err);
    m->blocks.buckets = *from;
    cm_pair_blocks_seek(&m->blocks, 0);
    bool routed = shuffle_all(m, m->bucket_count, route_block, cm_buckets_sink(*to), err);
    cm_buckets_free(*from);
    *from = NULL;
    return routed;
}

static bool index_rows(meeting *m, cm_error *err)
{
    cm_lookup *lookup = m->lookup;
    uint64_t size = cm_buckets_size(m->rows, m->bucket) / m->passes;
    cm_index_reset(&lookup->index, size, (size_t)((cm_sum)size * lookup->row_count / lookup->row_bytes), err);
    m->blocks.buckets = m->rows;
    cm_pair_blocks_seek(&m->blocks, m->bucket);
    cm_pair pairs[CM_INDEX_BATCH];
    for (cm_text block; cm_ok(err) && (block = cm_pair_blocks_next(&m->blocks, BLOCK, err)).length;)
        for (size_t count; cm_ok(err) && (count = cm_pairs_take(&block, pairs));) {
            size_t own = 0;
            for (size_t i = 0; i < count; i++)
                if (m->passes == 1 || cm_hash_share(cm_hash_seeded(pairs[i].key, 1), m->passes) == m->pass)
                    pairs[own++] = pairs[i];
            cm_index_add(&lookup->index, pairs, own, err);
        }
    return cm_ok(err);
}

/* Indexes the next rows, and turns to their requests. False at the end, and on failure. */
static bool next_pass(meeting *m, cm_error *err)
{
    const uint64_t room = CM_MAX(m->lookup->space.memory / 8, 2 * BUCKET);
    for (m->pass++; m->pass >= m->passes; m->pass = 0) {
        if (++m->bucket == m->bucket_count)
            return false;
        m->passes = (uint32_t)((cm_buckets_size(m->rows, m->bucket) + room - 1) / room);
    }
    if (!index_rows(m, err))
        return false;
    m->blocks.buckets = m->requests;
    cm_pair_blocks_seek(&m->blocks, m->bucket);
    return true;
}

/* An answer is the asker's window, and the row. */
static size_t answer_batch(void *context, cm_shuffle *shuffle, cm_error *err)
{
    meeting *m = context;
    while (m->unanswered.length == 0) {
        if (m->passes)
            m->unanswered = cm_pair_blocks_next(&m->blocks, BLOCK, err);
        if (m->unanswered.length == 0 && (!cm_ok(err) || !next_pass(m, err)))
            return 0;
    }
    cm_pair requests[CM_INDEX_BATCH];
    cm_text keys[CM_INDEX_BATCH] = {0}, values[CM_INDEX_BATCH];
    size_t count = cm_pairs_take(&m->unanswered, requests), size = count;
    for (size_t i = 0; i < count; i++)
        keys[i] = requests[i].key;
    cm_index_find(&m->lookup->index, keys, count, values);
    for (size_t i = 0; i < count; i++) {
        if (!values[i].bytes)
            continue;
        cm_asker asker;
        memcpy(&asker, requests[i].value.bytes, sizeof asker);
        cm_pair row = {keys[i], values[i]};
        if (!cm_buffer_append(&shuffle->lanes[asker.rank], &asker.window, sizeof asker.window, err) ||
            !cm_pair_append(&shuffle->lanes[asker.rank], row, err))
            return 0;
        size += cm_pair_size(row);
    }
    return size;
}

static bool take_answers(void *answers, uint32_t rank, cm_text bytes, cm_error *err)
{
    (void)rank;
    for (const char *at = bytes.bytes; at < bytes.bytes + bytes.length;) {
        cm_text row = {at + sizeof(uint32_t), cm_pair_size(cm_pair_at(at + sizeof(uint32_t)))};
        if (!cm_buckets_append(answers, cm_load32(at), row, err))
            return false;
        at = row.bytes + row.length;
    }
    return true;
}

bool cm_repartition(cm_lookup *lookup, cm_error *err)
{
    const uint32_t ranks = (uint32_t)lookup->space.team->size;
    const size_t memory = lookup->space.memory;
    meeting m = {.lookup = lookup,
                 .bucket_count =
                     ((uint32_t)CM_MIN(lookup->row_bytes / BUCKET, MOST_BUCKETS) / ranks + 1) * ranks,
                 .bucket = UINT32_MAX};
    bool joined = choose_strategy(&m, err) && route(&m, &lookup->rows, &m.rows, memory / 4, err);
    drop_filter(&m);
    joined = joined && route(&m, &lookup->requests, &m.requests, memory / 8, err) &&
             shuffle_all(&m, ranks, answer_batch, (cm_bucket_sink){take_answers, lookup->answers}, err);
    cm_pair_blocks_free(&m.blocks);
    cm_buckets_free(m.rows);
    cm_buckets_free(m.requests);
    return joined;
}
