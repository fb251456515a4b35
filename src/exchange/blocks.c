#include "exchange/blocks.h"

#include <stdlib.h>

#include "exchange/post.h"

/* Makes the window so long, with the bytes from the offset on. */
static bool widen_window(cm_blocks *blocks, size_t size, cm_error *err)
{
    cm_buffer *window = &blocks->window;
    const uint64_t own_end = blocks->end - blocks->gained.length, from = blocks->offset + window->length;
    if (window->length < size && from < own_end &&
        !cm_buckets_read(blocks->buckets, blocks->bucket, from - blocks->bucket_offset, size - window->length,
                         window, err))
        return false;
    return window->length >= size ||
           cm_buffer_append(window, blocks->gained.bytes + (blocks->offset + window->length - own_end),
                            size - window->length, err);
}

/* What cm_blocks_next gives, without moving on. */
static cm_text peek(cm_blocks *blocks, size_t size, cm_error *err)
{
    cm_buffer *window = &blocks->window;
    window->length = 0;
    size = CM_MIN(size, blocks->end - blocks->offset);
    size_t end = blocks->of_records ? 0 : size;
    widen_window(blocks, size, err);
    while (end < size && cm_ok(err) && widen_window(blocks, end + sizeof(uint64_t), err))
        end += sizeof(uint64_t) + cm_load64(window->bytes + end);
    return cm_ok(err) && widen_window(blocks, end, err) ? cm_buffer_text(window) : (cm_text){0};
}

static bool gain(void *context, size_t sender, cm_text bytes, cm_error *err)
{
    cm_blocks *blocks = context;
    (void)sender;
    blocks->end += bytes.length;
    return cm_buffer_append(&blocks->gained, bytes.bytes, bytes.length, err);
}

static size_t holder_of(const uint64_t *sizes, uint64_t offset)
{
    size_t rank = 0;
    for (; offset >= sizes[rank]; rank++)
        offset -= sizes[rank];
    return rank;
}

static bool hand_over_head(cm_blocks *blocks, cm_team *team, const uint64_t *sizes, size_t block_size,
                           cm_error *err)
{
    uint64_t inside = blocks->offset % block_size;
    size_t head = inside ? peek(blocks, block_size - inside, err).length : 0;
    blocks->window.length = 0;
    cm_post post;
    if (cm_post_init(&post, team, (cm_post_plan){.inbox_limit = block_size, .sink = {gain, blocks}}, err)) {
        if (head && cm_buckets_read(blocks->buckets, blocks->bucket, 0, head, &blocks->window, err))
            cm_outbox_append(&post.outbox, holder_of(sizes, blocks->offset - inside),
                             cm_buffer_text(&blocks->window), err);
        blocks->offset += head;
        cm_post_deliver(&post, &(bool){false}, err);
    }
    cm_post_free(&post);
    return cm_team_agree(team, err);
}

static bool open_blocks(cm_blocks *blocks, cm_team *team, size_t block_size, cm_error *err)
{
    uint64_t *sizes = cm_allocate(team->size, sizeof *sizes, err);
    if (cm_team_agree(team, err)) {
        uint64_t size = cm_buckets_size(blocks->buckets, blocks->bucket);
        cm_team_gather_all(team, &size, sizeof size, sizes);
        for (size_t rank = 0; rank < team->size; blocks->total += sizes[rank++])
            if (rank == team->rank)
                blocks->bucket_offset = blocks->offset = blocks->total;
        blocks->end = blocks->offset + size;
        hand_over_head(blocks, team, sizes, block_size, err);
    }
    free(sizes);
    return cm_ok(err);
}

bool cm_blocks_open(cm_blocks *blocks, cm_team *team, const cm_buckets *buckets, uint32_t bucket,
                    size_t block_size, cm_error *err)
{
    *blocks = (cm_blocks){.buckets = buckets, .bucket = bucket};
    return open_blocks(blocks, team, block_size, err);
}

bool cm_blocks_open_records(cm_blocks *blocks, cm_team *team, const cm_buckets *buckets, uint32_t bucket,
                            size_t block_size, cm_error *err)
{
    *blocks = (cm_blocks){.buckets = buckets, .bucket = bucket, .of_records = true};
    return open_blocks(blocks, team, block_size, err);
}

void cm_blocks_free(cm_blocks *blocks)
{
    cm_buffer_free(&blocks->gained);
    cm_buffer_free(&blocks->window);
}

cm_text cm_blocks_next(cm_blocks *blocks, size_t size, cm_error *err)
{
    const cm_text next = peek(blocks, size, err);
    blocks->offset += next.length;
    return next;
}
