/* Moves cost 0 or 1, so the search meets all the states of one cost before any of the next, and the first
 * arrival at a state is the cheapest. It needs no priority queue, and a fitting trace never tries a
 * deviation. */
#include "conform/alignment.h"

#include <stdlib.h>

typedef struct {
    cm_aligner *aligner;
    cm_markings *markings;
    cm_labels trace;
    uint64_t max_states;
    cm_error *err;
    size_t depth; /* of the stack: the states whose free moves are still to be tried */
    bool found;   /* then the newest state is the goal */
} search;

static bool goes_on(const search *s)
{
    return !s->found && s->aligner->states.count <= s->max_states && cm_ok(s->err);
}

/* Activities that the net lacks can only be inserted, so the search steps over them. */
static uint32_t next_known(const search *s, size_t position)
{
    while (position < s->trace.length && s->trace.labels[position] == CM_NO_ID)
        position++;
    return (uint32_t)position;
}

static void visit(search *s, cm_state state)
{
    cm_aligner *aligner = s->aligner;
    if (s->found || !cm_states_add(&aligner->states, state, s->err) ||
        !CM_RESERVE(aligner->stack, aligner->stack_capacity, s->depth + 1, s->err))
        return;
    aligner->stack[s->depth++] = (uint32_t)aligner->states.count - 1;
    s->found = state.position == s->trace.length && state.marking == s->markings->final;
}

static uint32_t goal_at(const search *s, uint32_t position)
{
    return position < s->trace.length ? s->trace.labels[position] : CM_GOAL_FINAL;
}

static uint32_t label_of(const search *s, cm_firing firing)
{
    return s->markings->net->transitions[firing.transition].label;
}

/* Depth first, and matches before silent steps, which heads straight for the end of a fitting stretch. */
static void follow_free_moves(search *s)
{
    while (s->depth && goes_on(s)) {
        uint32_t id = s->aligner->stack[--s->depth];
        cm_state from = s->aligner->states.items[id];
        uint32_t goal = goal_at(s, from.position);
        cm_firings firings = cm_markings_moves(s->markings, from.marking, goal, CM_ANY_STEP, s->err);
        for (size_t i = firings.count; i--;)
            if (label_of(s, firings.items[i]) == CM_SILENT)
                visit(s, (cm_state){firings.items[i].marking, from.position, id,
                                    cm_move_of(CM_MOVE_SILENT, firings.items[i].transition)});
        for (size_t i = firings.count; i--;)
            if (label_of(s, firings.items[i]) == goal)
                visit(s, (cm_state){firings.items[i].marking, next_known(s, from.position + 1), id,
                                    cm_move_of(CM_MOVE_MATCHED, firings.items[i].transition)});
    }
}

static void deviate_from(search *s, uint32_t id)
{
    cm_state from = s->aligner->states.items[id];
    uint32_t goal = goal_at(s, from.position);
    cm_firings firings = cm_markings_moves(s->markings, from.marking, goal, CM_ANY_STEP, s->err);
    for (size_t i = firings.count; i--;)
        if (label_of(s, firings.items[i]) != CM_SILENT)
            visit(s, (cm_state){firings.items[i].marking, from.position, id,
                                cm_move_of(CM_MOVE_SKIPPED, firings.items[i].transition)});
    if (from.position < s->trace.length)
        visit(s, (cm_state){from.marking, next_known(s, from.position + 1), id,
                            cm_move_of(CM_MOVE_INSERTED, 0)});
}

static void prepend(cm_aligner *aligner, size_t *at, cm_move move)
{
    aligner->moves[--*at] = move;
    aligner->cost += cm_move_kind_of(move) >= CM_MOVE_SKIPPED;
}

static bool trace_back(const search *s)
{
    cm_aligner *aligner = s->aligner;
    const cm_state *states = aligner->states.items, *goal = &states[aligner->states.count - 1];
    size_t count = s->trace.length;
    for (const cm_state *state = goal; state != states; state = &states[state->parent])
        count += state->position == states[state->parent].position;
    if (!CM_RESERVE(aligner->moves, aligner->move_capacity, count + 1, s->err))
        return false;
    aligner->move_count = count;
    aligner->cost = 0;
    for (const cm_state *state = goal; state != states; state = &states[state->parent]) {
        for (size_t passed = states[state->parent].position + 1; passed < state->position; passed++)
            prepend(aligner, &count, cm_move_of(CM_MOVE_INSERTED, 0));
        prepend(aligner, &count, state->move);
    }
    while (count)
        prepend(aligner, &count, cm_move_of(CM_MOVE_INSERTED, 0));
    return true;
}

cm_search_end cm_align(cm_aligner *aligner, cm_markings *markings, cm_labels trace, uint64_t max_states,
                       cm_error *err)
{
    if (trace.length >= UINT32_MAX)
        return CM_SEARCH_GAVE_UP;
    search s = {aligner, markings, trace, max_states, err, 0, false};
    cm_states_clear(&aligner->states);
    visit(&s, (cm_state){markings->initial, next_known(&s, 0), CM_NO_ID, 0});
    follow_free_moves(&s);
    for (size_t begin = 0, end; goes_on(&s); begin = end) {
        end = aligner->states.count;
        if (begin == end)
            return CM_SEARCH_EXHAUSTED;
        for (size_t id = end; id-- > begin && goes_on(&s);) {
            deviate_from(&s, (uint32_t)id);
            follow_free_moves(&s);
        }
    }
    return s.found && aligner->states.count <= max_states && trace_back(&s) ? CM_SEARCH_FOUND
                                                                            : CM_SEARCH_GAVE_UP;
}

void cm_aligner_free(cm_aligner *aligner)
{
    free(aligner->moves);
    free(aligner->stack);
    cm_states_free(&aligner->states);
    *aligner = (cm_aligner){0};
}
