#include "analyses/tallies/variant_counts.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/padded.h"
#include "exchange/shuffle.h"
#include "spill/pair_blocks.h"

/* The frequent variants fit in the cache, and combining the rare ones would gain little. */
#define MOST_COMBINED_BYTES (512 * CM_KIB)
#define BYTES_PER_ENTRY 48 /* beside its key */
#define MERGED_AT_ONCE (256 * CM_KIB)
#define AT_ONCE 256
#define MOST_BUCKETS 8192
#define MOST_PARTS 65536 /* of a bucket */

cm_variant_tally cm_variant_tally_new(cm_workspace space, size_t activity_count, bool combine)
{
    return (cm_variant_tally){.space = space,
                              .width = cm_variant_width(activity_count),
                              .combine = combine,
                              .pairs = cm_spool_new(space.scratch, space.memory / 3)};
}

void cm_variant_tally_free(cm_variant_tally *tally)
{
    cm_dictionary_free(&tally->index);
    free(tally->sums);
    cm_spool_free(&tally->pairs);
    *tally = (cm_variant_tally){0};
}

static bool spool_variant(cm_variant_tally *tally, cm_text key, const cm_variant_sums *sums, cm_error *err)
{
    return cm_pair_spool(&tally->pairs, (cm_pair){key, {(const char *)sums, sizeof *sums}}, err);
}

static bool flush(cm_variant_tally *tally, cm_error *err)
{
    for (size_t id = 0; id < tally->index.count && cm_ok(err); id++)
        spool_variant(tally, cm_dictionary_text(&tally->index, id), &tally->sums[id], err);
    cm_dictionary_clear(&tally->index);
    return cm_ok(err);
}

/* The same for keys of every short length, since their lengths vary at random. */
CM_INLINE uint64_t hash_of(cm_text key)
{
    if (CM_UNLIKELY(key.length > CM_SHORT_TEXT))
        return cm_hash(key);
    uint64_t hash = key.length;
    for (size_t i = 0; i < CM_SHORT_TEXT / 8; i++)
        hash = cm_fold_product(hash + cm_short_word(key, i), UINT64_C(0x9e3779b97f4a7c15));
    return hash;
}

CM_INLINE bool combine(cm_variant_tally *tally, cm_text key, uint64_t hash, uint64_t cases, cm_sum duration,
                       cm_error *err)
{
    uint32_t id = cm_dictionary_find_padded(&tally->index, key, hash);
    if (id == CM_NO_ID) {
        id = cm_dictionary_add_hashed(&tally->index, key, hash, err);
        if (id == CM_NO_ID || !CM_RESERVE(tally->sums, tally->capacity, tally->index.count, err))
            return false;
        tally->sums[id] = (cm_variant_sums){0};
    }
    tally->sums[id].cases += cases;
    tally->sums[id].duration += duration;
    return true;
}

CM_INLINE bool add_case(cm_variant_tally *tally, cm_text key, uint64_t hash, int64_t duration, cm_error *err)
{
    return tally->combine ? combine(tally, key, hash, 1, (uint64_t)duration, err)
                          : spool_variant(tally, key, &(cm_variant_sums){1, (uint64_t)duration}, err);
}

static size_t held_by(const cm_variant_tally *tally)
{
    return tally->index.bytes.length + tally->index.count * BYTES_PER_ENTRY;
}

static bool flush_if_full(cm_variant_tally *tally, cm_error *err)
{
    return held_by(tally) < CM_MIN(MOST_COMBINED_BYTES, tally->space.memory / 4) || flush(tally, err);
}

bool cm_variant_tally_add(cm_variant_tally *tally, const cm_block *block, const cm_variant_keys *keys,
                          const cm_case_span *spans, cm_error *err)
{
    for (size_t first = 0; first < cm_block_closed(block); first += AT_ONCE) {
        const size_t count = CM_MIN(cm_block_closed(block) - first, AT_ONCE);
        uint64_t hashes[AT_ONCE];
        for (size_t i = 0; i < count; i++) {
            hashes[i] = hash_of(cm_variant_key(keys, block, first + i));
            cm_dictionary_prefetch(&tally->index, hashes[i]);
        }
        for (size_t i = 0; i < count; i++)
            if (!add_case(tally, cm_variant_key(keys, block, first + i), hashes[i],
                          spans ? spans[first + i].duration : 0, err))
                return false;
        if (!flush_if_full(tally, err))
            return false;
    }
    return true;
}

static size_t route_variant(void *reader, cm_shuffle *shuffle, cm_error *err)
{
    cm_pair pair;
    if (!cm_pair_next(reader, &pair, err) ||
        !cm_pair_append(&shuffle->lanes[cm_hash_share(hash_of(pair.key), shuffle->plan.bucket_count)], pair,
                        err))
        return 0;
    return cm_pair_size(pair);
}

static bool route(cm_variant_tally *tally, cm_buckets *buckets, uint32_t count, cm_error *err)
{
    cm_workspace space = tally->space;
    cm_spool_reader reader = {.spool = &tally->pairs};
    cm_shuffle shuffle;
    cm_shuffle_plan plan = {count, cm_workspace_round(space), space.compress, cm_buckets_sink(buckets)};
    bool routed = cm_shuffle_init(&shuffle, space.team, plan, err) &&
                  cm_shuffle_all(&shuffle, route_variant, &reader, err);
    cm_shuffle_free(&shuffle);
    cm_spool_reader_free(&reader);
    return routed;
}

/* Combines those of a bucket's variants whose second hash falls to this part. False if they outgrow the room.
 */
static bool combine_part(cm_variant_tally *tally, cm_pair_blocks *blocks, uint32_t part, uint32_t parts,
                         cm_error *err)
{
    size_t room = CM_MAX(tally->space.memory / 8, 4 * MERGED_AT_ONCE);
    for (cm_text block; cm_ok(err) && (block = cm_pair_blocks_next(blocks, MERGED_AT_ONCE, err)).length;) {
        if (held_by(tally) > room && tally->index.count > 1 && parts < MOST_PARTS)
            return false;
        for (size_t at = 0; at < block.length; at += cm_pair_size(cm_pair_at(block.bytes + at))) {
            cm_pair pair = cm_pair_at(block.bytes + at);
            if (parts == 1 || cm_hash_share(cm_hash_seeded(pair.key, 1), parts) == part)
                combine(tally, pair.key, hash_of(pair.key), cm_variant_sums_of(pair).cases,
                        cm_variant_sums_of(pair).duration, err);
        }
    }
    return true;
}

/* A bucket's size says little, since it may hold one variant many times. So a part is halved only once it
 * proves too large. */
static void merge_part(cm_variant_tally *tally, cm_pair_blocks *blocks, uint32_t bucket, uint32_t part,
                       uint32_t parts, cm_error *err)
{
    cm_pair_blocks_seek(blocks, bucket);
    if (combine_part(tally, blocks, part, parts, err)) {
        tally->count += tally->index.count;
        flush(tally, err);
        return;
    }
    cm_dictionary_clear(&tally->index);
    merge_part(tally, blocks, bucket, 2 * part, 2 * parts, err);
    merge_part(tally, blocks, bucket, 2 * part + 1, 2 * parts, err);
}

static void merge_buckets(cm_variant_tally *tally, cm_buckets *buckets, cm_error *err)
{
    cm_pair_blocks blocks = {.buckets = buckets};
    for (uint32_t bucket = 0; bucket < cm_buckets_count(buckets); bucket++)
        if (cm_buckets_size(buckets, bucket))
            merge_part(tally, &blocks, bucket, 0, 1, err);
    cm_pair_blocks_free(&blocks);
}

bool cm_variant_tally_merge(cm_variant_tally *tally, cm_error *err)
{
    cm_workspace space = tally->space;
    flush(tally, err);
    uint64_t size = cm_spool_size(&tally->pairs), ranks = space.team->size;
    cm_team_sum(space.team, &size, 1);
    uint32_t own = (uint32_t)(CM_MIN(size / MERGED_AT_ONCE, MOST_BUCKETS) / ranks + 1),
             count = own * (uint32_t)ranks;
    cm_buckets *buckets = cm_buckets_new(count, own, space.scratch, space.memory / 3, err);
    if (route(tally, buckets, count, err)) {
        cm_spool_clear(&tally->pairs);
        merge_buckets(tally, buckets, err);
    }
    cm_buckets_free(buckets);
    cm_team_sum(space.team, &tally->count, 1);
    return cm_team_agree(space.team, err);
}
