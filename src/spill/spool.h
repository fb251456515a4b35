/* A sequence of bytes that is written once and read any number of times. It moves to scratch when it outgrows
 * its memory. Zeroed is empty and can be read and freed. */
#pragma once

#include "base/buffer.h"
#include "spill/scratch.h"

typedef struct {
    cm_scratch_file file; /* the older bytes */
    cm_buffer recent;
    size_t memory;
} cm_spool;

cm_spool cm_spool_new(cm_scratch *scratch, size_t memory);
void cm_spool_free(cm_spool *spool);

bool cm_spool_append_beyond(cm_spool *spool, const void *bytes, size_t size, cm_error *err);

static inline bool cm_spool_append(cm_spool *spool, const void *bytes, size_t size, cm_error *err)
{
    return CM_LIKELY(spool->recent.length + size <= spool->memory)
               ? cm_buffer_append(&spool->recent, bytes, size, err)
               : cm_spool_append_beyond(spool, bytes, size, err);
}

/* Empties it, and keeps its memory for what comes next. */
void cm_spool_clear(cm_spool *spool);

static inline uint64_t cm_spool_size(const cm_spool *spool)
{
    return spool->file.size + spool->recent.length;
}

/* Reads a spool from its start. Begin with `cm_spool_reader reader = {.spool = spool}`. */
typedef struct {
    const cm_spool *spool;
    uint64_t offset; /* of the first byte after `ready` */
    cm_text ready;
    cm_buffer window;
} cm_spool_reader;

bool cm_spool_reader_fill(cm_spool_reader *reader, size_t size, cm_error *err);

/* The next `size` bytes, unaligned and valid until the next call. NULL at the end, and on failure. */
static inline const char *cm_spool_take(cm_spool_reader *reader, size_t size, cm_error *err)
{
    if (CM_UNLIKELY(reader->ready.length < size || !reader->ready.bytes) &&
        !cm_spool_reader_fill(reader, size, err))
        return NULL;
    const char *bytes = reader->ready.bytes;
    reader->ready = (cm_text){bytes + size, reader->ready.length - size};
    return bytes;
}

/* Copies the next `size` bytes to `item`. False at the end, and on failure. */
static inline bool cm_spool_next(cm_spool_reader *reader, void *item, size_t size, cm_error *err)
{
    const char *bytes = cm_spool_take(reader, size, err);
    if (bytes)
        memcpy(item, bytes, size);
    return bytes != NULL;
}

void cm_spool_reader_free(cm_spool_reader *reader);
