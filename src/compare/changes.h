/* How a log and its process changed between two snapshots, as it is told to the user. On rank 0. */
#pragma once

#include "analyses/findings.h"
#include "compare/ledger.h"

/* A directly-follows pair of either log. It has no step in a log that lacks it. */
typedef struct {
    uint32_t source, target; /* in the joint numbering */
    const cm_step *steps[CM_SIDES];
} cm_step_change;

/* Zeroed is empty. */
typedef struct {
    cm_findings logs[CM_SIDES];
    uint64_t events[CM_FATES];
    cm_joint_names activities;
    cm_step_change *steps; /* by source, then target */
    size_t step_count;
} cm_changes;

/* Fills in the activities and steps from the logs. Release them with cm_changes_free, also after
 * a failure. */
bool cm_changes_find_steps(cm_changes *changes, cm_error *err);
void cm_changes_free(cm_changes *changes);

static inline uint64_t cm_step_count(const cm_step_change *change, cm_diff_side side)
{
    return change->steps[side] ? change->steps[side]->count : 0;
}

/* False where the log lacks the step, or has no times. */
bool cm_step_mean_wait(const cm_changes *changes, const cm_step_change *change, cm_diff_side side,
                       cm_sum *mean);
