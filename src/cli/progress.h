/* Progress on standard error: a bar that redraws itself, or a few plain lines for a batch log. */
#pragma once

#include "options/options.h"

typedef struct {
    cm_progress_style style; /* never CM_PROGRESS_AUTO */
    char phase[32];
    double began, next; /* seconds: when the phase was first heard of, and when to show it again */
    uint64_t first_done;
    bool bar_is_shown;
} cm_progress;

cm_progress cm_progress_new(const cm_options *options);
void cm_progress_show(cm_progress *progress, const char *phase, uint64_t done, uint64_t total);

/* Takes the bar away. Call it before printing anything else. */
void cm_progress_clear(cm_progress *progress);
