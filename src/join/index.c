#include "join/index.h"

#include "base/padded.h"

#define OFFSET_BITS 40
#define OFFSET_MASK ((UINT64_C(1) << OFFSET_BITS) - 1)
#define LEAST_SLOTS ((size_t)4 * CM_INDEX_BATCH)

/* A hash's high bits route its key to a bucket, so the slot comes from the low ones, and the tag from
 * between. */
static size_t home_of(const cm_index *index, uint64_t hash)
{
    return (size_t)((cm_sum)(hash << 32 | hash >> 32) * index->slot_count >> 64);
}

static uint64_t tag_of(uint64_t hash)
{
    return hash >> 32 << OFFSET_BITS;
}

static const char *pair_in(const cm_index *index, uint64_t slot)
{
    return index->pairs + (slot & OFFSET_MASK) - 1;
}

static size_t after(const cm_index *index, size_t at)
{
    return at + 1 == index->slot_count ? 0 : at + 1;
}

/* From `at` on, the first slot that is empty or has the hash's tag. */
static size_t next_candidate(const cm_index *index, size_t at, uint64_t hash)
{
    while (index->slots[at] && (index->slots[at] & ~OFFSET_MASK) != tag_of(hash))
        at = after(index, at);
    return at;
}

/* From a candidate on, the slot that holds the key, or the empty one where it belongs. */
static inline size_t slot_of(const cm_index *index, size_t at, cm_text key, uint64_t hash)
{
    while (index->slots[at] &&
           CM_UNLIKELY(!cm_padded_equal(cm_pair_at(pair_in(index, index->slots[at])).key, key)))
        at = next_candidate(index, after(index, at), hash);
    return at;
}

/* Finds each key's first candidate, and starts to fetch its pair. */
static void approach(const cm_index *index, const cm_text *keys, size_t count, uint64_t *restrict hashes,
                     size_t *restrict places)
{
    for (size_t i = 0; i < count; i++) {
        hashes[i] = cm_padded_hash(keys[i]);
        places[i] = home_of(index, hashes[i]);
        __builtin_prefetch(&index->slots[places[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        places[i] = next_candidate(index, places[i], hashes[i]);
        uintptr_t pair = (uintptr_t)index->pairs + (index->slots[places[i]] & OFFSET_MASK);
        __builtin_prefetch((const void *)pair);
        __builtin_prefetch((const void *)(pair + CM_PAIR_HEAD + CM_SHORT_TEXT));
    }
}

void cm_index_find(const cm_index *index, const cm_text *keys, size_t count, cm_text *values)
{
    if (index->count == 0) {
        memset(values, 0, count * sizeof *values);
        return;
    }
    uint64_t hashes[CM_INDEX_BATCH];
    size_t places[CM_INDEX_BATCH];
    approach(index, keys, count, hashes, places);
    for (size_t i = 0; i < count; i++) {
        uint64_t slot = index->slots[slot_of(index, places[i], keys[i], hashes[i])];
        values[i] = slot ? cm_pair_at(pair_in(index, slot)).value : (cm_text){0};
    }
}

static bool make_room_for_bytes(cm_index *index, size_t bytes, cm_error *err)
{
    if (bytes + CM_PADDING <= index->capacity)
        return true;
    size_t capacity = CM_MAX(bytes + CM_PADDING, 2 * index->length);
    char *pairs = cm_map(capacity, err);
    if (!pairs)
        return false;
    if (index->length)
        memcpy(pairs, index->pairs, index->length);
    cm_unmap(index->pairs, index->capacity);
    index->pairs = pairs;
    index->capacity = capacity;
    return true;
}

static bool replace_slots(cm_index *index, size_t slot_count, cm_error *err)
{
    cm_unmap(index->slots, index->slot_count * sizeof *index->slots);
    index->slots = cm_map(slot_count * sizeof *index->slots, err);
    index->slot_count = index->slots ? slot_count : 0;
    for (size_t offset = 0; index->slots && offset < index->length;) {
        cm_pair pair = cm_pair_at(index->pairs + offset);
        uint64_t hash = cm_padded_hash(pair.key);
        size_t at = home_of(index, hash);
        while (index->slots[at])
            at = after(index, at);
        index->slots[at] = tag_of(hash) | (offset + 1);
        offset += cm_pair_size(pair);
    }
    return index->slots != NULL;
}

bool cm_index_reset(cm_index *index, size_t bytes, size_t count, cm_error *err)
{
    size_t slot_count = LEAST_SLOTS + count * CM_INDEX_OVERHEAD / sizeof *index->slots;
    index->length = index->count = 0;
    if (slot_count <= index->slot_count && index->slot_count <= 4 * slot_count)
        memset(index->slots, 0, index->slot_count * sizeof *index->slots);
    else if (!replace_slots(index, slot_count, err))
        return false;
    return make_room_for_bytes(index, bytes, err);
}

static bool note_conflict(cm_index *index, cm_text key, cm_error *err)
{
    if (index->conflict.length && cm_text_compare(cm_buffer_text(&index->conflict), key) <= 0)
        return true;
    index->conflict.length = 0;
    return cm_buffer_append(&index->conflict, key.bytes, key.length, err);
}

static void append(cm_index *index, cm_pair pair)
{
    char *at = index->pairs + index->length;
    cm_store32(at, (uint32_t)pair.key.length);
    cm_store32(at + 4, (uint32_t)pair.value.length);
    memcpy(cm_padded_copy(at + CM_PAIR_HEAD, pair.key), pair.value.bytes, pair.value.length);
    index->length += cm_pair_size(pair);
    index->count++;
}

bool cm_index_add(cm_index *index, const cm_pair *pairs, size_t count, cm_error *err)
{
    cm_text keys[CM_INDEX_BATCH];
    uint64_t hashes[CM_INDEX_BATCH];
    size_t places[CM_INDEX_BATCH], bytes = index->length, needed = index->count + count;
    for (size_t i = 0; i < count; i++) {
        keys[i] = pairs[i].key;
        bytes += cm_pair_size(pairs[i]);
    }
    if (!make_room_for_bytes(index, bytes, err) ||
        (3 * needed >= 2 * index->slot_count && !replace_slots(index, LEAST_SLOTS + 3 * needed, err)))
        return false;
    if (count)
        approach(index, keys, count, hashes, places);
    for (size_t i = 0; i < count; i++) {
        uint64_t *slot = &index->slots[slot_of(index, places[i], keys[i], hashes[i])];
        if (!*slot) {
            *slot = tag_of(hashes[i]) | (index->length + 1);
            append(index, pairs[i]);
        } else if (!cm_text_equal(cm_pair_at(pair_in(index, *slot)).value, pairs[i].value) &&
                   !note_conflict(index, keys[i], err)) {
            return false;
        }
    }
    return true;
}

void cm_index_free(cm_index *index)
{
    cm_unmap(index->pairs, index->capacity);
    cm_unmap(index->slots, index->slot_count * sizeof *index->slots);
    cm_buffer_free(&index->conflict);
    *index = (cm_index){0};
}

size_t cm_pairs_take(cm_text *block, cm_pair pairs[CM_INDEX_BATCH])
{
    size_t count = 0;
    for (; count < CM_INDEX_BATCH && block->length; count++) {
        pairs[count] = cm_pair_at(block->bytes);
        size_t size = cm_pair_size(pairs[count]);
        *block = cm_text_after(*block, size);
    }
    return count;
}
