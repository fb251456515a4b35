/* Numbers the activities, the resources or the lifecycle transitions of a log while it is read.
 *
 * A rank numbers new names by itself. After each round the ranks agree on them, so all records that are sent
 * bear the same numbering. */
#pragma once

#include "base/dictionary.h"
#include "exchange/team.h"
#include "load/intake/name_cache.h"
#include "log/record.h"

/* Zeroed but for its kind, it is empty. */
typedef struct {
    cm_name_kind kind;
    cm_dictionary dictionary;
    size_t shared; /* the first entries, which all ranks have */
    cm_name_cache cache;
} cm_names;

/* Adds the id of each padded cell of a batch to its record's head. It is false with no error if a new name is
 * not UTF-8.
 */
bool cm_names_number(cm_names *names, const cm_text *cells, size_t count, uint64_t *heads, cm_error *err);

/* Forgets the names that are not shared. */
void cm_names_forget(cm_names *names);

/* Collective: shares all names, and renumbers the records in the lanes to match. */
bool cm_names_share(cm_names *names, const cm_team *team, cm_buffer *lanes, size_t lane_count, cm_error *err);

void cm_names_free(cm_names *names);
