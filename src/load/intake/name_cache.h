/* Remembers the ids of names, and finds those of a whole batch without a branch. A hash suggests an id, and
 * the name is then compared in full, so the cache may miss a name but never mistakes one. Texts must be
 * padded. */
#pragma once

#include "base/dictionary.h"
#include "formats/rows.h"

/* Zeroed is empty. */
typedef struct {
    uint16_t *hints; /* by hash */
    uint64_t *keys;  /* by id: the name's length plus one, and `width` words of the name and zeros */
    size_t capacity, width;
} cm_name_cache;

void cm_name_cache_free(cm_name_cache *cache);

/* Gives each cell its id, or lists its row as missed. */
void cm_name_cache_find(const cm_name_cache *cache, const cm_text *cells, size_t count, uint32_t *ids,
                        cm_picks *missed);

/* A second look for a name whose hint another has taken. */
uint32_t cm_name_cache_find_displaced(const cm_name_cache *cache, cm_text name);

/* To grow, it forgets all other names. */
bool cm_name_cache_put(cm_name_cache *cache, cm_text name, uint32_t id, cm_error *err);

/* Forgets the ids in [first, end). */
void cm_name_cache_forget(cm_name_cache *cache, size_t first, size_t end);
