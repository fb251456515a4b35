#include "discover/heuristics.h"

#include <stdlib.h>

#include "discover/causal_graph.h"
#include "discover/limits.h"

static void count_variant(const cm_variant *variant, const cm_causal_graph *graph, uint64_t *events)
{
    uint32_t previous = graph->start;
    for (size_t i = 0; i < variant->length; i++) {
        uint32_t step = variant->steps[i];
        cm_causal_cell *cell = cm_cell(graph, previous, step);
        events[step] += variant->cases;
        cell->follows += variant->cases;
        if (i + 1 < variant->length && variant->steps[i + 1] == previous)
            cell->returns += variant->cases;
        previous = step;
    }
    cm_cell(graph, previous, graph->end)->follows += variant->cases;
    events[graph->start] += variant->cases;
    events[graph->end] += variant->cases;
}

static bool list_edges(const cm_causal_graph *graph, cm_causal_net *net, cm_error *err)
{
    size_t capacity = 0;
    for (uint32_t a = 0; a < graph->size; a++) {
        for (uint32_t b = 0; b < graph->size; b++) {
            const cm_causal_cell *cell = cm_cell(graph, a, b);
            if (cell->kind == CM_NO_EDGE)
                continue;
            if (!CM_RESERVE(net->edges, capacity, net->edge_count + 1, err))
                return false;
            bool far = cell->kind == CM_LONG_DISTANCE_EDGE;
            net->edges[net->edge_count++] =
                (cm_causal_edge){a, b, far ? cell->precedes : cell->follows, cell->value, far};
        }
    }
    return true;
}

bool cm_mine_heuristics(const cm_variant_log *log, const cm_heuristics_settings *settings, cm_causal_net *net,
                        cm_error *err)
{
    *net = (cm_causal_net){.activities = log->activities, .activity_count = log->activity_count};
    if (!cm_check_minable(log->activity_count, err))
        return false;
    size_t size = log->activity_count + 2;
    net->events = cm_allocate(size, sizeof *net->events, err);
    cm_causal_graph graph = {size, cm_causal_start(net), cm_causal_end(net), net->events,
                             cm_allocate(size * size, sizeof *graph.cells, err)};
    if (net->events && graph.cells) {
        for (size_t v = 0; v < log->variant_count; v++)
            count_variant(&log->variants[v], &graph, net->events);
        cm_choose_edges(&graph, settings);
        if (settings->long_distance >= 0)
            cm_choose_long_distance_edges(&graph, log, settings->long_distance);
        list_edges(&graph, net, err);
    }
    free(graph.cells);
    return cm_ok(err) && cm_count_bindings(log, net, err) && cm_drop_rare_bindings(net, settings->noise, err);
}
