/* The partitioned hash join behind join/lookup.h. */
#pragma once

#include "join/lookup.h"

/* The value of a request. */
typedef struct {
    uint32_t rank, window;
} cm_asker;

/* Collective: uses up the rows and the requests, and fills the answers. It chooses the strategy if that is
 * still open. Every row passes through the index of some rank, which so learns of conflicts. */
bool cm_repartition(cm_lookup *lookup, cm_error *err);
