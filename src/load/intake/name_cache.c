#include "load/intake/name_cache.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/padded.h"

#define MOST_WORDS ((size_t)8)
#define LONGEST (MOST_WORDS * sizeof(uint64_t))
_Static_assert(LONGEST <= CM_PADDING, "whole words are read from a name of any length");

#define LEAST_NAMES ((size_t)256)
#define MOST_NAMES ((size_t)1 << 16)
#define HINTS_PER_NAME 16 /* so that two names rarely compete for one */

void cm_name_cache_free(cm_name_cache *cache)
{
    free(cache->hints);
    free(cache->keys);
    *cache = (cm_name_cache){0};
}

CM_INLINE void split(cm_text name, size_t width, uint64_t *words)
{
    static const uint64_t edge[2 * MOST_WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                                  UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)edge + LONGEST - CM_MIN(name.length, LONGEST);
    for (size_t i = 0; i < width; i++)
        words[i] = cm_load64(name.bytes + 8 * i) & cm_load64(mask + 8 * i);
}

CM_INLINE size_t hint_of(const cm_name_cache *cache, const uint64_t *words, size_t width)
{
    uint64_t mixed = 0;
    for (size_t i = 0; i < width; i++)
        mixed = (mixed << 23 | mixed >> 41) + words[i];
    return cm_fold_product(mixed, UINT64_C(0x9e3779b97f4a7c15)) >> 16 &
           (cache->capacity * HINTS_PER_NAME - 1);
}

CM_INLINE bool bears(const cm_name_cache *cache, size_t id, cm_text name, const uint64_t *words, size_t width)
{
    const uint64_t *key = cache->keys + id * (1 + width);
    uint64_t difference = key[0] ^ (name.length + 1);
    for (size_t i = 0; i < width; i++)
        difference |= key[1 + i] ^ words[i];
    return difference == 0;
}

CM_INLINE void find_all(cm_name_cache cache, const cm_text *cells, size_t count, size_t width,
                        uint32_t *restrict ids, cm_picks *restrict missed)
{
    for (size_t row = 0; row < count; row++) {
        uint64_t words[MOST_WORDS];
        split(cells[row], width, words);
        size_t id = cache.hints[hint_of(&cache, words, width)];
        if (CM_LIKELY(bears(&cache, id, cells[row], words, width)))
            ids[row] = (uint32_t)id;
        else
            missed->rows[missed->count++] = (uint16_t)row;
    }
}

void cm_name_cache_find(const cm_name_cache *cache, const cm_text *cells, size_t count, uint32_t *ids,
                        cm_picks *missed)
{
    missed->count = 0;
    switch (cache->width) {
    case 0:
        for (; missed->count < count; missed->count++)
            missed->rows[missed->count] = (uint16_t)missed->count;
        return;
    case 1:
        return find_all(*cache, cells, count, 1, ids, missed);
    case 2:
        return find_all(*cache, cells, count, 2, ids, missed);
    case 4:
        return find_all(*cache, cells, count, 4, ids, missed);
    default:
        return find_all(*cache, cells, count, MOST_WORDS, ids, missed);
    }
}

uint32_t cm_name_cache_find_displaced(const cm_name_cache *cache, cm_text name)
{
    if (cache->width == 0)
        return CM_NO_ID;
    uint64_t words[MOST_WORDS];
    split(name, cache->width, words);
    uint32_t id = cache->hints[hint_of(cache, words, cache->width) ^ 1];
    return bears(cache, id, name, words, cache->width) ? id : CM_NO_ID;
}

static bool make_room(cm_name_cache *cache, cm_text name, uint32_t id, cm_error *err)
{
    size_t width = CM_MAX(cm_power_of_two_at_least((name.length + 7) / 8), cache->width);
    size_t capacity = CM_MAX(cm_power_of_two_at_least(id + 1), CM_MAX(cache->capacity, LEAST_NAMES));
    if (width == cache->width && capacity == cache->capacity)
        return true;
    cm_name_cache_free(cache);
    *cache = (cm_name_cache){cm_allocate(capacity * HINTS_PER_NAME, sizeof *cache->hints, err),
                             cm_allocate(capacity * (1 + width), sizeof *cache->keys, err), capacity, width};
    if (!cm_ok(err))
        cm_name_cache_free(cache);
    return cm_ok(err);
}

/* The lower id keeps a hint, since names that came early are likely the frequent ones. */
bool cm_name_cache_put(cm_name_cache *cache, cm_text name, uint32_t id, cm_error *err)
{
    if (name.length > LONGEST || id >= MOST_NAMES)
        return true;
    if (!make_room(cache, name, id, err))
        return false;
    uint64_t *key = cache->keys + id * (1 + cache->width);
    key[0] = name.length + 1;
    split(name, cache->width, key + 1);
    size_t hint = hint_of(cache, key + 1, cache->width);
    const uint64_t *rival = cache->keys + cache->hints[hint] * (1 + cache->width);
    bool taken = cache->hints[hint] < id && rival[0] && hint_of(cache, rival + 1, cache->width) == hint;
    cache->hints[hint ^ taken] = (uint16_t)id;
    return true;
}

void cm_name_cache_forget(cm_name_cache *cache, size_t first, size_t end)
{
    for (size_t id = first; id < CM_MIN(end, cache->capacity); id++)
        cache->keys[id * (1 + cache->width)] = 0;
}
