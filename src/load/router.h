/* Takes each record to the bucket of its case. The sender chooses the rank, by the upper half of the hash of
 * the case id, and so fills one lane for each. The receiver chooses the bucket, by the lower half, which the
 * record bears. Records of one case arrive round by round, and within a round in the order of their senders.
 */
#pragma once

#include "exchange/post.h"
#include "log/record.h"
#include "spill/buckets.h"

/* Zeroed can be freed. */
typedef struct {
    cm_post post; /* whose outbox takes records */
    cm_record_layout layout;
    cm_buckets *buckets; /* this rank's; borrowed */
    size_t round_bytes;
} cm_router;

/* Collective. Set the last three members before; `plan` needs no inbox and no sink. It must not move
 * afterwards. Release it with cm_router_free (not collective), also after a failure. */
bool cm_router_init(cm_router *router, cm_team *team, cm_post_plan plan, cm_error *err);
void cm_router_free(cm_router *router);

static inline uint32_t cm_router_rank_of(const cm_router *router, uint64_t hash)
{
    return cm_hash_share(hash, (uint32_t)router->post.outbox.count);
}

/* In place of a rank: the one that the case's id decides. */
#define CM_HOME_RANK SIZE_MAX

/* Not collective: puts a copy of a padded record into a rank's lane, always with its id. `last_id` keeps that
 * from one record to the next. Returns its size, or 0. */
size_t cm_router_forward(cm_router *router, size_t rank, const char *record, cm_buffer *last_id,
                         cm_error *err);
