/* Remembers the ids of names, and finds those of a whole batch without a branch. A slot holds its name in
 * full, so the cache may miss a name but never mistakes one. All texts must be padded. */
#pragma once

#include "base/dictionary.h"
#include "read/rows.h"

/* Zeroed is empty. */
typedef struct {
    struct cm_name_slot *slots;
    size_t slot_count;
    size_t longest; /* of the names that were put */
} cm_name_cache;

/* Makes it large enough for this many names, as far as that pays. It may forget them all. */
bool cm_name_cache_fit(cm_name_cache *cache, size_t names, cm_error *err);
void cm_name_cache_free(cm_name_cache *cache);

/* Gives each cell its id, or CM_NO_ID. Returns whether all were found. The cache must have been fitted. */
bool cm_name_cache_find(const cm_name_cache *cache, const cm_text *cells, size_t count, uint32_t *ids);

/* A second look for a name whose slot another has taken. */
uint32_t cm_name_cache_find_displaced(const cm_name_cache *cache, cm_text name);

void cm_name_cache_put(cm_name_cache *cache, cm_text name, uint32_t id);
void cm_name_cache_remove(cm_name_cache *cache, cm_text name);
