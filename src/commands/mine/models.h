/* The process models of --miner. */
#pragma once

#include <jansson.h>

#include "analyses/totals.h"
#include "files/output.h"
#include "job/job.h"

/* Not collective: on rank 0, whose totals must hold every variant. Writes the models that the options ask
 * for, and adds them to the report's `sections`. */
bool cm_discover_models(cm_job *job, const cm_totals *totals, cm_output *output, json_t *sections,
                        cm_error *err);
