/* One process of a BPMN file, as a graph of what affects the order of activities. */
#pragma once

#include "formats/models/readers.h"

typedef enum {
    CM_BPMN_TASK,  /* any activity that leaves one event */
    CM_BPMN_SCOPE, /* the process, or an expanded subprocess */
    CM_BPMN_START,
    CM_BPMN_INTERMEDIATE,
    CM_BPMN_BOUNDARY,
    CM_BPMN_END,
    CM_BPMN_EXCLUSIVE, /* event-based too */
    CM_BPMN_PARALLEL,
    CM_BPMN_INCLUSIVE
} cm_bpmn_kind;

/* How many of its outgoing flows a node takes. */
typedef enum { CM_BPMN_TAKES_ALL, CM_BPMN_TAKES_ONE, CM_BPMN_TAKES_SOME } cm_bpmn_split;

typedef struct {
    bool repeats, may_skip;
    bool overlaps; /* its instances run in parallel */
    bool is_exact; /* it is done just `most` times */
    uint32_t most; /* 0: any number of times */
} cm_bpmn_loop;

/* Links are indices of nodes or flows, or CM_NO_ID. */
typedef struct {
    cm_bpmn_kind kind;
    uint32_t element, scope;
    uint32_t first_flow[2], flow_count[2]; /* by side */
    cm_bpmn_split split;
    bool synchronises; /* a gateway that waits for several flows */
    bool begins_scope; /* one of the alternative ways to start it */
    bool runs_at_once; /* nothing leads to it, so it starts with its scope */
    cm_bpmn_loop loop;
    uint32_t first_boundary;      /* of an activity */
    uint32_t host, next_boundary; /* of a boundary event */
    bool interrupts, is_thrown;   /* likewise; the second if only events inside its host set it off */
    uint32_t catcher;             /* of an event that throws: the boundary event, or the scope that it ends */
    bool is_cancellable;          /* a scope that can end while work is going on inside */
} cm_bpmn_node;

typedef struct {
    uint32_t source, target;
    uint32_t next[2]; /* the target's next input and the source's next output */
    bool is_optional, is_default;
    /* The flows of one branch into an inclusive join count as one: the first of them. */
    uint32_t arrives_as;
    uint32_t skips_to; /* for the first flow of such a branch: that one */
} cm_bpmn_flow;

/* Node 0 is the process, and a scope comes before what it holds. Zeroed is empty. */
typedef struct {
    const cm_model_source *source;
    const cm_xml *xml;
    cm_dictionary ids;  /* of the whole file */
    uint32_t *elements; /* by id */
    uint32_t *shape_of; /* by element: its <BPMNShape>, or CM_NO_ID */
    uint32_t *node_of;  /* by element, likewise */
    cm_bpmn_node *nodes;
    cm_bpmn_flow *flows;
    size_t node_count, node_capacity, flow_count, flow_capacity;
} cm_bpmn;

#define CM_FOR_BPMN_FLOWS(id, process, node, side)                                \
    for (uint32_t id = (process)->nodes[node].first_flow[side]; (id) != CM_NO_ID; \
         (id) = (process)->flows[id].next[side])

#define CM_FOR_BOUNDARIES(id, process, node)                                    \
    for (uint32_t id = (process)->nodes[node].first_boundary; (id) != CM_NO_ID; \
         (id) = (process)->nodes[id].next_boundary)

/* The file: elements.c */

bool cm_bpmn_index(cm_bpmn *process, cm_error *err);

/* The element that an attribute refers to, or CM_NO_ID. */
uint32_t cm_bpmn_follow(const cm_bpmn *process, uint32_t element, const char *attribute);

/* False for what is no flow node. A subprocess is a scope if it is drawn expanded, and else a task. */
bool cm_bpmn_kind_of(const cm_bpmn *process, uint32_t element, cm_bpmn_kind *kind);

/* An event's first definition, such as <timerEventDefinition>, or CM_NO_ID. */
uint32_t cm_bpmn_definition(const cm_bpmn *process, uint32_t event);

bool cm_bpmn_flag(const cm_bpmn *process, uint32_t element, const char *attribute, bool otherwise);

/* Its name, or else that of what it calls, or else its id. */
cm_text cm_bpmn_name(const cm_bpmn *process, uint32_t element);

/* Records a failure with the element's line, tag and name before the `cause`, and is false. */
bool cm_bpmn_refuse(const cm_bpmn *process, uint32_t element, const char *cause, cm_error *err);

/* The steps, in their order. */

/* The <process> that --process names, or the only one with activities. CM_NO_ID on failure. */
uint32_t cm_bpmn_choose(const cm_bpmn *process, cm_error *err);
bool cm_bpmn_read_graph(cm_bpmn *process, uint32_t element, cm_error *err);

/* Ties boundary events to their activities, and events that throw to what they end or set off. */
bool cm_bpmn_link_events(cm_bpmn *process, cm_error *err);

/* Ties each inclusive join to the split whose block it closes. */
bool cm_bpmn_pair_joins(cm_bpmn *process, cm_error *err);

/* A transition's `shape` is its node. Free `net` even on failure. */
bool cm_bpmn_to_net(const cm_bpmn *process, cm_net *net, cm_error *err);
