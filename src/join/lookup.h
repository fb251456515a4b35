/* Finds values by their keys in a table that lies across the ranks, within a memory limit.
 *
 * A table that fits in memory can be broadcast. Otherwise each rank goes through its keys twice, in the same
 * steps. The first time it asks for them: the keys and the table meet in buckets by hash, and the rows that
 * are found come back. The second time they are at hand. So what bears the keys never travels, and stays in
 * its order.
 *
 * A window is as many steps as have answers that fit in memory together. A rank asks for a key once in a
 * window, so no key is hot, however often it occurs. */
#pragma once

#include "exchange/workspace.h"
#include "join/index.h"
#include "options/options.h"
#include "spill/buckets.h"

/* Zeroed is empty. */
typedef struct {
    cm_workspace space;
    cm_join_strategy strategy;     /* CM_JOIN_AUTO while it is open */
    uint64_t row_count, row_bytes; /* of this rank; once settled, of all */
    uint64_t moved_bytes;          /* from this rank to others */
    cm_buffer conflict;            /* the least key that has two different values, if any; on all ranks */

    cm_buckets *rows, *requests; /* this rank's, each in one bucket */
    uint64_t request_count;
    cm_buckets *answers; /* by window */
    uint64_t *window_ends, steps;
    size_t window_count, window_capacity, window;
    cm_index index; /* the whole table, or one window's requests or answers */
} cm_lookup;

/* Not collective. Release it with cm_lookup_free, also after a failure. */
bool cm_lookup_init(cm_lookup *lookup, cm_workspace space, cm_error *err);
void cm_lookup_free(cm_lookup *lookup);

/* Not collective: adds `count` pairs to the table. Keys are not empty; equal rows count once. */
bool cm_lookup_add(cm_lookup *lookup, cm_text pairs, uint64_t count, cm_error *err);

/* Collective, after the last addition: broadcasts the table, or prepares for asking. A broadcast that does
 * not fit is not made. `second_pass` is what asking would add to the work of all ranks, in bytes to go
 * through. */
bool cm_lookup_settle(cm_lookup *lookup, cm_join_strategy wish, uint64_t second_pass, cm_error *err);

/* Whether the keys must be asked for before they can be found. */
static inline bool cm_lookup_needs_asking(const cm_lookup *lookup)
{
    return lookup->strategy != CM_JOIN_BROADCAST;
}

/* How many different keys a window is meant for. A step should have no more. */
uint64_t cm_lookup_window_keys(const cm_lookup *lookup);

/* Not collective. Keys are padded, and at most CM_INDEX_BATCH. */
bool cm_lookup_ask(cm_lookup *lookup, const cm_text *keys, size_t count, cm_error *err);
bool cm_lookup_end_step(cm_lookup *lookup, cm_error *err);

/* Collective, after the last step. */
bool cm_lookup_answer(cm_lookup *lookup, cm_error *err);

/* Not collective: puts the values of a step's keys into `index`, where a broadcast table is anyway. Steps
 * count from 0. */
bool cm_lookup_enter_step(cm_lookup *lookup, uint64_t step, cm_error *err);

/* Once settled: the most memory that it will hold from then on, the same on every rank. */
size_t cm_lookup_claim(const cm_lookup *lookup);
