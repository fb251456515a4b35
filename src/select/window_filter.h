/* --events-since and --events-until: lets through the events that start between the two. */
#pragma once

#include "log/census.h"
#include "options/options.h"
#include "select/picker.h"
#include "select/time_span.h"

/* Zeroed is not in use. The counts are this rank's, and those of the last scan. */
typedef struct {
    bool is_used;
    cm_time_span span;
    cm_removal removals[2]; /* one that is not asked for has no name */
    uint64_t removed_rows;
    cm_picker picker;
} cm_window_filter;

bool cm_window_filter_init(cm_window_filter *filter, const cm_options *options, const cm_time_rules *rules,
                           cm_error *err);

/* For one scan. It takes over the picker, which the caller frees in `picker` after it. */
cm_block_sink cm_window_filter_sink(cm_window_filter *filter, cm_picker picker);
