/* Which activities, resources or steps the page holds: an array of flags, one for each. */
#pragma once

#include "analyses/totals.h"
#include "report/json.h"

typedef uint64_t cm_weigh(const void *item);

/* Flags the `limit` heaviest of `count` items, besides those that are flagged already. */
bool cm_flag_strongest(bool *shown, const void *items, size_t count, size_t item_size, cm_weigh *weigh,
                       size_t limit, cm_error *err);

/* Flags the `limit` nodes with the most events, and those that start and end the most cases. Release the
 * flags with free(). */
bool *cm_busiest_nodes(const cm_nodes *nodes, size_t limit, cm_error *err);

void cm_page_nodes(cm_page_json *json, const char *key, const cm_nodes *nodes, const bool *shown);
