/* A key with its value, as sorts and spools hold them: two 32-bit lengths, then the bytes of both. */
#pragma once

#include "spill/spool.h"

typedef struct {
    cm_text key, value;
} cm_pair;

#define CM_PAIR_HEAD 8

static inline size_t cm_pair_size(cm_pair pair)
{
    return CM_PAIR_HEAD + pair.key.length + pair.value.length;
}

static inline cm_pair cm_pair_at(const char *head)
{
    cm_text key = {head + CM_PAIR_HEAD, cm_load32(head)};
    return (cm_pair){key, {key.bytes + key.length, cm_load32(head + 4)}};
}

/* Fails, for a pair of 1 GiB or more. */
bool cm_pair_refuse(cm_error *err);

CM_INLINE bool cm_pair_append(cm_buffer *buffer, cm_pair pair, cm_error *err)
{
    const size_t size = cm_pair_size(pair);
    if (CM_UNLIKELY(size >= CM_GIB))
        return cm_pair_refuse(err);
    if (!cm_buffer_reserve(buffer, size, err))
        return false;
    char *head = buffer->bytes + buffer->length;
    buffer->length += size;
    cm_store64(head, (uint64_t)pair.value.length << 32 | pair.key.length);
    if (pair.key.length)
        memcpy(head + CM_PAIR_HEAD, pair.key.bytes, pair.key.length);
    if (pair.value.length)
        memcpy(head + CM_PAIR_HEAD + pair.key.length, pair.value.bytes, pair.value.length);
    return true;
}

bool cm_pair_spool(cm_spool *spool, cm_pair pair, cm_error *err);

/* The next pair, padded and valid until the next call. False at the end, and on failure. */
CM_INLINE bool cm_pair_next(cm_spool_reader *reader, cm_pair *pair, cm_error *err)
{
    uint32_t lengths[2];
    if (!cm_spool_next(reader, lengths, sizeof lengths, err))
        return false;
    const char *bytes = cm_spool_take(reader, (size_t)lengths[0] + lengths[1], err);
    if (bytes)
        *pair = (cm_pair){{bytes, lengths[0]}, {bytes + lengths[0], lengths[1]}};
    return bytes != NULL;
}
