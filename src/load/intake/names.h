/* Numbers the values of one column while a log is read: its activities, its resources, its transitions, or
 * the cells of a further column.
 *
 * A rank numbers new values by itself. Before a round is sent the ranks agree on them, so all records that
 * travel bear the same numbering. */
#pragma once

#include "base/dictionary.h"
#include "exchange/team.h"
#include "load/intake/name_cache.h"

/* Zeroed but for its limits, it is empty. */
typedef struct {
    size_t most, most_bytes; /* values beyond these get no id */
    cm_dictionary dictionary;
    size_t shared; /* the first entries, which all ranks have */
    cm_name_cache cache;

    uint32_t *ids_by_code; /* plus one, for a source that has a dictionary of its own */
    size_t code_capacity;
    uint64_t source_dictionary;
} cm_names;

/* Gives each padded cell of a batch its id, or CM_NO_ID if it is new and is not UTF-8 or finds no room.
 * `forms` are those of the cells' column, or NULL. Returns how many got none, which is all of them on
 * failure. */
size_t cm_names_number(cm_names *names, const cm_text *cells, const cm_column_forms *forms, size_t count,
                       uint32_t *ids, cm_error *err);

static inline bool cm_names_are_full(const cm_names *names)
{
    return names->dictionary.count >= names->most || names->dictionary.bytes.length >= names->most_bytes;
}

static inline bool cm_names_have_news(const cm_names *names)
{
    return names->dictionary.count > names->shared;
}

/* Forgets the values that are not shared, and what the last source's codes meant. */
void cm_names_forget(cm_names *names);

/* Collective: shares all values, which may pass the limits. *new_ids is as in cm_collect_names. */
bool cm_names_share(cm_names *names, const cm_team *team, uint32_t **new_ids, cm_error *err);

void cm_names_free(cm_names *names);
