#include "conform/net_survey.h"

#include <inttypes.h>

#include "conform/alignment.h"

/* Deciding boundedness can take forever, so look near the initial marking; --max-states guards the rest. */
#define SURVEYED_MARKINGS 10000
#define LONGEST_PUMP 200

typedef enum { NO_PUMP, VISIBLE_PUMP, SILENT_PUMP } pump;

/* A run that ends with all the tokens it began with, and more, can be repeated for ever. */
static pump pump_ending_at(const cm_markings *markings, const cm_states *states, cm_state state)
{
    cm_marking end = cm_marking_of(markings, state.marking);
    pump kind = SILENT_PUMP;
    for (size_t length = 0; state.parent != CM_NO_ID && length < LONGEST_PUMP; length++) {
        if (markings->net->transitions[state.move].label != CM_SILENT)
            kind = VISIBLE_PUMP;
        state = states->items[state.parent];
        cm_marking begin = cm_marking_of(markings, state.marking);
        if (begin.count <= end.count && !cm_marking_lack(end, begin))
            return kind;
    }
    return NO_PUMP;
}

static pump try_transition(cm_markings *markings, cm_states *states, uint32_t id, uint32_t transition,
                           cm_error *err)
{
    uint32_t marking = states->items[id].marking;
    if (states->count >= SURVEYED_MARKINGS || cm_markings_missing(markings, marking, transition).all)
        return NO_PUMP;
    cm_state next = {cm_markings_fire(markings, marking, transition, err), 0, id, transition};
    return cm_states_add(states, next, err) ? pump_ending_at(markings, states, next) : NO_PUMP;
}

/* Each transition is tried from its first input place. */
static pump try_consumers(cm_markings *markings, cm_states *states, uint32_t id, uint32_t place,
                          cm_error *err)
{
    cm_arcs consumers = markings->net->places[place].consumers;
    pump worst = NO_PUMP;
    for (size_t i = 0; i < consumers.count; i++) {
        uint32_t transition = consumers.items[i].transition;
        if (markings->net->transitions[transition].inputs.items[0].place != place)
            continue;
        pump found = try_transition(markings, states, id, transition, err);
        worst = CM_MAX(worst, found);
    }
    return worst;
}

static pump find_pump(cm_markings *markings, cm_states *states, cm_error *err)
{
    pump worst = NO_PUMP;
    for (size_t t = 0; t < markings->net->transition_count; t++) {
        const cm_transition *transition = &markings->net->transitions[t];
        if (transition->inputs.count == 0 && transition->outputs.count > 0)
            worst = transition->label == CM_SILENT ? SILENT_PUMP : CM_MAX(worst, VISIBLE_PUMP);
    }
    cm_states_add(states, (cm_state){markings->initial, 0, CM_NO_ID, 0}, err);
    for (uint32_t id = 0; id < states->count && states->count < SURVEYED_MARKINGS && worst != SILENT_PUMP;
         id++) {
        uint32_t marking = states->items[id].marking;
        for (size_t i = 0; i < cm_marking_of(markings, marking).count; i++) {
            pump found =
                try_consumers(markings, states, id, cm_marking_of(markings, marking).items[i].place, err);
            worst = CM_MAX(worst, found);
        }
    }
    return worst;
}

static bool survey_with(cm_markings *markings, cm_aligner *aligner, const char *name, uint64_t max_states,
                        cm_net_survey *survey, cm_error *err)
{
    pump found = find_pump(markings, &aligner->plain.states, err);
    if (found == SILENT_PUMP)
        return cm_fail(
            err,
            "%s: the net is unbounded: silent transitions alone can pile up tokens for ever, so no "
            "search on it would end; repair it, or use a model from --miner inductive",
            name);
    cm_search_end end = cm_align(aligner, markings, (cm_labels){0}, max_states, err);
    *survey = (cm_net_survey){aligner->cost, found == VISIBLE_PUMP};
    if (end == CM_SEARCH_EXHAUSTED)
        return cm_fail(
            err,
            "%s: the net cannot reach its final marking, so no case could fit it; check its initial "
            "and final markings, or use a model from --miner inductive",
            name);
    if (end == CM_SEARCH_GAVE_UP)
        return cm_fail(err,
                       "%s: the net %sdoes not reach its final marking within %" PRIu64 " states; check its "
                       "initial and final markings, or raise --max-states",
                       name, survey->unbounded ? "is unbounded and " : "", max_states);
    return true;
}

bool cm_survey_net(const cm_net *net, const char *name, uint64_t max_states, size_t memory,
                   cm_net_survey *survey, cm_error *err)
{
    cm_markings markings;
    cm_aligner aligner = {0};
    bool ok = cm_markings_open(&markings, net, memory / 2, err) &&
              survey_with(&markings, &aligner, name, cm_shared_search_bound(max_states), survey, err);
    cm_aligner_free(&aligner);
    cm_markings_free(&markings);
    return ok;
}
