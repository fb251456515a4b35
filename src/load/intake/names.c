#include "load/intake/names.h"

#include <stdlib.h>

#include "base/number.h"
#include "exchange/collect.h"

static bool check_limit(const cm_names *names, cm_error *err)
{
    static const char *const plural[] = {"lifecycle transitions", "activities", "resources"};
    static const char *const option[] = {"lifecycle-column", "activity", "resource"};
    size_t limit = cm_name_limit(names->kind);
    return names->dictionary.count <= limit + (names->kind == CM_RESOURCES) ||
           cm_fail(err, "the log has more than %s different %s; check that --%s names the right column",
                   cm_show_count(limit).text, plural[names->kind], option[names->kind]);
}

static uint32_t number_uncached(cm_names *names, cm_text name, cm_error *err)
{
    uint32_t id = cm_name_cache_find_displaced(&names->cache, name);
    if (id != CM_NO_ID || !cm_padded_is_utf8(name))
        return id;
    id = cm_dictionary_add(&names->dictionary, name, err);
    bool known = id != CM_NO_ID && check_limit(names, err) && cm_name_cache_put(&names->cache, name, id, err);
    return known ? id : CM_NO_ID;
}

bool cm_names_number(cm_names *names, const cm_text *cells, size_t count, uint64_t *restrict heads,
                     cm_error *err)
{
    const uint64_t unit = UINT64_C(1) << cm_name_shift(names->kind);
    cm_picks missed;
    cm_name_cache_find(&names->cache, cells, count, unit, heads, &missed);
    for (const uint16_t *row = missed.rows; row < missed.rows + missed.count; row++) {
        uint32_t id = number_uncached(names, cells[*row], err);
        if (id == CM_NO_ID)
            return false;
        heads[*row] += id * unit;
    }
    return true;
}

void cm_names_forget(cm_names *names)
{
    cm_name_cache_forget(&names->cache, names->shared, names->dictionary.count);
    cm_dictionary_truncate(&names->dictionary, names->shared);
}

static void renumber(const cm_names *names, const uint32_t *new_ids, cm_buffer *lane)
{
    cm_record record;
    for (size_t at = 0, size; at < lane->length; at += size) {
        size = cm_record_read(lane->bytes + at, &record);
        uint32_t id = cm_record_name(record.head, names->kind);
        if (id >= names->shared)
            cm_store64(lane->bytes + at, record.head ^ (uint64_t)(id ^ new_ids[id - names->shared])
                                                           << cm_name_shift(names->kind));
    }
}

bool cm_names_share(cm_names *names, const cm_team *team, cm_buffer *lanes, size_t lane_count, cm_error *err)
{
    size_t own = names->dictionary.count - names->shared, kept = 0;
    uint32_t *new_ids = NULL;
    cm_name_cache_forget(&names->cache, names->shared, names->dictionary.count);
    bool shared =
        cm_collect_names(team, &names->dictionary, names->shared, &new_ids, err) && check_limit(names, err);
    while (shared && kept < own && new_ids[kept] == names->shared + kept)
        kept++;
    for (size_t lane = 0; shared && kept < own && lane < lane_count; lane++)
        renumber(names, new_ids, &lanes[lane]);
    names->shared = names->dictionary.count;
    free(new_ids);
    return shared;
}

void cm_names_free(cm_names *names)
{
    cm_dictionary_free(&names->dictionary);
    cm_name_cache_free(&names->cache);
    *names = (cm_names){.kind = names->kind};
}
