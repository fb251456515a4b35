/* How good a discovered model is: the fitness and precision that `check` gives, if a bounded amount of work
 * finds them. The outcome depends on the arguments alone, not on the clock or on --memory. */
#pragma once

#include "model/petri_net.h"
#include "model/process_tree.h"
#include "model/variants.h"

typedef struct {
    double fitness, precision; /* NAN beyond the bound */
    bool has_run;              /* a complete run of the net was found */
} cm_model_quality;

/* `tree` is that of the net if the Inductive Miner made it, and else NULL. `patience` multiplies the bound.
 */
bool cm_measure_quality(const cm_net *net, const cm_tree *tree, const cm_variant_log *log, unsigned patience,
                        cm_model_quality *quality, cm_error *err);
