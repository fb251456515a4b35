/* --trim: lets through, of each case, the events from its first A to the first B after that. */
#pragma once

#include "log/census.h"
#include "options/options.h"
#include "select/picker.h"

/* Zeroed is not in use. The counts are this rank's, and those of the last scan. */
typedef struct {
    bool is_used;
    uint32_t source, target;
    cm_removal removal;
    uint64_t removed_rows;
    cm_picker picker;

    /* Of the case that comes in stretches: how many of the two it has met, and what is held back of it. */
    unsigned met;
    uint64_t held_events, held_rows;
} cm_trim_filter;

/* Fails if the log lacks one of the two activities. */
bool cm_trim_filter_init(cm_trim_filter *filter, const cm_options *options, const cm_schema *schema,
                         cm_error *err);

/* For one scan. It takes over the picker, which the caller frees in `picker` after it. */
cm_block_sink cm_trim_filter_sink(cm_trim_filter *filter, cm_picker picker);
