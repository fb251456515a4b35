/* What the parts of the translation from BPMN to a Petri net share. A run is complete when no token is left.
 *
 * A net cannot ask whether a subprocess is empty, so each has a place `room` that holds CM_BPMN_ROOM tokens
 * less those inside, and asks whether that is full. To cancel a scope, silent transitions drain it while its
 * place `cancelling` has a token. Its activities can still fire meanwhile, but that adds no run: the
 * cancellation is silent, and might as well have come after them. */
#pragma once

#include "formats/bpmn/process.h"

#define CM_BPMN_ROOM 100000

/* CM_NO_ID where a node has no such place. */
typedef struct {
    uint32_t entry;
    uint32_t before, after;                    /* an activity has begun, and has done its work */
    uint32_t start, running, cancelling, room; /* of a scope */
    uint32_t turns_left, turns_used;           /* of a counted loop, or an event that does not interrupt */
    uint32_t cause;                            /* of a boundary event, or a scope that is terminated */
} cm_bpmn_places;

typedef struct {
    uint32_t scope; /* CM_NO_ID if the place is in none */
    bool is_drained;
} cm_bpmn_owner;

typedef struct {
    const cm_bpmn *process;
    cm_bpmn_places *places; /* by node */
    uint32_t *arrivals;     /* by flow: its place at a gateway that synchronises */
    cm_bpmn_owner *owners;  /* by place */
    size_t owner_capacity;
    uint32_t sink; /* where one token must end, in a diagram that was drawn from a net */
    cm_net *net;
    cm_error *err;
} cm_bpmn_builder;

uint32_t cm_bpmn_add_place(cm_bpmn_builder *b, uint32_t scope);

/* A silent transition. Either place may be CM_NO_ID. */
uint32_t cm_bpmn_step(cm_bpmn_builder *b, uint32_t from, uint32_t to);

static inline void cm_bpmn_take(cm_bpmn_builder *b, uint32_t transition, uint32_t place, uint32_t tokens)
{
    if (place != CM_NO_ID && tokens)
        cm_net_add_arc(b->net, (cm_arc){transition, place, tokens, CM_INPUT}, b->err);
}

static inline void cm_bpmn_give(cm_bpmn_builder *b, uint32_t transition, uint32_t place, uint32_t tokens)
{
    if (place != CM_NO_ID && tokens)
        cm_net_add_arc(b->net, (cm_arc){transition, place, tokens, CM_OUTPUT}, b->err);
}

/* The transition needs the tokens, and leaves them. */
static inline void cm_bpmn_test(cm_bpmn_builder *b, uint32_t transition, uint32_t place, uint32_t tokens)
{
    cm_bpmn_take(b, transition, place, tokens);
    cm_bpmn_give(b, transition, place, tokens);
}

/* Lets a transition send tokens along the outgoing flows of a node. */
void cm_bpmn_leave(cm_bpmn_builder *b, uint32_t transition, uint32_t node);

/* A task or a subprocess, with its loop and its boundary events. */
void cm_bpmn_build_activity(cm_bpmn_builder *b, uint32_t id);

/* Once all nodes are built: the transitions that drain scopes, and the arcs that keep count of their room. */
void cm_bpmn_finish_scopes(cm_bpmn_builder *b);
