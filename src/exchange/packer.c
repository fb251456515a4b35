#include "exchange/packer.h"

#include <stdlib.h>
#include <zstd.h>

#define FASTEST_LEVEL 1

struct cm_packer {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    cm_buffer spare;
};

cm_packer *cm_packer_new(cm_error *err)
{
    cm_packer *packer = cm_allocate(1, sizeof *packer, err);
    if (!packer)
        return NULL;
    packer->compressor = ZSTD_createCCtx();
    packer->decompressor = ZSTD_createDCtx();
    if (packer->compressor && packer->decompressor)
        return packer;
    cm_error_set(err, CM_FAILED, "out of memory for --compress-shuffle");
    cm_packer_free(packer);
    return NULL;
}

void cm_packer_free(cm_packer *packer)
{
    if (!packer)
        return;
    ZSTD_freeCCtx(packer->compressor);
    ZSTD_freeDCtx(packer->decompressor);
    cm_buffer_free(&packer->spare);
    free(packer);
}

static bool succeeded(size_t result, cm_error *err)
{
    return !ZSTD_isError(result) || cm_fail(err, "--compress-shuffle failed: %s", ZSTD_getErrorName(result));
}

bool cm_packer_pack(cm_packer *packer, cm_post *post, cm_error *err)
{
    cm_buffer *packed = &packer->spare;
    const char *message = post->outbox.bytes;
    packed->length = 0;
    for (size_t rank = 0; rank < post->team->size; rank++) {
        size_t size = post->sizes[rank], bound = ZSTD_compressBound(size);
        if (size == 0)
            continue;
        if (!cm_buffer_reserve(packed, bound, err))
            return false;
        post->sizes[rank] = ZSTD_compressCCtx(packer->compressor, packed->bytes + packed->length, bound,
                                              message, size, FASTEST_LEVEL);
        if (!succeeded(post->sizes[rank], err))
            return false;
        packed->length += post->sizes[rank];
        message += size;
    }
    cm_buffer plain = post->outbox;
    post->outbox = *packed;
    packer->spare = plain;
    return true;
}

bool cm_packer_unpack(cm_packer *packer, cm_text *message, cm_error *err)
{
    if (message->length == 0)
        return true;
    size_t size = ZSTD_getFrameContentSize(message->bytes, message->length);
    packer->spare.length = 0;
    if (!succeeded(size, err) || !cm_buffer_reserve(&packer->spare, size, err) ||
        !succeeded(ZSTD_decompressDCtx(packer->decompressor, packer->spare.bytes, size, message->bytes,
                                       message->length),
                   err))
        return false;
    *message = (cm_text){packer->spare.bytes, size};
    return true;
}
