/* Causal nets: a dependency graph, and for each node the sets of edges that it uses together. */
#pragma once

#include "model/petri_net.h"

typedef struct {
    uint32_t source, target;
    uint64_t count;
    double value;
    bool long_distance;
} cm_causal_edge;

/* One way in which a node is entered or left: by all of these edges at once. */
typedef struct {
    uint32_t node;
    cm_side side;
    uint64_t count;
    const uint32_t *edges; /* ascending */
    size_t edge_count;
} cm_binding;

/* The nodes are the activities, then Start, then End. Zeroed is empty. */
typedef struct {
    const cm_text *activities; /* borrowed */
    size_t activity_count;
    uint64_t *events;      /* of each node */
    cm_causal_edge *edges; /* by source, then target */
    cm_binding *bindings;  /* by node, then side, then falling count */
    size_t edge_count, binding_count;
    cm_dictionary binding_keys; /* holds the bindings' edges */
} cm_causal_net;

static inline uint32_t cm_causal_start(const cm_causal_net *net)
{
    return (uint32_t)net->activity_count;
}

static inline uint32_t cm_causal_end(const cm_causal_net *net)
{
    return (uint32_t)net->activity_count + 1;
}

/* The node at the far end of one of a binding's edges. */
static inline uint32_t cm_binding_partner(const cm_causal_net *net, const cm_binding *binding, size_t index)
{
    const cm_causal_edge *edge = &net->edges[binding->edges[index]];
    return binding->side == CM_INPUT ? edge->source : edge->target;
}

/* Its complete runs are those of the causal net, but it need not be sound. Free `net` even on failure. */
bool cm_causal_to_net(const cm_causal_net *causal, cm_net *net, cm_error *err);

void cm_causal_net_free(cm_causal_net *net);
