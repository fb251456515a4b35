/* A mined log as it is told to the user: its totals, and how its rows were read and selected. */
#pragma once

#include <jansson.h>

#include "analyses/totals.h"
#include "options/options.h"

/* A view, on rank 0. */
typedef struct {
    const cm_options *options;
    const cm_totals *totals;
    cm_row_counts rows;
    cm_lifecycle lifecycle;     /* the mode in effect, never CM_LIFECYCLE_AUTO */
    json_t *settings;           /* an object of all that affects the result, guesses included */
    json_t *models;             /* the figures of those that --miner found, or NULL */
    const char *calendar;       /* the working time that durations count, for people, or NULL */
    const cm_words *files;      /* the paths of the input files, folders unfolded */
    const cm_spool *rejections; /* cm_rejection, in input order */
    const cm_removal *removals;
    size_t removal_count;
} cm_findings;
