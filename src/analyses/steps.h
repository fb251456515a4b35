/* Counts directly-follows pairs with their waiting times. */
#pragma once

#include "analyses/batch.h"
#include "analyses/totals.h"
#include "base/sketch.h"
#include "exchange/sort.h"

/* Zeroed is empty. */
typedef struct {
    cm_workspace space;
    size_t activity_count;
    uint32_t *dense;      /* for few activities: by pair, the step's index plus one */
    cm_dictionary sparse; /* otherwise: the pairs in the order of the steps */
    struct cm_step_counts *steps;
    size_t count, capacity;
    size_t held; /* bytes of waits that the steps have not passed on */
    cm_sketch *sketch;
    cm_buffer value;
    cm_sort sort; /* from a pair to a part of its counts */
    uint64_t tied_times, overlaps;
} cm_step_tally;

/* Not collective. Release it with cm_step_tally_free, also after a failure. */
bool cm_step_tally_init(cm_step_tally *tally, cm_workspace space, size_t activity_count, cm_error *err);
bool cm_step_tally_add(cm_step_tally *tally, const cm_batch *batch, cm_error *err);

/* Collective. Fills in, on rank 0, the steps and their part of the quality. `ids` renumbers
 * the activities. */
bool cm_step_tally_finish(cm_step_tally *tally, const uint32_t *ids, cm_totals *totals, cm_error *err);
void cm_step_tally_free(cm_step_tally *tally);
