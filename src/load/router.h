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
    cm_post post;          /* whose outbox takes records */
    cm_outbox study_lanes; /* see cm_router_emulate */
    cm_record_layout layout;
    cm_buckets *buckets; /* this rank's; borrowed */
    size_t round_bytes;
} cm_router;

/* Collective. Set the last three members before; `plan` needs no inbox and no sink. It must not move
 * afterwards. Release it with cm_router_free (not collective), also after a failure. */
bool cm_router_init(cm_router *router, cm_team *team, cm_post_plan plan, cm_error *err);
void cm_router_free(cm_router *router);

/* Not collective: has rows fill as many lanes as in a job of `ranks`, so that a few `real` ones show what
 * that costs a core. It takes one more copy of each record, by cm_router_gather. */
bool cm_router_emulate(cm_router *router, size_t ranks, size_t real, cm_error *err);

/* Where new records go, each to the lane that cm_hash_share gives for its case. */
static inline cm_outbox *cm_router_lanes(cm_router *router)
{
    return router->study_lanes.count ? &router->study_lanes : &router->post.outbox;
}

/* Not collective: sees to it that those records are in the post's outbox. */
bool cm_router_gather(cm_router *router, cm_error *err);

/* Not collective: drops the records that have not been sent. */
void cm_router_forget(cm_router *router);

/* In place of a rank: the one that the case's id decides. */
#define CM_HOME_RANK SIZE_MAX

/* Not collective: puts a copy of a padded record into a rank's lane, always with its id. `last_id` keeps that
 * from one record to the next. Returns its size, or 0. */
size_t cm_router_forward(cm_router *router, size_t rank, const char *record, cm_buffer *last_id,
                         cm_error *err);
