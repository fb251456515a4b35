/* The Inductive Miner, and its variant for infrequent behaviour (Leemans, Fahland and van der Aalst). */
#pragma once

#include "model/process_tree.h"
#include "model/variants.h"

/* With a `noise` of 0 every variant fits the tree. Free `tree` even on failure. */
bool cm_mine_inductive(const cm_variant_log *log, double noise, const cm_observer *observer, cm_tree *tree,
                       cm_error *err);
