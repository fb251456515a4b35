/* What the two searches for an alignment share. A state is a marking and a position in the trace. */
#pragma once

#include "conform/markings.h"
#include "conform/states.h"

typedef enum {
    CM_MOVE_MATCHED,  /* an event and a transition together */
    CM_MOVE_SILENT,   /* a silent transition */
    CM_MOVE_SKIPPED,  /* a visible transition with no event: a model move */
    CM_MOVE_INSERTED, /* an event with no transition: a log move */
} cm_move_kind;

/* A kind in the low two bits, and a transition above them. */
typedef uint32_t cm_move;

static inline cm_move cm_move_of(cm_move_kind kind, uint32_t transition)
{
    return transition << 2 | kind;
}

static inline cm_move_kind cm_move_kind_of(cm_move move)
{
    return (cm_move_kind)(move & 3);
}

static inline uint32_t cm_move_transition(cm_move move)
{
    return move >> 2;
}

static inline uint32_t cm_move_cost(cm_move move)
{
    return cm_move_kind_of(move) >= CM_MOVE_SKIPPED;
}

/* A trace in the net's labels. An activity that the net lacks is CM_NO_ID. */
typedef struct {
    const uint32_t *labels;
    size_t length;
} cm_labels;

typedef enum { CM_SEARCH_FOUND, CM_SEARCH_EXHAUSTED, CM_SEARCH_GAVE_UP } cm_search_end;

typedef struct {
    cm_markings *markings;
    cm_labels trace;
    cm_error *err;
} cm_search;

/* Activities that the net lacks can only be inserted, so a search steps over them. */
static inline uint32_t cm_search_next_known(const cm_search *search, size_t position)
{
    while (position < search->trace.length && search->trace.labels[position] == CM_NO_ID)
        position++;
    return (uint32_t)position;
}

static inline cm_state cm_search_start(const cm_search *search)
{
    return (cm_state){search->markings->initial, cm_search_next_known(search, 0), CM_NO_ID, 0};
}

static inline bool cm_search_is_complete(const cm_search *search, cm_state state)
{
    return state.position == search->trace.length && state.marking == search->markings->final;
}

/* The label of the next event, or CM_GOAL_FINAL. */
static inline uint32_t cm_search_goal(const cm_search *search, cm_state state)
{
    return state.position < search->trace.length ? search->trace.labels[state.position] : CM_GOAL_FINAL;
}

static inline cm_firings cm_search_firings(const cm_search *search, cm_state from)
{
    return cm_markings_moves(search->markings, from.marking, cm_search_goal(search, from), CM_ANY_STEP,
                             search->err);
}

static inline uint32_t cm_search_label(const cm_search *search, cm_firing firing)
{
    return search->markings->net->transitions[firing.transition].label;
}

/* Where a move leads from the state `from`, whose index is `id`. To insert, give a firing that stays put. */
static inline cm_state cm_search_after(const cm_search *search, cm_state from, uint32_t id, cm_move_kind kind,
                                       cm_firing firing)
{
    bool takes_event = kind == CM_MOVE_MATCHED || kind == CM_MOVE_INSERTED;
    return (cm_state){firing.marking,
                      takes_event ? cm_search_next_known(search, from.position + 1) : from.position, id,
                      cm_move_of(kind, firing.transition)};
}
