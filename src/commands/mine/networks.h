/* The networks of resources that --network asks for. */
#pragma once

#include "analyses/networks.h"
#include "commands/load/selection.h"
#include "files/output.h"

/* Collective: visits the log, if a network needs its cases. Free the tally even on failure. */
bool cm_networks_count(cm_selection *selection, cm_log *log, cm_network_tally *tally, cm_error *err);

/* Collective, and may be entered with an error. Rank 0 writes the tables, and adds to the report's
 * `sections`. */
bool cm_networks_write(cm_job *job, cm_network_tally *tally, const cm_totals *totals, cm_output *output,
                       json_t *sections, cm_error *err);
