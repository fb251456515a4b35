#include "conform/states.h"

#include <stdlib.h>

#include "base/bits.h"

/* The slot that holds the state, or the free one where it belongs. */
static uint64_t *probe(const cm_states *states, cm_state state)
{
    /* Fibonacci hashing: the top bits of the product, as many as the mask has, depend on all of the key. */
    uint64_t hash = ((uint64_t)state.position << 32 | state.marking) * UINT64_C(0x9e3779b97f4a7c15);
    size_t mask = states->slot_count - 1;
    for (size_t at = hash >> __builtin_clzll(mask);; at = (at + 1) & mask) {
        uint64_t *slot = &states->slots[at];
        if (*slot <= states->base)
            return slot;
        const cm_state *other = &states->items[*slot - states->base - 1];
        if (other->marking == state.marking && other->position == state.position)
            return slot;
    }
}

static bool grow(cm_states *states, cm_error *err)
{
    size_t count = CM_MAX(states->slot_count * 2, 1024);
    if (count > UINT32_MAX)
        return cm_fail(err, "a search has more than a billion states; try a lower --max-states");
    uint64_t *slots = cm_allocate(count, sizeof *slots, err);
    if (!slots)
        return false;
    free(states->slots);
    states->slots = slots;
    states->slot_count = count;
    for (size_t i = 0; i < states->count; i++)
        *probe(states, states->items[i]) = states->base + i + 1;
    return CM_RESERVE(states->items, states->capacity, count / 2, err);
}

bool cm_states_add(cm_states *states, cm_state state, cm_error *err)
{
    if (!cm_ok(err) || (states->count * 2 >= states->slot_count && !grow(states, err)))
        return false;
    uint64_t *slot = probe(states, state);
    if (*slot > states->base)
        return false;
    states->items[states->count++] = state;
    *slot = states->base + states->count;
    return true;
}

uint32_t cm_states_find(const cm_states *states, cm_state state)
{
    return (uint32_t)(*probe(states, state) - states->base - 1);
}

void cm_states_free(cm_states *states)
{
    free(states->items);
    free(states->slots);
    *states = (cm_states){0};
}
