/* A message is a list of blocks: a bucket's number and a length, 32 bits each, and that many bytes. */
#include "exchange/shuffle.h"

#include <stdlib.h>

#include "exchange/packer.h"

#define BLOCK_HEAD 8

bool cm_shuffle_init(cm_shuffle *shuffle, cm_team *team, cm_shuffle_plan plan, cm_error *err)
{
    *shuffle = (cm_shuffle){.plan = plan};
    shuffle->lanes = cm_allocate(plan.bucket_count, sizeof *shuffle->lanes, err);
    shuffle->owners = cm_allocate(plan.bucket_count, sizeof *shuffle->owners, err);
    for (uint32_t bucket = 0; shuffle->owners && bucket < plan.bucket_count; bucket++)
        shuffle->owners[bucket] = (uint32_t)(bucket * team->size / plan.bucket_count);
    if (plan.compress)
        shuffle->packer = cm_packer_new(err);
    cm_post_init(&shuffle->post, team, 2 * plan.round_bytes, err);
    return cm_team_agree(team, err);
}

void cm_shuffle_free(cm_shuffle *shuffle)
{
    for (uint32_t bucket = 0; shuffle->lanes && bucket < shuffle->plan.bucket_count; bucket++)
        cm_buffer_free(&shuffle->lanes[bucket]);
    free(shuffle->lanes);
    free(shuffle->owners);
    cm_packer_free(shuffle->packer);
    cm_post_free(&shuffle->post);
    *shuffle = (cm_shuffle){0};
}

void cm_shuffle_forget(cm_shuffle *shuffle)
{
    /* Long cases swell one lane after another. Each gives its room back once it stops using it. */
    size_t ample = CM_MAX(2 * shuffle->plan.round_bytes / shuffle->plan.bucket_count, CM_KIB);
    for (uint32_t bucket = 0; bucket < shuffle->plan.bucket_count; bucket++) {
        cm_buffer *lane = &shuffle->lanes[bucket];
        if (lane->capacity > ample && lane->length < lane->capacity / 4)
            cm_buffer_free(lane);
        lane->length = 0;
    }
}

static bool travels(const cm_shuffle *shuffle, uint32_t bucket)
{
    return shuffle->lanes[bucket].length && shuffle->owners[bucket] != shuffle->post.team->rank;
}

static bool fill_outbox(cm_shuffle *shuffle, cm_error *err)
{
    cm_post *post = &shuffle->post;
    uint64_t *cursors = post->incoming, total = 0;
    memset(post->sizes, 0, post->team->size * sizeof *post->sizes);
    for (uint32_t bucket = 0; bucket < shuffle->plan.bucket_count; bucket++)
        if (travels(shuffle, bucket))
            post->sizes[shuffle->owners[bucket]] += BLOCK_HEAD + shuffle->lanes[bucket].length;
    for (size_t rank = 0; rank < post->team->size; total += post->sizes[rank++])
        cursors[rank] = total;

    post->outbox.length = 0;
    if (!cm_buffer_reserve(&post->outbox, total, err))
        return false;
    post->outbox.length = total;
    for (uint32_t bucket = 0; bucket < shuffle->plan.bucket_count; bucket++) {
        if (!travels(shuffle, bucket))
            continue;
        const cm_buffer *lane = &shuffle->lanes[bucket];
        char *block = post->outbox.bytes + cursors[shuffle->owners[bucket]];
        cm_store32(block, bucket);
        cm_store32(block + 4, (uint32_t)lane->length);
        memcpy(block + BLOCK_HEAD, lane->bytes, lane->length);
        cursors[shuffle->owners[bucket]] += BLOCK_HEAD + lane->length;
    }
    return true;
}

/* A rank's own lanes never pass through MPI. */
static bool keep_own_lanes(const cm_shuffle *shuffle, cm_error *err)
{
    cm_block_sink sink = shuffle->plan.sink;
    for (uint32_t bucket = 0; bucket < shuffle->plan.bucket_count; bucket++)
        if (shuffle->lanes[bucket].length && !travels(shuffle, bucket) &&
            !sink.take(sink.context, bucket, cm_buffer_text(&shuffle->lanes[bucket]), err))
            return false;
    return true;
}

static bool open_message(void *context, size_t sender, cm_text message, cm_error *err)
{
    cm_shuffle *shuffle = context;
    if (sender == shuffle->post.team->rank)
        return keep_own_lanes(shuffle, err);
    if (shuffle->packer && !cm_packer_unpack(shuffle->packer, &message, err))
        return false;
    cm_block_sink sink = shuffle->plan.sink;
    for (size_t at = 0; at < message.length;) {
        cm_text block = {message.bytes + at + BLOCK_HEAD, cm_load32(message.bytes + at + 4)};
        if (!sink.take(sink.context, cm_load32(message.bytes + at), block, err))
            return false;
        at += BLOCK_HEAD + block.length;
    }
    return true;
}

bool cm_shuffle_send(cm_shuffle *shuffle, bool *more, cm_error *err)
{
    cm_phase phase = cm_team_enter(shuffle->post.team, CM_PHASE_EXCHANGE);
    if (cm_ok(err) && fill_outbox(shuffle, err) && shuffle->packer)
        cm_packer_pack(shuffle->packer, &shuffle->post, err);
    bool delivered = cm_post_deliver(&shuffle->post, (cm_mail_sink){open_message, shuffle}, more, err);
    cm_shuffle_forget(shuffle);
    cm_team_enter(shuffle->post.team, phase);
    return delivered;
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
