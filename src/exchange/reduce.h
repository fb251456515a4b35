/* Reduce-by-key: brings the values of each key together from all ranks, within a memory limit. It is how
 * counts merge that are too sparse for a dense MPI_Reduce. */
#pragma once

#include "exchange/sort.h"

typedef struct {
    void (*fold)(void *context, cm_text value);              /* takes a key's values, in any order */
    bool (*emit)(void *context, cm_text key, cm_error *err); /* after its last; the key is padded */
    void *context;
} cm_reducer;

/* Collective, once: gives each rank's reducer a range of the keys that were added to the sort, ascending, and
 * rank 0 the first. Frees the sort. */
bool cm_reduce_by_key(cm_sort *pairs, cm_reducer reducer, cm_error *err);
