/* The states that one search has met, in order of arrival. Zeroed is empty; clearing takes no time. */
#pragma once

#include "base/dictionary.h"

typedef struct {
    uint32_t marking, position;
    uint32_t parent; /* CM_NO_ID where the search began */
    uint32_t move;   /* what led here from the parent */
} cm_state;

typedef struct {
    cm_state *items;
    size_t count, capacity;
    uint64_t *slots; /* `base` + 1 + a state's index; lower values are left from earlier searches */
    size_t slot_count;
    uint64_t base;
} cm_states;

static inline void cm_states_clear(cm_states *states)
{
    states->base += states->count;
    states->count = 0;
}

/* Adds a state unless one of the same marking and position is there. False if one is, and on failure. */
bool cm_states_add(cm_states *states, cm_state state, cm_error *err);

/* The index of the state of this marking and position, which must be there. */
uint32_t cm_states_find(const cm_states *states, cm_state state);

void cm_states_free(cm_states *states);
