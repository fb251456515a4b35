/* A key with its value, as sorts and spools hold them: two 32-bit lengths, then the bytes of both. */
#pragma once

#include "store/spool.h"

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

bool cm_pair_append(cm_buffer *buffer, cm_pair pair, cm_error *err);
bool cm_pair_spool(cm_spool *spool, cm_pair pair, cm_error *err);

/* The next pair, padded and valid until the next call. False at the end, and on failure. */
bool cm_pair_next(cm_spool_reader *reader, cm_pair *pair, cm_error *err);
