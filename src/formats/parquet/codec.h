/* Decompresses pages, through each codec's own library. */
#pragma once

#include "base/text.h"

/* What the libraries keep from page to page. Zeroed is ready. */
typedef struct {
    struct ZSTD_DCtx_s *zstd;
} cm_codecs;

bool cm_codec_is_known(int32_t codec);

/* False unless `packed` gives exactly `size` bytes. The codec must be a known one that compresses, and
 * both sizes must fit an int. */
bool cm_codec_unpack(cm_codecs *codecs, int32_t codec, cm_text packed, char *out, size_t size);

void cm_codecs_free(cm_codecs *codecs);
