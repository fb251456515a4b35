#include "load/intake/names.h"

#include <stdlib.h>

#include "exchange/collect.h"

static uint32_t number_uncached(cm_names *names, cm_text name, cm_error *err)
{
    uint32_t id = cm_name_cache_find_displaced(&names->cache, name);
    if (id != CM_NO_ID)
        return id;
    id = cm_dictionary_find(&names->dictionary, name);
    if (id == CM_NO_ID && !cm_names_are_full(names) && cm_padded_is_utf8(name))
        id = cm_dictionary_add(&names->dictionary, name, err);
    if (id != CM_NO_ID)
        cm_name_cache_put(&names->cache, name, id, err);
    return id;
}

static bool meet_dictionary(cm_names *names, const cm_column_forms *forms, cm_error *err)
{
    if (names->source_dictionary == forms->dictionary)
        return true;
    if (!CM_RESERVE(names->ids_by_code, names->code_capacity, (size_t)forms->code_count + 1, err))
        return false;
    memset(names->ids_by_code, 0, forms->code_count * sizeof *names->ids_by_code);
    names->source_dictionary = forms->dictionary;
    return true;
}

static size_t number_by_codes(cm_names *names, const cm_text *cells, const uint32_t *codes, size_t count,
                              uint32_t *restrict ids, cm_error *err)
{
    size_t without = 0;
    for (size_t row = 0; row < count; row++) {
        ids[row] = names->ids_by_code[codes[row]] - 1;
        if (CM_LIKELY(ids[row] != CM_NO_ID))
            continue;
        ids[row] = number_uncached(names, cells[row], err);
        names->ids_by_code[codes[row]] = ids[row] + 1;
        without += ids[row] == CM_NO_ID;
    }
    return without;
}

static size_t number_by_texts(cm_names *names, const cm_text *cells, size_t count, uint32_t *ids,
                              cm_error *err)
{
    size_t without = 0;
    cm_picks missed;
    cm_name_cache_find(&names->cache, cells, count, ids, &missed);
    for (const uint16_t *row = missed.rows; row < missed.rows + missed.count; row++)
        without += (ids[*row] = number_uncached(names, cells[*row], err)) == CM_NO_ID;
    return without;
}

size_t cm_names_number(cm_names *names, const cm_text *cells, const cm_column_forms *forms, size_t count,
                       uint32_t *ids, cm_error *err)
{
    const bool coded = forms && forms->codes && forms->dictionary && meet_dictionary(names, forms, err);
    const size_t without = coded ? number_by_codes(names, cells, forms->codes, count, ids, err)
                                 : number_by_texts(names, cells, count, ids, err);
    return cm_ok(err) ? without : count;
}

static void forget_ids(cm_names *names)
{
    cm_name_cache_forget(&names->cache, names->shared, names->dictionary.count);
    names->source_dictionary = 0;
}

void cm_names_forget(cm_names *names)
{
    forget_ids(names);
    cm_dictionary_truncate(&names->dictionary, names->shared);
}

bool cm_names_share(cm_names *names, const cm_team *team, uint32_t **new_ids, cm_error *err)
{
    forget_ids(names);
    const bool shared = cm_collect_names(team, &names->dictionary, names->shared, new_ids, err);
    names->shared = names->dictionary.count;
    return shared;
}

void cm_names_free(cm_names *names)
{
    cm_dictionary_free(&names->dictionary);
    cm_name_cache_free(&names->cache);
    free(names->ids_by_code);
    *names = (cm_names){0};
}
