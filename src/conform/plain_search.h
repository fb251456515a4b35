/* The search for an alignment that knows nothing of what lies ahead, and so spends the least on each state.
 */
#pragma once

#include "conform/marking_equation.h"

/* Once the least cost is known, the equation rules out most states. That leaves the order of the others, and
 * so the alignment, as it is. */
typedef struct {
    cm_equation *equation; /* or NULL */
    uint32_t least_cost;
} cm_pruning;

/* Zeroed is ready. */
typedef struct {
    cm_states states;
    uint32_t *stack; /* the states whose free moves are still to be tried */
    size_t depth, stack_capacity;
    size_t begin, next, end; /* the states of the cost before; those below `next` have yet to deviate */
    uint32_t goal;           /* CM_NO_ID until it is found */
    uint32_t cost;           /* of the newest states */
    cm_pruning pruning;
} cm_plain_search;

void cm_plain_begin(cm_plain_search *plain, const cm_search *search, cm_pruning pruning);

/* Goes on until it has met more than `max_states`. After giving up, it can go on with a higher bound. */
cm_search_end cm_plain_continue(cm_plain_search *plain, const cm_search *search, uint64_t max_states);

void cm_plain_free(cm_plain_search *plain);
