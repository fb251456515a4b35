#include "conform/silent_path.h"

cm_search_end cm_find_silent_path(cm_states *states, cm_markings *markings, uint32_t from, uint32_t goal,
                                  uint64_t max_states, cm_state *end, cm_error *err)
{
    cm_states_clear(states);
    cm_states_add(states, (cm_state){from, 0, CM_NO_ID, 0}, err);
    for (uint32_t id = 0; id < states->count && states->count <= max_states; id++) {
        *end = states->items[id];
        uint32_t marking = end->marking;
        if (goal == CM_GOAL_COVER &&
            !cm_marking_lack(cm_marking_of(markings, marking), cm_marking_of(markings, markings->final)))
            return CM_SEARCH_FOUND;
        if (goal == CM_GOAL_FINAL && marking == markings->final)
            return CM_SEARCH_FOUND;
        cm_firings firings = cm_markings_moves(markings, marking, goal, CM_SILENT_STEPS, err);
        for (size_t i = 0; i < firings.count; i++) {
            *end = (cm_state){firings.items[i].marking, 0, id, firings.items[i].transition};
            if (markings->net->transitions[end->move].label == goal)
                return CM_SEARCH_FOUND;
            cm_states_add(states, *end, err);
        }
    }
    return states->count <= max_states && cm_ok(err) ? CM_SEARCH_EXHAUSTED : CM_SEARCH_GAVE_UP;
}
