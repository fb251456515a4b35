/* The steps of the Flexible Heuristics Miner, and the matrices that they share. */
#pragma once

#include "discover/heuristics.h"

typedef enum { CM_NO_EDGE, CM_DIRECT_EDGE, CM_LONG_DISTANCE_EDGE } cm_edge_kind;

typedef struct {
    uint64_t follows;  /* the target comes right after the source */
    uint64_t returns;  /* source, target, source */
    uint64_t precedes; /* events of the source before a case's first target; counted on request */
    double value;      /* the measure that admitted the edge */
    cm_edge_kind kind;
} cm_causal_cell;

/* The nodes are numbered as in cm_causal_net. */
typedef struct {
    size_t size;
    uint32_t start, end;
    const uint64_t *events;
    cm_causal_cell *cells;
} cm_causal_graph;

static inline cm_causal_cell *cm_cell(const cm_causal_graph *graph, size_t source, size_t target)
{
    return &graph->cells[source * graph->size + target];
}

/* Admits the direct edges that pass the thresholds, and those that put every node on a path from Start to
 * End. */
void cm_choose_edges(cm_causal_graph *graph, const cm_heuristics_settings *settings);

void cm_choose_long_distance_edges(cm_causal_graph *graph, const cm_variant_log *log, double threshold);

/* Gives a net that has its edges the bindings that the log shows. */
bool cm_count_bindings(const cm_variant_log *log, cm_causal_net *net, cm_error *err);

/* Drops the bindings rarer than `noise` times the most frequent on their side of their node. One stays
 * nonetheless if it is the most frequent counterpart of an edge that another binding keeps in use. */
bool cm_drop_rare_bindings(cm_causal_net *net, double noise, cm_error *err);
