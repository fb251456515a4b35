/* The process models of --miner, and how good they are. */
#pragma once

#include "analyses/findings.h"
#include "analyses/variant_log.h"
#include "files/output.h"
#include "job/job.h"
#include "results/model_quality.h"

/* Zeroed is empty, as it stays on ranks other than 0. */
typedef struct {
    cm_loaded_variants log;
    cm_discovered models[2];
    size_t count;
    json_t *summary; /* see cm_models_summary; NULL without --miner */
} cm_discovery;

/* Collective. Rank 0's findings must hold every variant, and borrow the summary. Free `found` even on
 * failure. */
bool cm_discover_models(cm_job *job, cm_findings *findings, cm_discovery *found, cm_error *err);
void cm_discovery_free(cm_discovery *found);

/* On rank 0: writes the models unless `output` is NULL, and adds them to the report's `sections`. */
bool cm_write_models(const cm_discovery *found, cm_output *output, json_t *sections, cm_error *err);
