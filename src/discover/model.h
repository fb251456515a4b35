/* A discovered model, in the miner's own terms and as a Petri net. */
#pragma once

#include "model/causal_net.h"
#include "model/process_tree.h"
#include "model/variants.h"
#include "options/options.h"

/* Zeroed is empty. It borrows the names of its log. */
typedef struct {
    cm_tree tree;         /* of the Inductive Miner */
    cm_causal_net causal; /* of the Heuristics Miner */
    cm_net net;
} cm_mined_model;

/* `miner` is one CM_MINER_ bit, and `noise` stands in for that of the options. Free `model` even on failure.
 */
bool cm_mine_model(const cm_variant_log *log, unsigned miner, double noise, const cm_options *options,
                   const cm_observer *observer, cm_mined_model *model, cm_error *err);
void cm_mined_model_free(cm_mined_model *model);
