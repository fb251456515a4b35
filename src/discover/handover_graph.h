/* The handover graph: Start, End, the strongest handovers of work, and the resources that they touch. */
#pragma once

#include "analyses/totals.h"
#include "model/graph.h"

#define CM_DEFAULT_HANDOVER_EDGES 100

/* Fills an empty graph, which borrows the names, with the edges of at least `min_per_case` handovers per
 * case. If that is negative, it takes the `strongest` edges instead, ties by name. Edges of Start and End
 * compete with the others. Free the graph on failure too. */
bool cm_handover_graph(const cm_totals *totals, double min_per_case, size_t strongest, cm_graph *graph,
                       cm_error *err);
