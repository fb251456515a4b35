/* Turns ordered records into the columns of a block, and hands that on. */
#pragma once

#include "load/cases/grouping.h"
#include "load/cases/rules.h"

/* Set the first three members, and zero the rest. Release `memory` with cm_buffer_free. */
typedef struct {
    const cm_case_rules *rules;
    cm_block_sink sink;
    unsigned parts;  /* the optional ones that the sink wants */
    uint32_t bucket; /* for the next blocks */
    uint64_t events; /* in all so far */
    cm_buffer memory;
} cm_block_builder;

/* Does nothing if the grouping has no rows. */
bool cm_build_block(cm_block_builder *builder, const cm_grouping *grouping, bool opens, bool closes,
                    cm_error *err);
