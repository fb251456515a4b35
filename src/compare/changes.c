#include "compare/changes.h"

#include <stdlib.h>

#include "base/number.h"

#define NO_PAIR UINT64_MAX

static cm_name_list activities_of(const cm_totals *totals)
{
    return (cm_name_list){totals->activities.names, totals->activities.count};
}

static uint64_t joint_pair(const cm_changes *changes, cm_diff_side side, size_t index)
{
    const cm_totals *totals = changes->logs[side].totals;
    const uint32_t *ids = changes->activities.ids[side];
    return index < totals->step_count
               ? (uint64_t)ids[totals->steps[index].source] << 32 | ids[totals->steps[index].target]
               : NO_PAIR;
}

bool cm_changes_find_steps(cm_changes *changes, cm_error *err)
{
    const cm_totals *old = changes->logs[CM_OLD].totals, *new = changes->logs[CM_NEW].totals;
    changes->steps = cm_allocate(old->step_count + new->step_count, sizeof *changes->steps, err);
    if (!changes->steps ||
        !cm_joint_names_init(&changes->activities, activities_of(old), activities_of(new), err))
        return false;
    for (size_t i = 0, j = 0; i < old->step_count || j < new->step_count;) {
        uint64_t old_pair = joint_pair(changes, CM_OLD, i), new_pair = joint_pair(changes, CM_NEW, j);
        uint64_t pair = CM_MIN(old_pair, new_pair);
        changes->steps[changes->step_count++] = (cm_step_change){
            (uint32_t)(pair >> 32),
            (uint32_t)pair,
            {old_pair == pair ? &old->steps[i++] : NULL, new_pair == pair ? &new->steps[j++] : NULL}};
    }
    return true;
}

void cm_changes_free(cm_changes *changes)
{
    cm_joint_names_free(&changes->activities);
    free(changes->steps);
    *changes = (cm_changes){0};
}

bool cm_step_mean_wait(const cm_changes *changes, const cm_step_change *change, cm_diff_side side,
                       cm_sum *mean)
{
    const cm_step *step = change->steps[side];
    *mean = step ? cm_mean(step->wait.total, step->count) : 0;
    return step && changes->logs[side].totals->timed;
}
