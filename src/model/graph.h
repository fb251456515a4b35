/* A directed graph of activities or resources, with counts. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum { CM_NODE_START, CM_NODE_END, CM_NODE_ACTIVITY, CM_NODE_RESOURCE } cm_node_kind;

/* The indices of the two nodes that cm_graph_begin adds. */
enum { CM_GRAPH_START, CM_GRAPH_END, CM_GRAPH_FIRST_NAMED };

typedef struct {
    cm_node_kind kind;
    cm_text label;  /* borrowed, valid UTF-8 */
    uint64_t count; /* events; for Start and End, cases */
} cm_graph_node;

typedef struct {
    uint32_t source, target; /* indices of nodes */
    uint64_t count;
    double value; /* the dependency, or the handovers per case */
} cm_graph_edge;

/* Owns its arrays. Zeroed is empty. */
typedef struct {
    cm_graph_node *nodes;
    size_t node_count, node_capacity;
    cm_graph_edge *edges;
    size_t edge_count, edge_capacity;
} cm_graph;

/* Adds Start and End to an empty graph. */
bool cm_graph_begin(cm_graph *graph, uint64_t cases, cm_error *err);
bool cm_graph_add_node(cm_graph *graph, cm_graph_node node, cm_error *err);
bool cm_graph_add_edge(cm_graph *graph, cm_graph_edge edge, cm_error *err);
void cm_graph_free(cm_graph *graph);

const char *cm_node_kind_name(cm_node_kind kind);
