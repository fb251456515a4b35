/* The chunks of the store's arrays, as HDF5's own filters would leave them. Numbers go through scale-offset,
 * deflate and Fletcher-32, and texts through the last two. HDF5 lets each chunk skip deflate. */
#pragma once

#include "base/buffer.h"

typedef enum {
    CM_ARRAY_TEXT,    /* uint8_t */
    CM_ARRAY_CODES,   /* uint32_t */
    CM_ARRAY_NUMBERS, /* int64_t */
} cm_array_kind;

static inline size_t cm_array_item_size(cm_array_kind kind)
{
    return kind == CM_ARRAY_TEXT ? 1 : kind == CM_ARRAY_CODES ? sizeof(uint32_t) : sizeof(int64_t);
}

/* No chunk that casemill writes, or decodes itself, is larger at any stage. */
#define CM_LARGEST_CHUNK (4 * CM_MIB)

/* Zeroed is ready. */
typedef struct {
    cm_buffer chunk; /* the result */
    bool deflated;
    cm_buffer spare, workspace;
} cm_chunk_coder;

/* Makes a chunk of `capacity` items, which starts with the given ones. */
bool cm_chunk_encode(cm_chunk_coder *coder, cm_array_kind kind, cm_text items, size_t capacity,
                     cm_error *err);

/* Takes the checksum off `chunk`, and inflates it if `deflated`, to at most `most` bytes. False, mostly
 * without an error, if it is damaged. */
bool cm_chunk_decode(cm_chunk_coder *coder, size_t most, cm_error *err);

void cm_chunk_coder_free(cm_chunk_coder *coder);
