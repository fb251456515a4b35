/* Applies --lifecycle complete or pair to ordered cases in memory. */
#pragma once

#include "load/cases/grouping.h"
#include "load/cases/lifecycle.h"

/* Zeroed is empty. It is meant to be used again and again. */
typedef struct {
    struct cm_work_queue *queues; /* a hash table, by instance */
    uint32_t *next;               /* by row: the one after it in its list */
    size_t queue_capacity, next_capacity;
    cm_rests rests;
} cm_pairing;

/* Leaves the rows that are events, in order. */
bool cm_pairing_apply(cm_pairing *pairing, cm_lifecycle_ledger *ledger, cm_grouping *grouping, cm_error *err);
void cm_pairing_free(cm_pairing *pairing);
