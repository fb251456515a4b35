#include "exchange/balance.h"

#include <stdlib.h>

static int largest_first(const void *a, const void *b, void *sizes)
{
    uint32_t first = cm_load32(a), second = cm_load32(b);
    int order = CM_COMPARE(((const uint64_t *)sizes)[second], ((const uint64_t *)sizes)[first]);
    return order ? order : CM_COMPARE(first, second);
}

static uint32_t lightest(const uint64_t *loads, size_t ranks)
{
    uint32_t best = 0;
    for (uint32_t rank = 1; rank < ranks; rank++)
        best = loads[rank] < loads[best] ? rank : best;
    return best;
}

/* Each rank keeps its largest buckets up to the limit. Leaves the rest in `order`, and returns their number.
 */
static uint32_t keep_up_to(uint64_t limit, const uint64_t *sizes, const uint32_t *owners, uint32_t *order,
                           uint32_t count, uint64_t *loads)
{
    uint32_t left_over = 0;
    for (uint32_t i = 0; i < count && sizes[order[i]]; i++) {
        uint64_t *load = &loads[owners[order[i]]];
        if (*load == 0 || *load + sizes[order[i]] <= limit)
            *load += sizes[order[i]];
        else
            order[left_over++] = order[i];
    }
    return left_over;
}

bool cm_balance_plan(const uint64_t *sizes, uint32_t bucket_count, size_t ranks, uint32_t *owners,
                     uint64_t *moved, cm_error *err)
{
    uint32_t *order = cm_allocate(bucket_count, sizeof *order, err);
    uint64_t *loads = cm_allocate(ranks, sizeof *loads, err), total = 0;
    if (order && loads) {
        for (uint32_t bucket = 0; bucket < bucket_count; total += sizes[bucket++])
            order[bucket] = bucket;
        qsort_r(order, bucket_count, sizeof *order, largest_first, (void *)sizes);
        /* Moving a bucket is work too, so a few percent of imbalance are left alone. */
        uint64_t mean = total / ranks, limit = mean + mean / 25 + 16 * CM_KIB;
        uint32_t left_over = keep_up_to(limit, sizes, owners, order, bucket_count, loads);
        for (uint32_t i = 0; i < left_over; i++) {
            uint32_t owner = lightest(loads, ranks);
            *moved += owner != owners[order[i]];
            owners[order[i]] = owner;
            loads[owner] += sizes[order[i]];
        }
    }
    free(order);
    free(loads);
    return cm_ok(err);
}

typedef struct {
    cm_buckets *buckets;
    uint32_t bucket;
    uint64_t offset;
} departure;

/* A bucket has one sender, so its pieces arrive in order wherever they are cut. */
static size_t send_piece(void *context, cm_shuffle *shuffle, cm_error *err)
{
    departure *next = context;
    for (; next->bucket < shuffle->plan.bucket_count; next->bucket++, next->offset = 0) {
        if (shuffle->owners[next->bucket] == shuffle->post.team->rank)
            continue;
        size_t size = CM_MIN(cm_buckets_size(next->buckets, next->bucket) - next->offset, 64 * CM_KIB);
        if (size == 0) {
            cm_buckets_empty(next->buckets, next->bucket);
            continue;
        }
        if (!cm_buckets_read(next->buckets, next->bucket, next->offset, size, &shuffle->lanes[next->bucket],
                             err))
            return 0;
        next->offset += size;
        return size;
    }
    return 0;
}

bool cm_balance(cm_shuffle *shuffle, cm_buckets *buckets, uint64_t *moved, cm_error *err)
{
    const cm_team *team = shuffle->post.team;
    uint32_t count = shuffle->plan.bucket_count;
    uint64_t *sizes = cm_allocate(count, sizeof *sizes, err);
    *moved = 0;
    if (cm_team_agree(team, err) && sizes) {
        for (uint32_t bucket = 0; bucket < count; bucket++)
            sizes[bucket] = cm_buckets_size(buckets, bucket);
        cm_team_sum(team, sizes, count);
        cm_balance_plan(sizes, count, team->size, shuffle->owners, moved, err);
    }
    free(sizes);
    return cm_team_agree(team, err) &&
           (*moved == 0 || cm_shuffle_all(shuffle, send_piece, &(departure){.buckets = buckets}, err));
}
