/* Drops rare bindings without cutting an activity off, or leaving a token that nothing takes. */
#include <stdlib.h>

#include "discover/causal_graph.h"

typedef struct {
    size_t commonest[2]; /* the most frequent binding that has the edge, on each side */
    bool kept[2];        /* some binding that stays has it */
} edge_use;

typedef struct {
    const cm_causal_net *net;
    edge_use *edges;
    bool *stays;
    size_t *queue, queued, settled; /* the bindings that stay; the settled ones have their counterparts */
} selection;

static void keep(selection *s, size_t id)
{
    const cm_binding *binding = &s->net->bindings[id];
    if (s->stays[id])
        return;
    s->stays[id] = true;
    s->queue[s->queued++] = id;
    for (size_t i = 0; i < binding->edge_count; i++)
        s->edges[binding->edges[i]].kept[binding->side] = true;
}

static void keep_edge(selection *s, uint32_t id)
{
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++)
        if (!s->edges[id].kept[side])
            keep(s, s->edges[id].commonest[side]);
}

static void keep_counterparts(selection *s)
{
    for (; s->settled < s->queued; s->settled++) {
        const cm_binding *binding = &s->net->bindings[s->queue[s->settled]];
        for (size_t i = 0; i < binding->edge_count; i++)
            keep_edge(s, binding->edges[i]);
    }
}

static void keep_frequent(selection *s, double noise)
{
    const cm_binding *bindings = s->net->bindings, *leader = bindings;
    for (size_t id = s->net->binding_count; id--;)
        for (size_t i = 0; i < bindings[id].edge_count; i++)
            s->edges[bindings[id].edges[i]].commonest[bindings[id].side] = id;
    for (size_t id = 0; id < s->net->binding_count; id++) {
        if (bindings[id].node != leader->node || bindings[id].side != leader->side)
            leader = &bindings[id];
        if ((double)bindings[id].count >= noise * (double)leader->count)
            keep(s, id);
    }
}

/* A long loop's way in or out is rare beside its turns. So spread from Start (or back from End) along kept
 * edges, and where that stops short, keep the most frequent edge that leads further. */
static void keep_connected(selection *s, uint32_t root, cm_side side, bool *reached)
{
    const cm_causal_net *net = s->net;
    memset(reached, 0, net->activity_count + 2);
    reached[root] = true;
    for (bool spreading = true; spreading;) {
        uint32_t bridge = CM_NO_ID;
        spreading = false;
        for (uint32_t e = 0; e < net->edge_count; e++) {
            const cm_causal_edge *edge = &net->edges[e];
            uint32_t near = side == CM_OUTPUT ? edge->source : edge->target;
            uint32_t far = side == CM_OUTPUT ? edge->target : edge->source;
            if (!reached[near] || reached[far] || edge->long_distance)
                continue;
            if (s->edges[e].kept[side])
                spreading = reached[far] = true;
            else if (bridge == CM_NO_ID || edge->count > net->edges[bridge].count)
                bridge = e;
        }
        if (!spreading && bridge != CM_NO_ID) {
            keep_edge(s, bridge);
            keep_counterparts(s);
            spreading = true;
        }
    }
}

bool cm_drop_rare_bindings(cm_causal_net *net, double noise, cm_error *err)
{
    selection s = {.net = net};
    s.edges = cm_allocate(net->edge_count, sizeof *s.edges, err);
    s.stays = cm_allocate(net->binding_count, sizeof *s.stays, err);
    s.queue = cm_allocate(net->binding_count, sizeof *s.queue, err);
    bool *reached = cm_allocate(net->activity_count + 2, sizeof *reached, err);
    if (s.edges && s.stays && s.queue && reached) {
        keep_frequent(&s, noise);
        keep_counterparts(&s);
        keep_connected(&s, cm_causal_start(net), CM_OUTPUT, reached);
        keep_connected(&s, cm_causal_end(net), CM_INPUT, reached);
        size_t count = 0;
        for (size_t id = 0; id < net->binding_count; id++)
            if (s.stays[id])
                net->bindings[count++] = net->bindings[id];
        net->binding_count = count;
    }
    free(s.edges);
    free(s.stays);
    free(s.queue);
    free(reached);
    return cm_ok(err);
}
