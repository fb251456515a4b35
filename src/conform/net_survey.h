/* What must be known of a net before any trace is checked against it. */
#pragma once

#include "model/petri_net.h"

typedef struct {
    uint64_t shortest_run; /* the fewest visible steps from the initial marking to the final one */
    bool unbounded;        /* visible steps were seen to pile up tokens; every search still ends */
} cm_net_survey;

/* Fails if the final marking cannot be reached, or if silent steps alone pile up tokens, which would make
 * searches endless. `name` is what an error calls the model. */
bool cm_survey_net(const cm_net *net, const char *name, uint64_t max_states, size_t memory,
                   cm_net_survey *survey, cm_error *err);

/* The bound of the searches that serve all variants: a low --max-states is meant for one variant's. */
static inline uint64_t cm_shared_search_bound(uint64_t max_states)
{
    return CM_MAX(max_states, 100000);
}
