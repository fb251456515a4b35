/* The shortest way to a goal through silent transitions. */
#pragma once

#include "conform/alignment.h"

/* The goal is a label, CM_GOAL_FINAL or CM_GOAL_COVER. If it is found, `end` is the marking that was reached,
 * after the label's transition if there is one, and its parents in `states` are the way back; moves are
 * transitions. */
cm_search_end cm_find_silent_path(cm_states *states, cm_markings *markings, uint32_t from, uint32_t goal,
                                  uint64_t max_states, cm_state *end, cm_error *err);
