#include "conform/token_replay.h"

#include "conform/silent_path.h"

/* Part of the measure's definition: made-up tokens can make the silent ways endless. */
#define NEARBY_MARKINGS 1000

static uint64_t weight_of(const cm_net *net, cm_arcs arcs)
{
    uint64_t weight = 0;
    for (size_t i = 0; i < arcs.count; i++)
        weight += net->places[arcs.items[i].place].is_bookkeeping ? 0 : arcs.items[i].weight;
    return weight;
}

static void count_firing(const cm_markings *markings, uint32_t transition, cm_token_counts *counts)
{
    counts->consumed += weight_of(markings->net, markings->net->transitions[transition].inputs);
    counts->produced += weight_of(markings->net, markings->net->transitions[transition].outputs);
}

/* The initial marking counts as produced, and the final one as consumed. */
static cm_token_counts opening_counts(const cm_markings *markings)
{
    return (cm_token_counts){
        .produced =
            cm_counted_lack(markings->net, (cm_marking){0}, cm_marking_of(markings, markings->initial)),
        .consumed = cm_counted_lack(markings->net, (cm_marking){0}, cm_marking_of(markings, markings->final)),
    };
}

static bool walk_to(cm_states *states, cm_markings *markings, uint32_t *marking, uint32_t goal,
                    cm_token_counts *counts, cm_error *err)
{
    cm_state state;
    if (cm_find_silent_path(states, markings, *marking, goal, NEARBY_MARKINGS, &state, err) !=
        CM_SEARCH_FOUND)
        return false;
    *marking = state.marking;
    for (; state.parent != CM_NO_ID; state = states->items[state.parent])
        count_firing(markings, state.move, counts);
    return true;
}

/* Fires the transition of a label that misses the fewest tokens. */
static uint32_t force(cm_markings *markings, uint32_t marking, uint32_t label, cm_token_counts *counts,
                      cm_error *err)
{
    uint32_t best = markings->first_with_label[label];
    uint64_t fewest = UINT64_MAX;
    for (uint32_t t = best; t != CM_NO_ID; t = markings->next_with_label[t]) {
        uint64_t missing = cm_markings_missing(markings, marking, t).counted;
        if (missing < fewest) {
            fewest = missing;
            best = t;
        }
    }
    counts->missing += fewest;
    count_firing(markings, best, counts);
    return cm_markings_fire(markings, marking, best, err);
}

cm_token_counts cm_replay_tokens(cm_states *states, cm_markings *markings, cm_labels trace, cm_error *err)
{
    cm_token_counts counts = opening_counts(markings);
    uint32_t marking = markings->initial;
    for (size_t i = 0; i < trace.length && cm_ok(err); i++) {
        if (trace.labels[i] == CM_NO_ID)
            counts = (cm_token_counts){counts.produced + 1, counts.consumed + 1, counts.missing + 1,
                                       counts.remaining + 1};
        else if (!walk_to(states, markings, &marking, trace.labels[i], &counts, err))
            marking = force(markings, marking, trace.labels[i], &counts, err);
    }
    if (!cm_ok(err))
        return counts;
    /* Every marking covers an empty one, and would keep the tokens that silent steps are to take away. */
    bool ends_empty =
        !cm_counted_lack(markings->net, (cm_marking){0}, cm_marking_of(markings, markings->final));
    walk_to(states, markings, &marking, ends_empty ? CM_GOAL_FINAL : CM_GOAL_COVER, &counts, err);
    cm_marking reached = cm_marking_of(markings, marking), final = cm_marking_of(markings, markings->final);
    counts.missing += cm_counted_lack(markings->net, reached, final);
    counts.remaining += cm_counted_lack(markings->net, final, reached);
    return counts;
}

cm_token_counts cm_tokens_of_run(const cm_markings *markings, const cm_move *moves, size_t count)
{
    cm_token_counts counts = opening_counts(markings);
    for (size_t i = 0; i < count; i++)
        count_firing(markings, cm_move_transition(moves[i]), &counts);
    return counts;
}
