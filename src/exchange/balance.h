/* Evens out the ranks' work by moving whole buckets, once their sizes are known. */
#pragma once

#include "exchange/shuffle.h"

/* Not collective, but the same on every rank: changes `owners` so that no rank has much more than the mean,
 * as far as whole buckets allow. Buckets stay where they are if they can. Counts those that do not. */
bool cm_balance_plan(const uint64_t *sizes, uint32_t bucket_count, size_t ranks, uint32_t *owners,
                     uint64_t *moved, cm_error *err);

/* Collective. The shuffle has filled `buckets`, and its sink must append to them. */
bool cm_balance(cm_shuffle *shuffle, cm_buckets *buckets, uint64_t *moved, cm_error *err);
