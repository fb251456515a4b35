#include "base/json.h"
#include "formats/models/write.h"
#include "results/graph_files.h"

/* A graph has Start and End first, and a causal net last. */
static uint32_t graph_node(const cm_causal_net *net, uint32_t node)
{
    return node < net->activity_count ? CM_GRAPH_FIRST_NAMED + node : node - cm_causal_start(net);
}

static bool make_graph(const cm_causal_net *net, cm_graph *graph, cm_error *err)
{
    bool ok = cm_graph_begin(graph, net->events[cm_causal_start(net)], err);
    for (size_t a = 0; ok && a < net->activity_count; a++)
        ok = cm_graph_add_node(graph, (cm_graph_node){CM_NODE_ACTIVITY, net->activities[a], net->events[a]},
                               err);
    for (const cm_causal_edge *edge = net->edges; ok && edge < net->edges + net->edge_count; edge++)
        ok = cm_graph_add_edge(graph,
                               (cm_graph_edge){graph_node(net, edge->source), graph_node(net, edge->target),
                                               edge->count, edge->value},
                               err);
    return ok;
}

static json_t *id_of(const cm_causal_net *net, const cm_graph *graph, uint32_t node)
{
    return json_string(cm_graph_node_id(graph, graph_node(net, node)).text);
}

static json_t *bindings_of(const cm_causal_net *net, const cm_graph *graph)
{
    json_t *all = json_array();
    for (const cm_binding *binding = net->bindings; binding < net->bindings + net->binding_count; binding++) {
        json_t *partners = json_array();
        for (size_t i = 0; i < binding->edge_count; i++)
            cm_json_append(&partners, id_of(net, graph, cm_binding_partner(net, binding, i)));
        cm_json_append(&all, json_pack("{so ss so so}", "node", id_of(net, graph, binding->node), "side",
                                       binding->side == CM_INPUT ? "input" : "output", "nodes", partners,
                                       "count", cm_json_count(binding->count)));
    }
    return all;
}

static json_t *long_distance_edges_of(const cm_causal_net *net, const cm_graph *graph)
{
    json_t *all = json_array();
    for (const cm_causal_edge *edge = net->edges; edge < net->edges + net->edge_count; edge++)
        if (edge->long_distance)
            cm_json_append(&all, json_pack("{so so}", "source", id_of(net, graph, edge->source), "target",
                                           id_of(net, graph, edge->target)));
    return all;
}

bool cm_write_causal_net(cm_output *output, const char *json_name, const char *dot_name,
                         const cm_causal_net *net, cm_error *err)
{
    cm_graph graph = {0};
    json_t *more = make_graph(net, &graph, err)
                       ? json_pack("{so so}", "bindings", bindings_of(net, &graph), "long_distance",
                                   long_distance_edges_of(net, &graph))
                       : NULL;
    bool written = (more || cm_fail(err, "out of memory while writing %s", json_name)) &&
                   cm_write_graph_json(output, json_name, &graph, more, err) &&
                   cm_write_graph_dot(output, dot_name, &graph, err);
    json_decref(more);
    cm_graph_free(&graph);
    return written;
}
