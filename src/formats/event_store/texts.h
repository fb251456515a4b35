/* A list of texts in the store: their lengths, their bytes, and the bytes of each block of them. */
#pragma once

#include "formats/event_store/array.h"

#define CM_TEXTS_AT_ONCE 512

/* Zeroed is closed. */
typedef struct {
    cm_array lengths, bytes, block_bytes;
    uint64_t *block_starts; /* once needed: where each block's bytes start, and where the last end */
    uint64_t next, offset;  /* a text, and where its bytes start */
    cm_buffer read;
} cm_texts;

/* Close it also after a failure. */
bool cm_texts_open(cm_texts *texts, cm_array_file *file, const char *group, cm_error *err);
void cm_texts_close(cm_texts *texts);

/* Reads up to CM_TEXTS_AT_ONCE, which are padded, and valid until the next call. It is quickest in order. */
bool cm_texts_read(cm_texts *texts, uint64_t first, size_t count, cm_text *cells, cm_error *err);

/* Moves *index back to the nearest text that is not empty. */
bool cm_texts_find_filled(cm_texts *texts, uint64_t *index, cm_error *err);
