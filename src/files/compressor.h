/* Compresses pieces of a file, each on its own. */
#pragma once

#include "base/buffer.h"

typedef enum { CM_PACK_NONE, CM_PACK_GZIP, CM_PACK_ZSTD } cm_packing;

/* By the name's ending, in any letter case. `stem`, unless NULL, gets the name without that ending. */
cm_packing cm_packing_of_name(const char *name, cm_text *stem);

typedef struct cm_compressor cm_compressor;

/* Release it with cm_compressor_free, which accepts NULL. */
cm_compressor *cm_compressor_new(cm_packing packing, cm_error *err);
void cm_compressor_free(cm_compressor *compressor);

/* Replaces the piece, of at most 1 GiB, by a gzip member or a zstd frame that is valid until the
 * next call. */
bool cm_compress(cm_compressor *compressor, cm_text *piece, cm_error *err);
