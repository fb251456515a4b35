#include "discover/handover_graph.h"

#include <stdlib.h>

/* Until the nodes are chosen, an edge names resource r as CM_GRAPH_FIRST_NAMED + r. */
typedef struct {
    cm_graph *graph;
    double cases, min_per_case;
    size_t most;        /* edges to keep */
    uint64_t min_count; /* a weaker edge can no longer be among them */
} edge_filter;

static int by_name(const void *left, const void *right)
{
    const cm_graph_edge *a = left, *b = right;
    return a->source != b->source ? CM_COMPARE(a->source, b->source) : CM_COMPARE(a->target, b->target);
}

static int by_strength(const void *left, const void *right)
{
    const cm_graph_edge *a = left, *b = right;
    return a->count != b->count ? CM_COMPARE(b->count, a->count) : by_name(a, b);
}

/* Edges are offered by name, so a later one has to be stronger than the weakest that stays. */
static void keep_strongest(edge_filter *into)
{
    cm_graph *graph = into->graph;
    if (graph->edge_count <= into->most)
        return;
    qsort(graph->edges, graph->edge_count, sizeof *graph->edges, by_strength);
    graph->edge_count = into->most;
    into->min_count = into->most ? graph->edges[into->most - 1].count + 1 : UINT64_MAX;
}

static inline bool offer(edge_filter *into, uint32_t source, uint32_t target, uint64_t count, cm_error *err)
{
    if (count < into->min_count)
        return true;
    cm_graph_edge edge = {source, target, count, (double)count / into->cases};
    if (edge.value >= into->min_per_case && !cm_graph_add_edge(into->graph, edge, err))
        return false;
    if (into->graph->edge_count / 2 > into->most)
        keep_strongest(into);
    return true;
}

static bool choose_edges(edge_filter *into, const cm_totals *totals, cm_error *err)
{
    const cm_nodes *resources = &totals->resources;
    for (uint32_t r = 0; r < resources->count; r++)
        offer(into, CM_GRAPH_START, CM_GRAPH_FIRST_NAMED + r, resources->totals[r].starts, err);
    cm_spool_reader reader = {.spool = totals->handovers};
    cm_link next;
    bool more = cm_spool_next(&reader, &next, sizeof next, err);
    for (uint32_t r = 0; r < resources->count; r++) {
        offer(into, CM_GRAPH_FIRST_NAMED + r, CM_GRAPH_END, resources->totals[r].ends, err);
        for (; more && next.source == r; more = cm_spool_next(&reader, &next, sizeof next, err))
            offer(into, CM_GRAPH_FIRST_NAMED + r, CM_GRAPH_FIRST_NAMED + next.target, next.count, err);
    }
    cm_spool_reader_free(&reader);
    keep_strongest(into);
    if (into->graph->edge_count)
        qsort(into->graph->edges, into->graph->edge_count, sizeof(cm_graph_edge), by_name);
    return cm_ok(err);
}

static bool add_touched_resources(cm_graph *graph, const cm_nodes *resources, cm_error *err)
{
    uint32_t *node_of = cm_allocate(CM_GRAPH_FIRST_NAMED + resources->count, sizeof *node_of, err);
    if (!node_of)
        return false;
    for (size_t i = 0; i < graph->edge_count; i++)
        node_of[graph->edges[i].source] = node_of[graph->edges[i].target] = true;
    node_of[CM_GRAPH_START] = CM_GRAPH_START;
    node_of[CM_GRAPH_END] = CM_GRAPH_END;
    for (size_t r = 0; r < resources->count; r++)
        if (node_of[CM_GRAPH_FIRST_NAMED + r]) {
            node_of[CM_GRAPH_FIRST_NAMED + r] = (uint32_t)graph->node_count;
            cm_graph_add_node(
                graph, (cm_graph_node){CM_NODE_RESOURCE, resources->names[r], resources->totals[r].events},
                err);
        }
    for (size_t i = 0; i < graph->edge_count; i++) {
        graph->edges[i].source = node_of[graph->edges[i].source];
        graph->edges[i].target = node_of[graph->edges[i].target];
    }
    free(node_of);
    return cm_ok(err);
}

bool cm_handover_graph(const cm_totals *totals, double min_per_case, size_t strongest, cm_graph *graph,
                       cm_error *err)
{
    edge_filter into = {graph, (double)totals->cases, min_per_case, min_per_case < 0 ? strongest : SIZE_MAX,
                        1};
    return cm_graph_begin(graph, totals->cases, err) && choose_edges(&into, totals, err) &&
           add_touched_resources(graph, &totals->resources, err);
}
