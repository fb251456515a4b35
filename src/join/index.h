/* A hash table of pairs for batches of keys. A look-up costs two cache misses, and those of a
 * batch overlap. */
#pragma once

#include "spill/pair.h"

/* The most keys in one call. */
#define CM_INDEX_BATCH 256
/* What a pair takes beside its own bytes. */
#define CM_INDEX_OVERHEAD 16

/* Zeroed is empty. */
typedef struct {
    char *pairs; /* as in spill/pair.h, in order of arrival */
    size_t length, capacity, count;
    uint64_t *slots; /* part of a key's hash, above one more than its pair's offset */
    size_t slot_count;
    cm_buffer conflict; /* the least key that ever came with two different values, if any */
} cm_index;

/* Empties it, and makes room for what is expected. It grows beyond that if it must. */
bool cm_index_reset(cm_index *index, size_t bytes, size_t count, cm_error *err);

/* Copies the pairs whose keys are new. Keys are padded, and not empty. */
bool cm_index_add(cm_index *index, const cm_pair *pairs, size_t count, cm_error *err);

/* The padded value of each padded key, valid until the index changes; without bytes if it has none. */
void cm_index_find(const cm_index *index, const cm_text *keys, size_t count, cm_text *values);

static inline cm_text cm_index_pairs(const cm_index *index)
{
    return (cm_text){index->pairs, index->length};
}

void cm_index_free(cm_index *index);

/* Takes a batch of pairs off the front of a block of whole ones, and returns their number. */
size_t cm_pairs_take(cm_text *block, cm_pair pairs[CM_INDEX_BATCH]);
