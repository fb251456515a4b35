#include "model/graph.h"

#include <stdlib.h>

#include "base/memory.h"

bool cm_graph_begin(cm_graph *graph, uint64_t cases, cm_error *err)
{
    return cm_graph_add_node(graph, (cm_graph_node){CM_NODE_START, cm_text_of("Start"), cases}, err) &&
           cm_graph_add_node(graph, (cm_graph_node){CM_NODE_END, cm_text_of("End"), cases}, err);
}

bool cm_graph_add_node(cm_graph *graph, cm_graph_node node, cm_error *err)
{
    if (!CM_RESERVE(graph->nodes, graph->node_capacity, graph->node_count + 1, err))
        return false;
    graph->nodes[graph->node_count++] = node;
    return true;
}

bool cm_graph_add_edge(cm_graph *graph, cm_graph_edge edge, cm_error *err)
{
    if (!CM_RESERVE(graph->edges, graph->edge_capacity, graph->edge_count + 1, err))
        return false;
    graph->edges[graph->edge_count++] = edge;
    return true;
}

void cm_graph_free(cm_graph *graph)
{
    free(graph->nodes);
    free(graph->edges);
    *graph = (cm_graph){0};
}

const char *cm_node_kind_name(cm_node_kind kind)
{
    static const char *const names[] = {"start", "end", "activity", "resource"};
    return names[kind];
}
