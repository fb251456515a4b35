/* Which direct edges a causal net gets. */
#include "discover/causal_graph.h"
#include "discover/limits.h"

#define MAX_NODES (CM_MAX_MINED_ACTIVITIES + 2)

/* The cell that leads into a node from another, or out of the node to it. */
static cm_causal_cell *cell_at(const cm_causal_graph *graph, size_t node, cm_side side, size_t other)
{
    return side == CM_INPUT ? cm_cell(graph, other, node) : cm_cell(graph, node, other);
}

static void measure_dependencies(cm_causal_graph *graph)
{
    for (size_t a = 0; a < graph->size; a++) {
        for (size_t b = 0; b < graph->size; b++) {
            double forth = (double)cm_cell(graph, a, b)->follows;
            double back = a == b ? 0 : (double)cm_cell(graph, b, a)->follows;
            cm_cell(graph, a, b)->value = (forth - back) / (forth + back + 1);
        }
    }
}

/* Only what was observed can be an edge. `than` may be NULL. */
static bool is_better(const cm_causal_cell *cell, const cm_causal_cell *than)
{
    return cell->follows && (!than || cell->value > than->value ||
                             (cell->value >= than->value && cell->follows > than->follows));
}

/* NULL for the input of Start and the output of End. */
static cm_causal_cell *best_cell(const cm_causal_graph *graph, size_t node, cm_side side)
{
    cm_causal_cell *best = NULL;
    for (size_t other = 0; other < graph->size; other++)
        if (other != node && is_better(cell_at(graph, node, side, other), best))
            best = cell_at(graph, node, side, other);
    return best;
}

static void admit_strong_edges(cm_causal_graph *graph, const cm_heuristics_settings *settings)
{
    for (size_t a = 0; a < graph->size; a++) {
        const cm_causal_cell *best = best_cell(graph, a, CM_OUTPUT);
        for (size_t b = 0; best && b < graph->size; b++) {
            cm_causal_cell *cell = cm_cell(graph, a, b);
            bool near_best = a == b || settings->relative_to_best < 0 ||
                             best->value - cell->value <= settings->relative_to_best;
            if (cell->follows >= CM_MAX(settings->min_count, 1) && cell->value >= settings->min_dependency &&
                near_best)
                cell->kind = CM_DIRECT_EDGE;
        }
    }
}

/* The measure of a loop of length two, or -1 if there is none. An activity that repeats itself in parallel
 * with another shows the same pattern, and so rules the loop out. */
static double two_loop(const cm_causal_graph *graph, const cm_heuristics_settings *settings, size_t a,
                       size_t b)
{
    uint64_t enough = CM_MAX(settings->min_count, 1);
    uint64_t aba = cm_cell(graph, a, b)->returns, bab = cm_cell(graph, b, a)->returns;
    bool repeats =
        (cm_cell(graph, a, a)->kind && aba >= enough) || (cm_cell(graph, b, b)->kind && bab >= enough);
    double measure = (double)(aba + bab) / ((double)(aba + bab) + 1);
    return a != b && !repeats && aba + bab >= enough && measure >= settings->min_dependency ? measure : -1;
}

/* Each node gets its best edge on a side, unless that is weak and its partner in a loop has a better one. */
static void admit_best_edges(cm_causal_graph *graph, const cm_heuristics_settings *settings, cm_side side)
{
    cm_causal_cell *best[MAX_NODES];
    for (size_t a = 0; a < graph->size; a++)
        best[a] = best_cell(graph, a, side);
    for (size_t a = 0; a < graph->size; a++) {
        bool wanted = best[a] != NULL;
        for (size_t b = 0; wanted && b < graph->size; b++)
            wanted = !(best[b] && best[b]->value > best[a]->value && two_loop(graph, settings, a, b) >= 0);
        if (wanted)
            best[a]->kind = CM_DIRECT_EDGE;
    }
}

static void admit_two_loops(cm_causal_graph *graph, const cm_heuristics_settings *settings)
{
    for (size_t a = 0; a < graph->size; a++) {
        for (size_t b = 0; b < graph->size; b++) {
            cm_causal_cell *cell = cm_cell(graph, a, b);
            double measure = two_loop(graph, settings, a, b);
            if (measure >= 0) {
                cell->kind = CM_DIRECT_EDGE;
                cell->value = CM_MAX(cell->value, measure);
            }
        }
    }
}

static bool is_better_link(const cm_causal_cell *cell, const cm_causal_cell *than)
{
    return than && than->kind != cell->kind ? cell->kind != CM_NO_EDGE : is_better(cell, than);
}

/* Best edges may close a cycle that nothing leads to. So grow a tree from Start (or back from End) as Prim's
 * algorithm does, along admitted edges while there are any, and else along the best observed one. */
static void connect_all(cm_causal_graph *graph, size_t root, cm_side side)
{
    cm_causal_cell *link[MAX_NODES] = {0};
    bool reached[MAX_NODES] = {0};
    for (size_t node = root; node != SIZE_MAX;) {
        reached[node] = true;
        if (link[node])
            link[node]->kind = CM_DIRECT_EDGE;
        size_t next = SIZE_MAX;
        for (size_t other = 0; other < graph->size; other++) {
            if (reached[other])
                continue;
            if (is_better_link(cell_at(graph, node, side, other), link[other]))
                link[other] = cell_at(graph, node, side, other);
            if (link[other] && (next == SIZE_MAX || is_better_link(link[other], link[next])))
                next = other;
        }
        node = next;
    }
}

void cm_choose_edges(cm_causal_graph *graph, const cm_heuristics_settings *settings)
{
    measure_dependencies(graph);
    admit_strong_edges(graph, settings);
    admit_best_edges(graph, settings, CM_INPUT);
    admit_best_edges(graph, settings, CM_OUTPUT);
    admit_two_loops(graph, settings);
    connect_all(graph, graph->start, CM_OUTPUT);
    connect_all(graph, graph->end, CM_INPUT);
}
