/* The dependency graph: Start, End, every activity, and the steps that pass two thresholds. */
#pragma once

#include "analyses/totals.h"
#include "model/graph.h"

/* Fills an empty graph, which borrows the names. Activity i is node CM_GRAPH_FIRST_NAMED + i.
 * Free the graph on failure too. */
bool cm_dependency_graph(const cm_totals *totals, uint64_t min_count, double min_dependency, cm_graph *graph,
                         cm_error *err);

/* The share of all steps between activities that `graph` keeps: 1 if the log has none. */
double cm_dependency_coverage(const cm_totals *totals, const cm_graph *graph);
