/* The results of `diff`. */
#pragma once

#include "compare/changes.h"
#include "files/output.h"

/* What the lines of a ledger mean. */
typedef struct {
    const cm_options *options;
    const cm_joint_names *activities, *resources;
    bool timed[CM_SIDES];
} cm_ledger_legend;

/* Collective: added.csv, removed.csv and, with --common, common.csv. `output` is rank 0's. Adds this rank's
 * numbers of events to `events`. */
bool cm_write_ledger(cm_output *output, cm_ledger *ledger, cm_ledger_legend legend, cm_workspace space,
                     uint64_t events[CM_FATES], cm_error *err);

/* On rank 0: summary.json and the tables. */
bool cm_write_changes(cm_output *output, const cm_changes *changes, cm_error *err);

/* Appends the lines that `diff` ends with, and a NUL that the length does not count. */
bool cm_changes_summary(const cm_changes *changes, cm_buffer *text, cm_error *err);
