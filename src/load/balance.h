/* Evens out the ranks' records, where a few large cases have left them uneven. */
#pragma once

#include "load/router.h"

/* Collective, after the last round: ranks with too much send whole buckets to ranks with too little. *moved
 * is their number on all ranks. */
bool cm_balance(cm_router *router, uint64_t *moved, cm_error *err);
