#include "analyses/totals.h"

#include <stdlib.h>

static void free_nodes(cm_nodes *nodes)
{
    free(nodes->names);
    free(nodes->totals);
}

void cm_totals_free(cm_totals *totals)
{
    free(totals->duration_bins);
    free_nodes(&totals->activities);
    free_nodes(&totals->resources);
    free(totals->steps);
    *totals = (cm_totals){0};
}

static int by_pair(const void *left, const void *right)
{
    const cm_step *a = left, *b = right;
    return a->source != b->source ? CM_COMPARE(a->source, b->source) : CM_COMPARE(a->target, b->target);
}

uint64_t cm_step_count_back(const cm_totals *totals, const cm_step *step)
{
    cm_step key = {.source = step->target, .target = step->source};
    const cm_step *back = bsearch(&key, totals->steps, totals->step_count, sizeof key, by_pair);
    return back ? back->count : 0;
}

double cm_step_dependency(const cm_totals *totals, const cm_step *step)
{
    return cm_dependency(step->count, step->source == step->target ? 0 : cm_step_count_back(totals, step));
}
