#include "spill/pair_blocks.h"

static size_t whole_pairs(const cm_buffer *window)
{
    size_t at = 0;
    while (window->length - at >= CM_PAIR_HEAD) {
        size_t size =
            CM_PAIR_HEAD + (size_t)cm_load32(window->bytes + at) + cm_load32(window->bytes + at + 4);
        if (size > window->length - at)
            break;
        at += size;
    }
    return at;
}

cm_text cm_pair_blocks_next(cm_pair_blocks *blocks, size_t size, cm_error *err)
{
    cm_buffer *window = &blocks->window;
    if (blocks->given)
        memmove(window->bytes, window->bytes + blocks->given, window->length -= blocks->given);
    blocks->given = 0;
    while (!blocks->given && blocks->offset < cm_buckets_size(blocks->buckets, blocks->bucket)) {
        size_t kept = window->length;
        if (!cm_buckets_read(blocks->buckets, blocks->bucket, blocks->offset, CM_MAX(size, kept), window,
                             err))
            break;
        blocks->offset += window->length - kept;
        blocks->given = whole_pairs(window);
    }
    return (cm_text){window->bytes, blocks->given};
}

void cm_pair_blocks_seek(cm_pair_blocks *blocks, uint32_t bucket)
{
    blocks->bucket = bucket;
    blocks->offset = blocks->given = blocks->window.length = 0;
}

void cm_pair_blocks_free(cm_pair_blocks *blocks)
{
    cm_buffer_free(&blocks->window);
}
