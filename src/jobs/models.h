/* --miner */
#pragma once

#include <jansson.h>

#include "count/totals.h"
#include "write/output.h"

/* On rank 0, whose totals must hold every variant. Writes the models that the output's options ask for, and
 * adds them to the report's `sections`. */
bool cm_discover_models(const cm_totals *totals, size_t memory, cm_output *output, json_t *sections,
                        const cm_observer *observer, cm_error *err);
