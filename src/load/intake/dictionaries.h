/* All the numberings that the records of a log bear. */
#pragma once

#include "exchange/outbox.h"
#include "load/intake/names.h"
#include "log/record.h"

/* These come first, and then one for each of the schema's first columns. Checkpoints hold the numbers. */
enum { CM_TRANSITIONS, CM_ACTIVITIES, CM_RESOURCES, CM_ROLE_DICTIONARIES };

#define CM_MOST_CODED_COLUMNS 256

/* Zeroed can be freed. */
typedef struct {
    cm_names *items;
    size_t count;
} cm_dictionaries;

/* Not collective. Release them with cm_dictionaries_free, also after a failure. */
bool cm_dictionaries_init(cm_dictionaries *all, size_t columns, cm_error *err);
void cm_dictionaries_free(cm_dictionaries *all);

/* NULL for a column whose cells all travel as text. */
static inline cm_names *cm_column_names(const cm_dictionaries *all, size_t column)
{
    return CM_ROLE_DICTIONARIES + column < all->count ? &all->items[CM_ROLE_DICTIONARIES + column] : NULL;
}

/* Not collective: fails if a role has more names than a record can tell apart. */
bool cm_dictionaries_check(const cm_dictionaries *all, cm_error *err);

/* Not collective: about the bytes that the names of the roles take, with all that is counted by them. */
size_t cm_dictionaries_size(const cm_dictionaries *all);

/* Collective: shares what is new in the first `count`, and renumbers the records in the outbox to match. A
 * column's new values are in no record, since they travel as text. */
bool cm_dictionaries_share(cm_dictionaries *all, size_t count, const cm_team *team,
                           const cm_record_layout *layout, cm_outbox *outbox, cm_error *err);
