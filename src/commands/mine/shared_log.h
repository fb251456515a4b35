/* Rank 0's variants on every rank. */
#pragma once

#include "base/buffer.h"
#include "exchange/team.h"
#include "model/variants.h"

/* Zeroed is empty. */
typedef struct {
    cm_variant_log view;
    cm_buffer bytes;
    cm_text *activities;
    cm_variant *variants;
} cm_shared_log;

/* Collective. Only rank 0's `log` is read, and its view borrows that. Free `shared` even on failure. */
bool cm_share_log(const cm_team *team, const cm_variant_log *log, cm_shared_log *shared, cm_error *err);
void cm_shared_log_free(cm_shared_log *shared);
