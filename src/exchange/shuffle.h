/* The partition operator: moves blocks of bytes to the ranks that own their buckets, and never looks inside.
 *
 * A sender appends whole records to one lane per bucket. A bucket's owner gets the lanes round by round, and
 * within a round in the order of the senders. */
#pragma once

#include "exchange/post.h"
#include "spill/buckets.h"

typedef struct {
    uint32_t bucket_count;
    size_t round_bytes; /* about what one rank sends in a round */
    bool compress;
    cm_bucket_sink sink; /* takes what arrives */
} cm_shuffle_plan;

typedef struct {
    cm_shuffle_plan plan;
    cm_buffer *lanes; /* by bucket. The ranks own the buckets in ascending runs */
    cm_post post;
} cm_shuffle;

/* Collective. It must not move afterwards. Release it with cm_shuffle_free (not collective), also after a
 * failure or when only zeroed. */
bool cm_shuffle_init(cm_shuffle *shuffle, cm_team *team, cm_shuffle_plan plan, cm_error *err);
void cm_shuffle_free(cm_shuffle *shuffle);

/* Collective: sends and empties the lanes. Its time counts as exchange. *more and the result are as in
 * cm_post_deliver: after a true result, `err` may hold a failure of this rank alone. */
bool cm_shuffle_send(cm_shuffle *shuffle, bool *more, cm_error *err);

/* Adds something to the lanes and returns its size, or 0 when there is no more, and on failure. */
typedef size_t cm_lane_filler(void *context, cm_shuffle *shuffle, cm_error *err);

/* Collective: fills and sends in rounds until no rank has more. The ranks agree on the result. */
bool cm_shuffle_all(cm_shuffle *shuffle, cm_lane_filler *fill, void *context, cm_error *err);
