/* Labelled Petri nets with an initial and a final marking.
 *
 * Begin with a zeroed net, add to it, then seal it. The adding functions do nothing once `err` holds a
 * failure, so a builder need only look at the verdict of cm_net_seal. */
#pragma once

#include "base/dictionary.h"

/* The label of a transition that leaves no event. */
#define CM_SILENT CM_NO_ID

/* The most tokens that an arc may move, or a marking may put on a place. */
#define CM_MAX_TOKENS 1000000

typedef enum { CM_INPUT, CM_OUTPUT } cm_side;

typedef struct {
    uint32_t transition, place, weight;
    cm_side side; /* as the transition sees it: an input arc takes tokens from its place */
} cm_arc;

typedef struct {
    const cm_arc *items;
    size_t count;
} cm_arcs;

typedef struct {
    uint32_t initial, final;
    bool is_bookkeeping;          /* a reader added it, so token replay does not count its tokens */
    cm_arcs consumers, producers; /* by transition */
} cm_place;

typedef struct {
    uint32_t label;          /* an id of the net's labels, or CM_SILENT */
    uint32_t shape;          /* of a task in the model's own drawing, if it has one */
    cm_arcs inputs, outputs; /* by place */
    uint64_t uses;           /* how often the log fires it, where that is known */
} cm_transition;

typedef struct {
    cm_dictionary labels;
    bool has_single_blanks; /* in its labels, and activities are to be compared likewise */
    cm_place *places;
    cm_transition *transitions;
    cm_arc *arcs, *arcs_by_place;
    size_t place_count, transition_count, arc_count;
    size_t place_capacity, transition_capacity, arc_capacity;
} cm_net;

uint32_t cm_net_add_place(cm_net *net, uint32_t initial, uint32_t final, cm_error *err);
uint32_t cm_net_add_visible(cm_net *net, cm_text label, cm_error *err);
uint32_t cm_net_add_silent(cm_net *net, cm_error *err);
void cm_net_add_arc(cm_net *net, cm_arc arc, cm_error *err);

/* An arc of weight 1. */
void cm_net_connect(cm_net *net, uint32_t transition, cm_side side, uint32_t place, cm_error *err);

/* Adds up arcs that join the same ends, and tells places and transitions of their arcs. */
bool cm_net_seal(cm_net *net, cm_error *err);

/* A sealed net with the same runs and fewer silent steps. Free `fused` even on failure. */
bool cm_net_fuse(const cm_net *net, cm_net *fused, cm_error *err);

void cm_net_free(cm_net *net);
