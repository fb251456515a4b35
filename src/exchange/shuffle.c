/* A message is a list of blocks: a bucket's number and a length, 32 bits each, and that many bytes. */
#include "exchange/shuffle.h"

#include <stdlib.h>

#define BLOCK_HEAD 8

static bool open_message(void *context, size_t sender, cm_text message, cm_error *err)
{
    const cm_bucket_sink sink = ((const cm_shuffle *)context)->plan.sink;
    (void)sender;
    for (size_t at = 0; at < message.length;) {
        cm_text block = {message.bytes + at + BLOCK_HEAD, cm_load32(message.bytes + at + 4)};
        if (!sink.take(sink.context, cm_load32(message.bytes + at), block, err))
            return false;
        at += BLOCK_HEAD + block.length;
    }
    return true;
}

bool cm_shuffle_init(cm_shuffle *shuffle, cm_team *team, cm_shuffle_plan plan, cm_error *err)
{
    *shuffle =
        (cm_shuffle){.plan = plan, .lanes = cm_allocate(plan.bucket_count, sizeof *shuffle->lanes, err)};
    const cm_post_plan rounds = {
        .inbox_limit = 2 * plan.round_bytes, .compress = plan.compress, .sink = {open_message, shuffle}};
    return cm_post_init(&shuffle->post, team, rounds, err);
}

void cm_shuffle_free(cm_shuffle *shuffle)
{
    for (uint32_t bucket = 0; shuffle->lanes && bucket < shuffle->plan.bucket_count; bucket++)
        cm_buffer_free(&shuffle->lanes[bucket]);
    free(shuffle->lanes);
    cm_post_free(&shuffle->post);
    *shuffle = (cm_shuffle){0};
}

static void move_lane_to_outbox(cm_shuffle *shuffle, uint32_t bucket, cm_error *err)
{
    const cm_shuffle_plan *plan = &shuffle->plan;
    cm_buffer *lane = &shuffle->lanes[bucket];
    const size_t owner = bucket * shuffle->post.team->size / plan->bucket_count;
    const uint32_t head[] = {bucket, (uint32_t)lane->length};
    if (lane->length &&
        cm_outbox_append(&shuffle->post.outbox, owner, (cm_text){(const char *)head, sizeof head}, err))
        cm_outbox_append(&shuffle->post.outbox, owner, cm_buffer_text(lane), err);
    /* Sorted keys swell one lane after another. Each gives its room back once it stops using it. */
    if (lane->length < lane->capacity / 4 &&
        lane->capacity > CM_MAX(2 * plan->round_bytes / plan->bucket_count, CM_KIB))
        cm_buffer_free(lane);
    lane->length = 0;
}

bool cm_shuffle_send(cm_shuffle *shuffle, bool *more, cm_error *err)
{
    for (uint32_t bucket = 0; bucket < shuffle->plan.bucket_count && cm_ok(err); bucket++)
        move_lane_to_outbox(shuffle, bucket, err);
    return cm_post_deliver(&shuffle->post, more, err);
}

bool cm_shuffle_all(cm_shuffle *shuffle, cm_lane_filler *fill, void *context, cm_error *err)
{
    size_t added = 1;
    for (bool more = true; more;) {
        for (size_t filled = 0; added && filled < shuffle->plan.round_bytes && cm_ok(err); filled += added)
            added = fill(context, shuffle, err);
        more = added > 0;
        if (!cm_shuffle_send(shuffle, &more, err))
            return false;
    }
    return cm_team_agree(shuffle->post.team, err);
}
