/* The Flexible Heuristics Miner (Weijters and Ribeiro). */
#pragma once

#include "model/causal_net.h"
#include "model/variants.h"

typedef struct {
    uint64_t min_count;
    double min_dependency;
    double relative_to_best, long_distance; /* negative: not wanted */
    double noise;
} cm_heuristics_settings;

/* Every activity must occur in the log. Free `net` even on failure. */
bool cm_mine_heuristics(const cm_variant_log *log, const cm_heuristics_settings *settings, cm_causal_net *net,
                        cm_error *err);
