/* Token replay (Rozinat and van der Aalst): fires a trace's transitions, and makes up the tokens
 * they lack. */
#pragma once

#include "conform/alignment.h"

typedef struct {
    uint64_t produced, consumed, missing, remaining;
} cm_token_counts;

/* Before each step and at the end, takes the shortest silent way that avoids missing tokens, if there is one
 * nearby. An activity that the net lacks misses one token and leaves one. `states` is working space. */
cm_token_counts cm_replay_tokens(cm_states *states, cm_markings *markings, cm_labels trace, cm_error *err);

/* The counts of the run that an alignment of cost 0 found. */
cm_token_counts cm_tokens_of_run(const cm_markings *markings, const cm_move *moves, size_t count);
