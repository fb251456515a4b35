#include "read/name_cache.h"

#include "base/memory.h"

#define WORDS 7
#define LONGEST (WORDS * sizeof(uint64_t))

/* So few slots are taken that two names rarely compete for one. */
#define SLOTS_PER_NAME 16
#define LEAST_SLOTS ((size_t)1 << 10)
#define MOST_SLOTS ((size_t)1 << 15)

/* A cache line. */
typedef struct cm_name_slot {
    uint32_t length_plus_one, id;
    uint64_t words[WORDS]; /* the name, then zeros */
} slot;

bool cm_name_cache_fit(cm_name_cache *cache, size_t names, cm_error *err)
{
    size_t count = CM_CLAMP(cm_power_of_two_at_least(names * SLOTS_PER_NAME), LEAST_SLOTS, MOST_SLOTS);
    if (count <= cache->slot_count)
        return true;
    cm_name_cache_free(cache);
    cache->slots = cm_map(count * sizeof(slot), err);
    cache->slot_count = cache->slots ? count : 0;
    return cache->slots != NULL;
}

void cm_name_cache_free(cm_name_cache *cache)
{
    cm_unmap(cache->slots, cache->slot_count * sizeof(slot));
    *cache = (cm_name_cache){0};
}

CM_INLINE uint64_t word_of(cm_text name, size_t index)
{
    static const uint64_t edge[2 * WORDS] = {UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX,
                                             UINT64_MAX, UINT64_MAX, UINT64_MAX};
    const char *mask = (const char *)edge + LONGEST - CM_MIN(name.length, LONGEST);
    return cm_load64(name.bytes + 8 * index) & cm_load64(mask + 8 * index);
}

/* Words of zeros add nothing, so the place does not depend on how many words are looked at. */
CM_INLINE size_t place_of(const cm_name_cache *cache, const uint64_t *words, size_t count)
{
    static const uint64_t factors[WORDS] = {0x9e3779b97f4a7c15, 0xbf58476d1ce4e5b9, 0x94d049bb133111eb,
                                            0xd6e8feb86659fd93, 0xa0761d6478bd642f, 0xe7037ed1a0b428db,
                                            0x8ebc6af09c88c6e3};
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += words[i] * factors[i];
    return (sum ^ sum >> 32) * factors[0] >> 48 & (cache->slot_count - 1);
}

CM_INLINE bool holds(const slot *place, cm_text name, const uint64_t *words, size_t count)
{
    uint64_t difference = place->length_plus_one ^ (name.length + 1);
    for (size_t i = 0; i < count; i++)
        difference |= place->words[i] ^ words[i];
    return difference == 0;
}

/* No name in the cache has more than `width` words. Two loops, so that the slots' loads overlap. */
CM_INLINE bool find_all(const cm_name_cache *cache, const cm_text *cells, size_t count, size_t width,
                        uint32_t *restrict ids)
{
    uint64_t words[CM_BATCH_ROWS * WORDS];
    for (size_t row = 0; row < count; row++) {
        for (size_t i = 0; i < width; i++)
            words[row * width + i] = word_of(cells[row], i);
        ids[row] = (uint32_t)place_of(cache, &words[row * width], width);
    }
    uint32_t any = 0;
    for (size_t row = 0; row < count; row++) {
        const slot *place = &cache->slots[ids[row]];
        any |= ids[row] = place->id | ((uint32_t)holds(place, cells[row], &words[row * width], width) - 1);
    }
    return any != CM_NO_ID;
}

bool cm_name_cache_find(const cm_name_cache *cache, const cm_text *cells, size_t count, uint32_t *ids)
{
    if (cache->longest <= 8)
        return find_all(cache, cells, count, 1, ids);
    if (cache->longest <= 16)
        return find_all(cache, cells, count, 2, ids);
    return cache->longest <= 32 ? find_all(cache, cells, count, 4, ids)
                                : find_all(cache, cells, count, WORDS, ids);
}

static slot slot_for(cm_text name, uint32_t id)
{
    slot made = {.length_plus_one = (uint32_t)name.length + 1, .id = id};
    for (size_t i = 0; i < WORDS; i++)
        made.words[i] = word_of(name, i);
    return made;
}

uint32_t cm_name_cache_find_displaced(const cm_name_cache *cache, cm_text name)
{
    slot wanted = slot_for(name, 0);
    const slot *beside = &cache->slots[place_of(cache, wanted.words, WORDS) ^ 1];
    return holds(beside, name, wanted.words, WORDS) ? beside->id : CM_NO_ID;
}

/* The first to come keeps a slot, since it is likely the more frequent. */
void cm_name_cache_put(cm_name_cache *cache, cm_text name, uint32_t id)
{
    if (name.length > LONGEST)
        return;
    slot made = slot_for(name, id);
    size_t place = place_of(cache, made.words, WORDS);
    bool taken = cache->slots[place].length_plus_one && !holds(&cache->slots[place], name, made.words, WORDS);
    cache->slots[place ^ taken] = made;
    cache->longest = CM_MAX(cache->longest, name.length);
}

void cm_name_cache_remove(cm_name_cache *cache, cm_text name)
{
    slot wanted = slot_for(name, 0);
    for (size_t way = 0; cache->slots && way < 2; way++) {
        slot *place = &cache->slots[place_of(cache, wanted.words, WORDS) ^ way];
        if (holds(place, name, wanted.words, WORDS))
            *place = (slot){0};
    }
}
