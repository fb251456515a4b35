/* All the variants of the totals as plain arrays, for the miners and the checker. */
#pragma once

#include "analyses/totals.h"
#include "model/variants.h"

/* Zeroed is empty. */
typedef struct {
    cm_variant_log view; /* it borrows the totals' names */
    cm_variant *variants;
    uint32_t *steps;
} cm_loaded_variants;

/* The totals must hold every variant. Refuses if `memory` is too little for them and for the work on them,
 * which takes `overhead` bytes however few they are. Free the result even on failure. */
bool cm_variants_load(const cm_totals *totals, size_t memory, size_t overhead, cm_loaded_variants *loaded,
                      cm_error *err);
void cm_variants_free(cm_loaded_variants *loaded);
