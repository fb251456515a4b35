/* Counts variants, however many there are: each rank combines what it can, and the rest is merged by hash. */
#pragma once

#include "analyses/batch.h"
#include "analyses/totals.h"
#include "base/dictionary.h"
#include "exchange/workspace.h"
#include "spill/pair.h"

/* A variant's key has its activity ids, each big-endian in as few bytes as the log's activities need. So keys
 * sort as the variants do. */
static inline size_t cm_variant_width(size_t activity_count)
{
    return activity_count <= 1 << 8 ? 1 : activity_count <= 1 << 16 ? 2 : 3;
}

static inline char *cm_variant_put(char *key, uint32_t activity, size_t width)
{
    cm_store32(key, __builtin_bswap32(activity << (32 - 8 * width)));
    return key + width;
}

/* The key must be padded. */
static inline uint32_t cm_variant_step(cm_text key, size_t index, size_t width)
{
    return __builtin_bswap32(cm_load32(key.bytes + index * width)) >> (32 - 8 * width);
}

typedef struct __attribute__((packed)) {
    uint64_t cases;
    cm_sum duration; /* of them together */
} cm_variant_sums;

static inline cm_variant_sums cm_variant_sums_of(cm_pair variant)
{
    cm_variant_sums sums;
    memcpy(&sums, variant.value.bytes, sizeof sums);
    return sums;
}

/* Zeroed is empty. */
typedef struct {
    cm_workspace space;
    size_t width;
    bool combine;
    cm_dictionary index;
    cm_variant_sums *sums; /* by the id in `index` */
    size_t capacity;
    cm_spool pairs; /* from keys to cm_variant_sums; after the merge, this rank's distinct ones */
    uint64_t count; /* after the merge: of the distinct ones on all ranks */
} cm_variant_tally;

/* Not collective. Release it with cm_variant_tally_free. */
cm_variant_tally cm_variant_tally_new(cm_workspace space, size_t activity_count, bool combine);
void cm_variant_tally_free(cm_variant_tally *tally);

/* Not collective: count one case, whose key must be padded, or those that ended in a batch. */
bool cm_variant_tally_add(cm_variant_tally *tally, cm_text key, int64_t duration, cm_error *err);
bool cm_variant_tally_add_batch(cm_variant_tally *tally, const cm_batch *batch, cm_error *err);

/* Collective, once. */
bool cm_variant_tally_merge(cm_variant_tally *tally, cm_error *err);

/* Takes a variant with its rank, which counts from 1. */
typedef struct {
    bool (*take)(void *context, uint64_t rank, cm_pair variant, cm_error *err);
    void *context;
} cm_ranked_sink;

/* Collective, after the merge: each rank's sink gets a range of the `wanted` most frequent, in
 * their order. */
bool cm_variant_tally_rank(const cm_variant_tally *tally, uint64_t wanted, cm_ranked_sink sink,
                           cm_error *err);

/* Collective, after the merge: gives rank 0 the `wanted` most frequent as cm_variant_totals, in their order.
 * `ids` renumbers the activities, or is NULL. The caller frees the spool. */
bool cm_variant_tally_top(const cm_variant_tally *tally, uint64_t wanted, const uint32_t *ids, cm_spool *top,
                          cm_error *err);
