/* The search for an alignment that the marking equation guides (A*). */
#pragma once

#include "conform/marking_equation.h"

/* A state that waits to be expanded. */
typedef struct {
    uint32_t estimate; /* no alignment through it costs less */
    uint32_t position, state, cost;
    bool is_planned; /* its move is part of the equation's solution */
} cm_lead;

/* Zeroed is empty. */
typedef struct {
    cm_equation equation;
    cm_states states;
    uint32_t *costs; /* by state: of the cheapest way to it so far */
    cm_lead *leads;  /* a binary heap */
    size_t cost_capacity, lead_count, lead_capacity;
    uint32_t goal; /* once it is found */
} cm_guided_search;

/* False if the net is too large for the equation, and on failure. Free it in any case. */
bool cm_guided_open(cm_guided_search *guided, const cm_search *search);

/* Goes on until it has met more than `max_states`, or the equation has taken more than `most_work`. After
 * giving up, it can go on with higher bounds. */
cm_search_end cm_guided_continue(cm_guided_search *guided, const cm_search *search, uint64_t max_states,
                                 uint64_t most_work);

void cm_guided_free(cm_guided_search *guided);
