/* Moves cost 0 or 1, so the search meets all the states of one cost before any of the next, and the first
 * arrival at a state is the cheapest. It needs no priority queue, and a fitting trace never tries a
 * deviation. */
#include "conform/plain_search.h"

#include <stdlib.h>

#define RULED_OUT CM_NO_ID /* in place of a state's move */

static void visit(cm_plain_search *p, const cm_search *s, cm_state state)
{
    if (p->goal != CM_NO_ID || !cm_states_add(&p->states, state, s->err) ||
        !CM_RESERVE(p->stack, p->stack_capacity, p->depth + 1, s->err))
        return;
    uint32_t id = (uint32_t)p->states.count - 1;
    if (p->pruning.equation &&
        p->cost + cm_equation_bound(p->pruning.equation, state) - CM_SIMPLEX_SLACK > p->pruning.least_cost) {
        p->states.items[id].move = RULED_OUT;
        return;
    }
    p->stack[p->depth++] = id;
    if (cm_search_is_complete(s, state))
        p->goal = id;
}

/* Matches go on top of silent steps, which heads straight for the end of a fitting stretch. */
static void follow_free_moves(cm_plain_search *p, const cm_search *s, uint32_t id)
{
    cm_state from = p->states.items[id];
    cm_firings firings = cm_search_firings(s, from);
    for (size_t i = firings.count; i--;)
        if (cm_search_label(s, firings.items[i]) == CM_SILENT)
            visit(p, s, cm_search_after(s, from, id, CM_MOVE_SILENT, firings.items[i]));
    for (size_t i = firings.count; i--;)
        if (cm_search_label(s, firings.items[i]) == cm_search_goal(s, from))
            visit(p, s, cm_search_after(s, from, id, CM_MOVE_MATCHED, firings.items[i]));
}

static void deviate(cm_plain_search *p, const cm_search *s, uint32_t id)
{
    cm_state from = p->states.items[id];
    if (from.move == RULED_OUT)
        return;
    cm_firings firings = cm_search_firings(s, from);
    for (size_t i = firings.count; i--;)
        if (cm_search_label(s, firings.items[i]) != CM_SILENT)
            visit(p, s, cm_search_after(s, from, id, CM_MOVE_SKIPPED, firings.items[i]));
    if (from.position < s->trace.length)
        visit(p, s, cm_search_after(s, from, id, CM_MOVE_INSERTED, (cm_firing){0, from.marking}));
}

void cm_plain_begin(cm_plain_search *plain, const cm_search *search, cm_pruning pruning)
{
    cm_states_clear(&plain->states);
    plain->depth = plain->begin = plain->next = plain->end = 0;
    plain->goal = CM_NO_ID;
    plain->cost = 0;
    plain->pruning = pruning;
    visit(plain, search, cm_search_start(search));
}

cm_search_end cm_plain_continue(cm_plain_search *plain, const cm_search *search, uint64_t max_states)
{
    cm_plain_search *p = plain;
    while (p->states.count <= max_states && cm_ok(search->err)) {
        if (p->goal != CM_NO_ID)
            return CM_SEARCH_FOUND;
        if (p->depth) {
            follow_free_moves(p, search, p->stack[--p->depth]);
        } else if (p->next > p->begin) {
            deviate(p, search, (uint32_t)--p->next);
        } else if (p->end < p->states.count) {
            p->cost++;
            p->begin = p->end;
            p->next = p->end = p->states.count;
        } else {
            return CM_SEARCH_EXHAUSTED;
        }
    }
    return CM_SEARCH_GAVE_UP;
}

void cm_plain_free(cm_plain_search *plain)
{
    free(plain->stack);
    cm_states_free(&plain->states);
    *plain = (cm_plain_search){0};
}
