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
