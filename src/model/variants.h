/* Counted variants as plain arrays: all that the miners and the checker know of a log. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef struct {
    const uint32_t *steps; /* activity ids */
    size_t length;
    uint64_t cases;
} cm_variant;

/* A view. Activities are numbered in bytewise order of their names. */
typedef struct {
    const cm_text *activities;
    size_t activity_count;
    const cm_variant *variants;
    size_t variant_count;
} cm_variant_log;

static inline uint64_t cm_variant_log_steps(const cm_variant_log *log)
{
    uint64_t steps = 0;
    for (size_t v = 0; v < log->variant_count; v++)
        steps += log->variants[v].length;
    return steps;
}
