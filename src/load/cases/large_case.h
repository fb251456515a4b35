/* Makes events of a case whose rows do not fit in memory, through sorts on scratch, and hands them on in
 * stretches. */
#pragma once

#include "load/cases/builder.h"
#include "load/cases/lifecycle.h"
#include "spill/buckets.h"

/* All borrowed. The grouping serves as room for one stretch. */
typedef struct {
    cm_lifecycle_ledger *ledger;
    cm_block_builder *builder;
    cm_grouping *grouping;
    cm_scratch *scratch;
    size_t memory, stretch_bytes;
} cm_large_case_plan;

/* The bucket holds that case alone. */
bool cm_assemble_large_case(cm_large_case_plan plan, const cm_buckets *buckets, uint32_t bucket,
                            cm_error *err);
