/* The dependency graph: Start, End, every activity, and the steps that pass two thresholds. */
#pragma once

#include "analyses/totals.h"
#include "model/graph.h"

/* (|a>b| - |b>a|) / (|a>b| + |b>a| + 1). For a loop, and for Start and End, `back` is 0. */
static inline double cm_dependency(uint64_t forth, uint64_t back)
{
    return ((double)forth - (double)back) / ((double)forth + (double)back + 1);
}

/* The dependency of one of the totals' steps. */
double cm_step_dependency(const cm_totals *totals, const cm_step *step);

/* Fills an empty graph, which borrows the names. Activity i is node CM_GRAPH_FIRST_NAMED + i.
 * Free the graph on failure too. */
bool cm_dependency_graph(const cm_totals *totals, uint64_t min_count, double min_dependency, cm_graph *graph,
                         cm_error *err);

/* The share of all steps between activities that `graph` keeps: 1 if the log has none. */
double cm_dependency_coverage(const cm_totals *totals, const cm_graph *graph);

/* How often the step is taken the other way round. A loop is its own way back. */
uint64_t cm_step_count_back(const cm_totals *totals, const cm_step *step);
