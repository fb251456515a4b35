/* A model as BPMN draws it: tasks, gateways and the flows between them. */
#pragma once

#include "model/process_tree.h"

typedef enum {
    CM_ELEMENT_START,
    CM_ELEMENT_END,
    CM_ELEMENT_TASK,
    CM_ELEMENT_EXCLUSIVE,
    CM_ELEMENT_PARALLEL,
    CM_ELEMENT_INCLUSIVE
} cm_element_kind;

/* y grows downwards. */
typedef struct {
    int64_t x, y;
} cm_point;

typedef struct {
    cm_element_kind kind;
    cm_text label;   /* of a task; borrowed from the model */
    uint32_t origin; /* of a task: its node in the tree, or its transition in the net */
    cm_point middle;
    int64_t width, height;
    uint32_t first_flow[2], flow_count[2]; /* by side */
} cm_element;

typedef struct {
    uint32_t source, target;
    uint32_t next[2]; /* the target's next input and the source's next output, or CM_NO_ID */
    uint64_t weight;  /* heavy flows are kept straight */
    cm_point points[6];
    size_t point_count;
} cm_flow;

/* The indices of the elements that cm_diagram_begin adds. */
enum { CM_DIAGRAM_START, CM_DIAGRAM_END };

/* Zeroed is empty. */
typedef struct {
    cm_element *elements;
    cm_flow *flows;
    size_t element_count, element_capacity, flow_count, flow_capacity;
} cm_diagram;

#define CM_DIAGRAM_MARGIN 60
#define CM_GATEWAY_SIZE 50

/* These do nothing once `err` holds a failure. */
void cm_diagram_begin(cm_diagram *diagram, cm_error *err);
uint32_t cm_diagram_add_gateway(cm_diagram *diagram, cm_element_kind kind, cm_error *err);
uint32_t cm_diagram_add_task(cm_diagram *diagram, cm_text label, uint32_t origin, cm_error *err);
cm_flow *cm_diagram_connect(cm_diagram *diagram, uint32_t source, uint32_t target, uint64_t weight,
                            cm_error *err);

/* Continues a flow's line to a point. Points that are no corners are left out. */
void cm_flow_lead_to(cm_flow *flow, cm_point point);

/* Nested blocks, placed from left to right without a crossing. The tree must be tidy. Free `diagram` even on
 * failure. */
bool cm_tree_diagram(const cm_tree *tree, cm_diagram *diagram, cm_error *err);

/* Places become exclusive gateways, and the forks and joins of transitions parallel ones. The weights of arcs
 * do not show, and nothing is placed yet. Free `diagram` even on failure. */
bool cm_net_diagram(const cm_net *net, cm_diagram *diagram, cm_error *err);

/* Places any diagram in columns from left to right, with flows that go around the elements. */
bool cm_diagram_lay_out(cm_diagram *diagram, cm_error *err);

void cm_diagram_free(cm_diagram *diagram);

#define CM_FOR_FLOWS(id, diagram, element, side)                                        \
    for (uint32_t id = (diagram)->elements[element].first_flow[side]; (id) != CM_NO_ID; \
         (id) = (diagram)->flows[id].next[side])
