#include "discover/dependency_graph.h"

#include <stdlib.h>

typedef struct {
    cm_graph *graph;
    uint64_t min_count;
    double min_dependency;
} edge_filter;

static bool offer(const edge_filter *into, cm_graph_edge edge, cm_error *err)
{
    bool passes = edge.count && edge.count >= into->min_count && edge.value >= into->min_dependency;
    return !passes || cm_graph_add_edge(into->graph, edge, err);
}

static bool offer_one_way(const edge_filter *into, uint32_t source, uint32_t target, uint64_t count,
                          cm_error *err)
{
    return offer(into, (cm_graph_edge){source, target, count, cm_dependency(count, 0)}, err);
}

bool cm_dependency_graph(const cm_totals *totals, uint64_t min_count, double min_dependency, cm_graph *graph,
                         cm_error *err)
{
    const cm_nodes *activities = &totals->activities;
    const edge_filter into = {graph, min_count, min_dependency};
    bool ok = cm_graph_begin(graph, totals->cases, err);
    for (uint32_t i = 0; ok && i < activities->count; i++)
        ok =
            cm_graph_add_node(
                graph, (cm_graph_node){CM_NODE_ACTIVITY, activities->names[i], activities->totals[i].events},
                err) &&
            offer_one_way(&into, CM_GRAPH_START, CM_GRAPH_FIRST_NAMED + i, activities->totals[i].starts, err);
    for (size_t i = 0; ok && i < totals->step_count; i++) {
        const cm_step *step = &totals->steps[i];
        ok = offer(&into,
                   (cm_graph_edge){CM_GRAPH_FIRST_NAMED + step->source, CM_GRAPH_FIRST_NAMED + step->target,
                                   step->count, cm_step_dependency(step)},
                   err);
    }
    for (uint32_t i = 0; ok && i < activities->count; i++)
        ok = offer_one_way(&into, CM_GRAPH_FIRST_NAMED + i, CM_GRAPH_END, activities->totals[i].ends, err);
    return ok;
}

double cm_dependency_coverage(const cm_totals *totals, const cm_graph *graph)
{
    uint64_t kept = 0, all = totals->events - totals->cases;
    for (size_t i = 0; i < graph->edge_count; i++)
        if (graph->edges[i].source != CM_GRAPH_START && graph->edges[i].target != CM_GRAPH_END)
            kept += graph->edges[i].count;
    return all ? (double)kept / (double)all : 1;
}
