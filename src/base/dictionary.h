/* Numbers distinct byte strings from 0, in order of arrival. It owns copies of them. Zeroed is empty. */
#pragma once

#include "base/buffer.h"
#include "base/padded.h"

#define CM_NO_ID UINT32_MAX

typedef struct {
    uint32_t hash, id_plus_one;
} cm_dictionary_slot;

typedef struct {
    cm_buffer bytes;
    size_t *ends; /* where each entry ends in `bytes` */
    size_t count, capacity;
    cm_dictionary_slot *slots;
    size_t slot_count;
} cm_dictionary;

/* The id of `text`, or CM_NO_ID. */
uint32_t cm_dictionary_find(const cm_dictionary *dictionary, cm_text text);

/* The id of `text`, which is added if it is new. CM_NO_ID on failure. */
uint32_t cm_dictionary_add(cm_dictionary *dictionary, cm_text text, cm_error *err);

/* The same with the hash given, so that its slot can be prefetched. Unless that is cm_hash(text), the calls
 * that take no hash, and truncating, are ruled out. */
uint32_t cm_dictionary_add_hashed(cm_dictionary *dictionary, cm_text text, uint64_t hash, cm_error *err);

static inline void cm_dictionary_prefetch(const cm_dictionary *dictionary, uint64_t hash)
{
    if (dictionary->slots)
        __builtin_prefetch(&dictionary->slots[hash & (dictionary->slot_count - 1)]);
}

/* Padded, and valid until the next addition. */
static inline cm_text cm_dictionary_text(const cm_dictionary *dictionary, size_t id)
{
    size_t begin = id ? dictionary->ends[id - 1] : 0;
    return (cm_text){dictionary->bytes.bytes + begin, dictionary->ends[id] - begin};
}

/* The id of a padded text that was added with this hash, or CM_NO_ID. */
CM_INLINE uint32_t cm_dictionary_find_padded(const cm_dictionary *dictionary, cm_text text, uint64_t hash)
{
    const size_t mask = dictionary->slot_count - 1;
    for (size_t at = hash & mask; dictionary->slots; at = (at + 1) & mask) {
        cm_dictionary_slot slot = dictionary->slots[at];
        if (!slot.id_plus_one ||
            (slot.hash == (uint32_t)hash &&
             cm_padded_equal(text, cm_dictionary_text(dictionary, slot.id_plus_one - 1))))
            return slot.id_plus_one - 1;
    }
    return CM_NO_ID;
}

/* Forgets the entries from `count` on. */
void cm_dictionary_truncate(cm_dictionary *dictionary, size_t count);

/* Forgets all entries, and keeps their memory for the next. */
void cm_dictionary_clear(cm_dictionary *dictionary);

/* Bytes of memory held. */
size_t cm_dictionary_size(const cm_dictionary *dictionary);

void cm_dictionary_free(cm_dictionary *dictionary);
