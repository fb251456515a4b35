/* Sorts pairs across the ranks by sampled range partitioning, within a memory limit. Afterwards each rank
 * reads one range of the keys, rank 0 the first. Equal keys meet on one rank, in any order. */
#pragma once

#include "exchange/workspace.h"
#include "spill/pair.h"

#define CM_SORT_SAMPLES 64

typedef struct {
    cm_workspace space;
    cm_spool pairs;                    /* as added */
    uint64_t count, received;          /* pairs added here, and in this rank's range once finished */
    uint64_t sampled[CM_SORT_SAMPLES]; /* where in `pairs` a uniform sample of them starts */
    struct cm_sorter *sorter;
} cm_sort;

/* Not collective. Release it with cm_sort_free, which also accepts a zeroed one. */
cm_sort cm_sort_new(cm_workspace space);
void cm_sort_free(cm_sort *sort);

/* Not collective. Copies the pair. */
bool cm_sort_add(cm_sort *sort, cm_pair pair, cm_error *err);

/* Collective, once, after the last addition. */
bool cm_sort_finish(cm_sort *sort, cm_error *err);

/* Not collective: this rank's next pair, padded and valid until the next call. False at the end, and on
 * failure. */
bool cm_sort_next(cm_sort *sort, cm_pair *pair, cm_error *err);
