/* Optimal alignments: the fewest skipped and inserted steps that make a trace a complete run of a net. */
#pragma once

#include "conform/markings.h"
#include "conform/states.h"

typedef enum {
    CM_MOVE_MATCHED,  /* an event and a transition together */
    CM_MOVE_SILENT,   /* a silent transition */
    CM_MOVE_SKIPPED,  /* a visible transition with no event: a model move */
    CM_MOVE_INSERTED, /* an event with no transition: a log move */
} cm_move_kind;

/* A kind and a transition in one number. */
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

/* A trace in the net's labels. An activity that the net lacks is CM_NO_ID. */
typedef struct {
    const uint32_t *labels;
    size_t length;
} cm_labels;

typedef enum { CM_SEARCH_FOUND, CM_SEARCH_EXHAUSTED, CM_SEARCH_GAVE_UP } cm_search_end;

/* Working space, and the last alignment that was found. Zeroed is ready. */
typedef struct {
    uint64_t cost;
    cm_move *moves;
    size_t move_count, move_capacity;
    cm_states states;
    uint32_t *stack;
    size_t stack_capacity;
} cm_aligner;

/* Gives up beyond `max_states` pairs of a marking and a position in the trace, and on failure. The outcome,
 * and the choice among equally good alignments, depend on the net and the trace alone. */
cm_search_end cm_align(cm_aligner *aligner, cm_markings *markings, cm_labels trace, uint64_t max_states,
                       cm_error *err);

void cm_aligner_free(cm_aligner *aligner);
