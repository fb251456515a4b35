/* Sorts any number of pairs on one rank within a memory limit: bytewise by key, a prefix first, equal keys in
 * any order. What does not fit is sorted in runs on scratch, which are merged. */
#pragma once

#include "spill/pair.h"

typedef struct cm_sorter cm_sorter;

/* Release it with cm_sorter_free, which accepts NULL. */
cm_sorter *cm_sorter_new(cm_scratch *scratch, size_t memory, cm_error *err);
void cm_sorter_free(cm_sorter *sorter);

/* Copies the pair. Not after cm_sorter_next. */
bool cm_sorter_add(cm_sorter *sorter, cm_pair pair, cm_error *err);

/* The next pair in order, padded and valid until the next call. False at the end, and on failure. */
bool cm_sorter_next(cm_sorter *sorter, cm_pair *pair, cm_error *err);
