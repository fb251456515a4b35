#include "exchange/packer.h"

#include <stdlib.h>
#include <zstd.h>

#define FASTEST_LEVEL 1

struct cm_packer {
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    cm_outbox packed;
    cm_buffer spare;
};

cm_packer *cm_packer_new(size_t ranks, cm_error *err)
{
    cm_packer *packer = cm_allocate(1, sizeof *packer, err);
    if (!packer)
        return NULL;
    packer->compressor = ZSTD_createCCtx();
    packer->decompressor = ZSTD_createDCtx();
    if (packer->compressor && packer->decompressor && cm_outbox_init(&packer->packed, ranks, err))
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
    cm_outbox_free(&packer->packed);
    cm_buffer_free(&packer->spare);
    free(packer);
}

static bool succeeded(size_t result, cm_error *err)
{
    return !ZSTD_isError(result) || cm_fail(err, "--compress-shuffle failed: %s", ZSTD_getErrorName(result));
}

bool cm_packer_pack(cm_packer *packer, const cm_outbox *plain, size_t own_rank, cm_error *err)
{
    cm_outbox_clear(&packer->packed);
    for (size_t rank = 0; rank < plain->count; rank++) {
        const cm_text message = cm_outbox_lane(plain, rank);
        if (rank == own_rank || message.length == 0)
            continue;
        const size_t bound = ZSTD_compressBound(message.length);
        char *to = cm_outbox_room(&packer->packed, rank, bound, err);
        const size_t size = to ? ZSTD_compressCCtx(packer->compressor, to, bound, message.bytes,
                                                   message.length, FASTEST_LEVEL)
                               : 0;
        if (!to || !succeeded(size, err))
            return false;
        packer->packed.lanes[rank].length = size;
    }
    return true;
}

const cm_outbox *cm_packer_outbox(const cm_packer *packer)
{
    return &packer->packed;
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
