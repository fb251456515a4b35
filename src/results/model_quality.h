/* What `mine` tells of the models that it discovered. */
#pragma once

#include <jansson.h>

#include "conform/quality.h"
#include "discover/model.h"

#define CM_MOST_TRIALS 7

typedef struct {
    double noise;
    cm_model_quality quality;
} cm_trial;

typedef struct {
    unsigned miner;
    cm_trial trials[CM_MOST_TRIALS]; /* several under --noise auto */
    size_t trial_count, chosen;
    cm_mined_model model; /* of the chosen one */
} cm_discovered;

static inline const char *cm_miner_name(unsigned miner)
{
    return miner == CM_MINER_INDUCTIVE ? "inductive" : "heuristics";
}

/* The `models` of summary.json, as a new reference. NULL on failure. */
json_t *cm_models_summary(const cm_discovered *models, size_t count, const cm_variant_log *log,
                          cm_error *err);

/* Appends the same as lines of the closing summary. `summary` may be NULL. */
void cm_models_closing_lines(json_t *summary, cm_buffer *text, cm_error *err);
