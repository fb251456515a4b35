/* Which cases have the activity of --outcome. */
#pragma once

#include "log/block.h"
#include "options/options.h"

/* Release `has` with free(). */
typedef struct {
    uint32_t activity; /* CM_NO_ID without the option, and then no case has it */
    uint8_t *has;      /* by case of the block that was watched last, with its earlier stretches */
    size_t capacity;
} cm_outcome;

bool cm_outcome_init(cm_outcome *outcome, const cm_options *options, const cm_schema *schema, cm_error *err);

/* Must see every block. */
bool cm_outcome_watch(cm_outcome *outcome, const cm_block *block, cm_error *err);

/* What leaves so many times fewer surprises than chance does is suspected of restating the outcome. */
#define CM_FEWER_SURPRISES 20

/* Whether a column's `values` tell the outcome so well that it is likely the same fact under another name.
 * `surprises` are the cases whose outcome is not that of most cases with their value. */
bool cm_restates_outcome(uint64_t surprises, uint64_t values, uint64_t outcomes, uint64_t cases);
