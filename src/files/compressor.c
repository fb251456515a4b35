#include "files/compressor.h"

#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

/* On event logs, higher levels take several times as long to save a few percent. */
#define GZIP_LEVEL 2
#define ZSTD_LEVEL 1
#define GZIP_WRAPPER 16

struct cm_compressor {
    cm_packing packing;
    z_stream gzip;
    ZSTD_CCtx *zstd;
    cm_buffer packed;
};

cm_packing cm_packing_of_name(const char *name, cm_text *stem)
{
    const char *dot = strrchr(name, '.');
    cm_text ending = cm_text_of(dot ? dot : "");
    cm_packing packing = cm_text_equal_folded(ending, cm_text_of(".gz"))    ? CM_PACK_GZIP
                         : cm_text_equal_folded(ending, cm_text_of(".zst")) ? CM_PACK_ZSTD
                                                                            : CM_PACK_NONE;
    if (stem)
        *stem = (cm_text){name, strlen(name) - (packing == CM_PACK_NONE ? 0 : ending.length)};
    return packing;
}

static bool start_library(cm_compressor *compressor)
{
    if (compressor->packing == CM_PACK_GZIP)
        return deflateInit2(&compressor->gzip, GZIP_LEVEL, Z_DEFLATED, MAX_WBITS + GZIP_WRAPPER,
                            MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK;
    if (compressor->packing == CM_PACK_ZSTD) {
        if (!(compressor->zstd = ZSTD_createCCtx()))
            return false;
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, ZSTD_LEVEL);
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_checksumFlag, 1);
    }
    return true;
}

cm_compressor *cm_compressor_new(cm_packing packing, cm_error *err)
{
    cm_compressor *compressor = cm_allocate(1, sizeof *compressor, err);
    if (!compressor)
        return NULL;
    compressor->packing = packing;
    if (start_library(compressor))
        return compressor;
    cm_error_set(err, CM_FAILED, "out of memory while compressing");
    free(compressor);
    return NULL;
}

void cm_compressor_free(cm_compressor *compressor)
{
    if (!compressor)
        return;
    if (compressor->packing == CM_PACK_GZIP)
        deflateEnd(&compressor->gzip);
    ZSTD_freeCCtx(compressor->zstd);
    cm_buffer_free(&compressor->packed);
    free(compressor);
}

static bool to_member(z_stream *gzip, cm_text *piece, cm_buffer *packed, cm_error *err)
{
    deflateReset(gzip);
    size_t room = deflateBound(gzip, piece->length);
    if (!cm_buffer_reserve(packed, room, err))
        return false;
    gzip->next_in = (const Bytef *)piece->bytes;
    gzip->avail_in = (uInt)piece->length;
    gzip->next_out = (Bytef *)packed->bytes;
    gzip->avail_out = (uInt)room;
    if (deflate(gzip, Z_FINISH) != Z_STREAM_END)
        return cm_fail(err, "gzip compression failed");
    *piece = (cm_text){packed->bytes, gzip->total_out};
    return true;
}

static bool to_frame(ZSTD_CCtx *zstd, cm_text *piece, cm_buffer *packed, cm_error *err)
{
    size_t room = ZSTD_compressBound(piece->length);
    if (!cm_buffer_reserve(packed, room, err))
        return false;
    size_t size = ZSTD_compress2(zstd, packed->bytes, room, piece->bytes, piece->length);
    if (ZSTD_isError(size))
        return cm_fail(err, "zstd compression failed: %s", ZSTD_getErrorName(size));
    *piece = (cm_text){packed->bytes, size};
    return true;
}

bool cm_compress(cm_compressor *compressor, cm_text *piece, cm_error *err)
{
    if (compressor->packing == CM_PACK_GZIP)
        return to_member(&compressor->gzip, piece, &compressor->packed, err);
    return compressor->packing == CM_PACK_NONE || to_frame(compressor->zstd, piece, &compressor->packed, err);
}
