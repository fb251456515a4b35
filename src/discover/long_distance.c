/* Edges for a choice that is settled by a much earlier one. */
#include <math.h>

#include "discover/causal_graph.h"
#include "discover/limits.h"

#define MAX_NODES (CM_MAX_MINED_ACTIVITIES + 2)

static void count_precedences(const cm_causal_graph *graph, const cm_variant_log *log)
{
    uint64_t so_far[MAX_NODES] = {0};
    uint32_t seen[MAX_NODES];
    for (size_t v = 0; v < log->variant_count; v++) {
        const cm_variant *variant = &log->variants[v];
        size_t seen_count = 0;
        for (size_t i = 0; i < variant->length; i++) {
            uint32_t step = variant->steps[i];
            if (so_far[step]++)
                continue;
            for (size_t s = 0; s < seen_count; s++)
                cm_cell(graph, seen[s], step)->precedes += so_far[seen[s]] * variant->cases;
            seen[seen_count++] = step;
        }
        while (seen_count)
            so_far[seen[--seen_count]] = 0;
    }
}

/* Marks the nodes from which direct edges lead to End without passing `avoided`. */
static void find_escapes(const cm_causal_graph *graph, size_t avoided, bool *escapes)
{
    uint32_t stack[MAX_NODES] = {graph->end};
    memset(escapes, 0, graph->size);
    escapes[graph->end] = true;
    for (size_t depth = 1; depth;) {
        uint32_t node = stack[--depth];
        for (uint32_t source = 0; source < graph->size; source++) {
            if (!escapes[source] && source != avoided &&
                cm_cell(graph, source, node)->kind == CM_DIRECT_EDGE) {
                escapes[source] = true;
                stack[depth++] = source;
            }
        }
    }
}

void cm_choose_long_distance_edges(cm_causal_graph *graph, const cm_variant_log *log, double threshold)
{
    count_precedences(graph, log);
    bool escapes[MAX_NODES];
    for (size_t b = 0; b < log->activity_count; b++) {
        bool searched = false;
        for (size_t a = 0; a < log->activity_count; a++) {
            cm_causal_cell *cell = cm_cell(graph, a, b);
            double sources = (double)graph->events[a], targets = (double)graph->events[b];
            double measure = 2 * ((double)cell->precedes - fabs(sources - targets)) / (sources + targets + 1);
            if (cell->kind != CM_NO_EDGE || !cell->precedes || measure < threshold)
                continue;
            if (!searched)
                find_escapes(graph, b, escapes);
            searched = true;
            if (escapes[a] && escapes[graph->start]) {
                cell->kind = CM_LONG_DISTANCE_EDGE;
                cell->value = measure;
            }
        }
    }
}
