/* Two searches take turns of growing length, so that neither's bad case costs much more than the other's good
 * one. Both end with the same alignment, so the race does not show. */
#include "conform/alignment.h"

#include <stdlib.h>

#include "conform/guided_search.h"

/* Work is counted as for cm_markings_work. */
/* For each event. In it the plain search aligns nearly any trace with a sound net. */
#define HEAD_START 30000
#define FIRST_SOLUTION 250 /* of the equation, for each pair of a place and an arc */
#define WORK_PER_STATE                                                                  \
    1000 /* turns --max-states into the guide's bound: a state takes that on a hard net \
          */
#define STATES_AT_ONCE 64

typedef struct {
    cm_aligner *aligner;
    cm_search search;
    uint64_t max_states;
    /* The guide finds the least cost, and then with it the alignment that the plain search would. */
    cm_guided_search guided;
    cm_search_end guided_end;
    cm_plain_search pruned;
} race;

static void prepend(cm_aligner *aligner, size_t *at, cm_move move)
{
    aligner->moves[--*at] = move;
    aligner->cost += cm_move_cost(move);
}

static bool trace_back(cm_aligner *aligner, const cm_search *s, const cm_state *states, uint32_t goal)
{
    size_t count = s->trace.length;
    for (const cm_state *state = &states[goal]; state != states; state = &states[state->parent])
        count += state->position == states[state->parent].position;
    if (!CM_RESERVE(aligner->moves, aligner->move_capacity, count + 1, s->err))
        return false;
    aligner->move_count = count;
    aligner->cost = 0;
    for (const cm_state *state = &states[goal]; state != states; state = &states[state->parent]) {
        for (size_t passed = states[state->parent].position + 1; passed < state->position; passed++)
            prepend(aligner, &count, cm_move_of(CM_MOVE_INSERTED, 0));
        prepend(aligner, &count, state->move);
    }
    while (count)
        prepend(aligner, &count, cm_move_of(CM_MOVE_INSERTED, 0));
    return true;
}

static bool has_room(const race *r, const cm_plain_search *plain)
{
    return plain->states.count <= r->max_states && cm_ok(r->search.err);
}

/* Goes on while the `meter` is within `most_work`. */
static cm_search_end plain_turn(race *r, cm_plain_search *plain, const uint64_t *meter, uint64_t most_work)
{
    cm_search_end end = CM_SEARCH_GAVE_UP;
    while (end == CM_SEARCH_GAVE_UP && *meter <= most_work && has_room(r, plain))
        end =
            cm_plain_continue(plain, &r->search, CM_MIN(plain->states.count + STATES_AT_ONCE, r->max_states));
    if (end == CM_SEARCH_FOUND)
        trace_back(r->aligner, &r->search, plain->states.items, plain->goal);
    return end;
}

static cm_search_end unguided_turn(race *r, uint64_t work)
{
    const uint64_t *meter = &r->search.markings->work;
    return plain_turn(r, &r->aligner->plain, meter, *meter + work);
}

static cm_search_end guided_turn(race *r, uint64_t work)
{
    const uint64_t *meter = &r->guided.equation.lp.work;
    uint64_t most_work = CM_MIN(*meter + work, r->max_states * WORK_PER_STATE);
    if (r->guided_end == CM_SEARCH_GAVE_UP) {
        r->guided_end = cm_guided_continue(&r->guided, &r->search, r->max_states, most_work);
        if (r->guided_end != CM_SEARCH_FOUND)
            return r->guided_end;
        trace_back(r->aligner, &r->search, r->guided.states.items, r->guided.goal);
        if (r->aligner->takes_any)
            return CM_SEARCH_FOUND;
        cm_plain_begin(&r->pruned, &r->search,
                       (cm_pruning){&r->guided.equation, r->guided.costs[r->guided.goal]});
    }
    return plain_turn(r, &r->pruned, meter, most_work);
}

/* The longer it lasts, the likelier the plain search is lost, so the guide's turns grow faster. */
static cm_search_end take_turns(race *r, uint64_t plain_work)
{
    bool has_guide = cm_guided_open(&r->guided, &r->search);
    uint64_t all_work = r->max_states * WORK_PER_STATE;
    for (uint64_t guided_work = plain_work / 2; cm_ok(r->search.err); plain_work += plain_work / 4) {
        bool is_last = !has_room(r, &r->aligner->plain);
        cm_search_end end = has_guide ? guided_turn(r, is_last ? all_work : guided_work) : CM_SEARCH_GAVE_UP;
        if (end != CM_SEARCH_GAVE_UP || is_last)
            return r->guided_end; /* if the pruned search gave up, the guided one's alignment stands */
        if ((end = unguided_turn(r, plain_work)) != CM_SEARCH_GAVE_UP)
            return end;
        guided_work = CM_MIN(2 * guided_work, all_work);
    }
    return CM_SEARCH_GAVE_UP;
}

cm_search_end cm_align(cm_aligner *aligner, cm_markings *markings, cm_labels trace, uint64_t max_states,
                       cm_error *err)
{
    if (trace.length >= UINT32_MAX)
        return CM_SEARCH_GAVE_UP;
    race r = {
        aligner, {markings, trace, err}, CM_MIN(max_states, UINT32_MAX), .guided_end = CM_SEARCH_GAVE_UP};
    uint64_t turn = HEAD_START * (trace.length + 1) +
                    FIRST_SOLUTION * markings->net->place_count * markings->net->arc_count;
    cm_plain_begin(&aligner->plain, &r.search, (cm_pruning){0});
    cm_search_end end = unguided_turn(&r, turn);
    if (end == CM_SEARCH_GAVE_UP && cm_ok(err)) {
        end = take_turns(&r, turn);
        cm_guided_free(&r.guided);
        cm_plain_free(&r.pruned);
    }
    return cm_ok(err) ? end : CM_SEARCH_GAVE_UP;
}

void cm_aligner_free(cm_aligner *aligner)
{
    free(aligner->moves);
    cm_plain_free(&aligner->plain);
    *aligner = (cm_aligner){0};
}
