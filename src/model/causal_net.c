#include "model/causal_net.h"

#include <stdlib.h>

/* One side of a node. With several bindings it has a place, at which silent steps choose among them. */
typedef struct {
    uint32_t bindings, place;
} port;

typedef struct {
    bool shared[2]; /* on this side, some binding has it together with another edge */
    bool merged[2]; /* its place is that of the port on this side, which saves a silent step */
    uint32_t place;
} edge_place;

typedef struct {
    const cm_causal_net *causal;
    port (*ports)[2];
    edge_place *edges;
    cm_net *net;
    cm_error *err;
} builder;

static cm_side opposite(cm_side side)
{
    return side == CM_INPUT ? CM_OUTPUT : CM_INPUT;
}

static void note_uses(builder *b, uint32_t transition, uint64_t uses)
{
    if (transition != CM_NO_ID)
        b->net->transitions[transition].uses = uses;
}

/* Transition i is activity i. */
static void add_nodes(builder *b)
{
    b->ports[cm_causal_start(b->causal)][CM_OUTPUT].place = cm_net_add_place(b->net, 1, 0, b->err);
    b->ports[cm_causal_end(b->causal)][CM_INPUT].place = cm_net_add_place(b->net, 0, 1, b->err);
    for (uint32_t a = 0; a < b->causal->activity_count; a++) {
        note_uses(b, cm_net_add_visible(b->net, b->causal->activities[a], b->err), b->causal->events[a]);
        for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
            port *own = &b->ports[a][side];
            own->place = own->bindings == 1 ? CM_NO_ID : cm_net_add_place(b->net, 0, 0, b->err);
            if (own->place != CM_NO_ID)
                cm_net_connect(b->net, a, side, own->place, b->err);
        }
    }
}

static uint32_t place_of_edge(builder *b, uint32_t id)
{
    edge_place *edge = &b->edges[id];
    if (edge->place != CM_NO_ID)
        return edge->place;
    const cm_causal_edge *ends = &b->causal->edges[id];
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
        uint32_t place = b->ports[side == CM_INPUT ? ends->target : ends->source][side].place;
        if (place != CM_NO_ID && !edge->shared[side]) {
            edge->merged[side] = true;
            return edge->place = place;
        }
    }
    return edge->place = cm_net_add_place(b->net, 0, 0, b->err);
}

static void add_binding(builder *b, const cm_binding *binding)
{
    place_of_edge(b, binding->edges[0]);
    if (b->edges[binding->edges[0]].merged[binding->side])
        return;
    uint32_t transition = binding->node, choice = b->ports[binding->node][binding->side].place;
    if (choice != CM_NO_ID) {
        transition = cm_net_add_silent(b->net, b->err);
        note_uses(b, transition, binding->count);
        cm_net_connect(b->net, transition, opposite(binding->side), choice, b->err);
    }
    for (size_t i = 0; i < binding->edge_count; i++)
        cm_net_connect(b->net, transition, binding->side, place_of_edge(b, binding->edges[i]), b->err);
}

bool cm_causal_to_net(const cm_causal_net *causal, cm_net *net, cm_error *err)
{
    *net = (cm_net){0};
    builder b = {causal, cm_allocate(causal->activity_count + 2, sizeof *b.ports, err),
                 cm_allocate(causal->edge_count, sizeof *b.edges, err), net, err};
    if (b.ports && b.edges) {
        for (size_t e = 0; e < causal->edge_count; e++)
            b.edges[e].place = CM_NO_ID;
        for (size_t i = 0; i < causal->binding_count; i++) {
            const cm_binding *binding = &causal->bindings[i];
            b.ports[binding->node][binding->side].bindings++;
            for (size_t e = 0; e < binding->edge_count; e++)
                b.edges[binding->edges[e]].shared[binding->side] |= binding->edge_count > 1;
        }
        add_nodes(&b);
        for (size_t i = 0; i < causal->binding_count; i++)
            add_binding(&b, &causal->bindings[i]);
    }
    free(b.ports);
    free(b.edges);
    return cm_net_seal(net, err);
}

void cm_causal_net_free(cm_causal_net *net)
{
    free(net->events);
    free(net->edges);
    free(net->bindings);
    cm_dictionary_free(&net->binding_keys);
    *net = (cm_causal_net){0};
}
