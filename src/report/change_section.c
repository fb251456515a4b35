#include "report/change_section.h"

#include <stdlib.h>

#include "base/json.h"
#include "base/number.h"
#include "base/strongest.h"
#include "report/nodes.h"

#define STEPS_OF_A_KIND 1000
#define DISTANCE(a, b) (CM_MAX(a, b) - CM_MIN(a, b))

static uint64_t frequency(const void *step)
{
    return cm_step_count(step, CM_OLD) + cm_step_count(step, CM_NEW);
}

static uint64_t change_of_count(const void *step)
{
    return DISTANCE(cm_step_count(step, CM_OLD), cm_step_count(step, CM_NEW));
}

/* The milliseconds that the new log's cases gained or lost in this step. */
static uint64_t change_of_waiting(const void *step)
{
    const cm_step *old = ((const cm_step_change *)step)->steps[CM_OLD];
    const cm_step *new = ((const cm_step_change *)step)->steps[CM_NEW];
    if (!old || !new)
        return 0;
    cm_sum at_old_pace = cm_mean(old->wait.total, old->count) * new->count;
    return (uint64_t)CM_MIN(DISTANCE(at_old_pace, new->wait.total) / 1000, UINT64_MAX);
}

/* Steps that are as frequent as before stand out here, if there are more cases or fewer. */
static void flag_changes_per_case(const cm_changes *changes, bool *steps)
{
    cm_weighted items[STEPS_OF_A_KIND];
    cm_strongest most = {.items = items, .limit = STEPS_OF_A_KIND};
    uint64_t old_cases = changes->logs[CM_OLD].totals->cases, new_cases = changes->logs[CM_NEW].totals->cases;
    for (size_t i = 0; old_cases && i < changes->step_count; i++) {
        cm_sum expected = (cm_sum)cm_step_count(&changes->steps[i], CM_OLD) * new_cases / old_cases;
        cm_sum found = cm_step_count(&changes->steps[i], CM_NEW);
        cm_strongest_offer(&most, (uint64_t)DISTANCE(expected, found), i);
    }
    for (size_t i = 0; i < most.count; i++)
        steps[items[i].key] = true;
}

static bool choose_steps(const cm_changes *changes, bool *steps, bool *activities, cm_error *err)
{
    cm_weigh *const kinds[] = {frequency, change_of_count, change_of_waiting};
    for (size_t i = 0; i < CM_COUNT_OF(kinds); i++)
        if (!cm_flag_strongest(steps, changes->steps, changes->step_count, sizeof *changes->steps, kinds[i],
                               STEPS_OF_A_KIND, err))
            return false;
    flag_changes_per_case(changes, steps);
    memset(activities, true, changes->activities.count <= STEPS_OF_A_KIND ? changes->activities.count : 0);
    for (size_t i = 0; i < changes->step_count; i++)
        if (steps[i])
            activities[changes->steps[i].source] = activities[changes->steps[i].target] = true;
    return true;
}

static json_t *counts_json(uint64_t old, uint64_t new)
{
    return json_pack("[oo]", cm_json_count(old), cm_json_count(new));
}

static json_t *mean_json(const cm_changes *changes, const cm_step_change *step, cm_diff_side side)
{
    cm_sum mean;
    return cm_step_mean_wait(changes, step, side, &mean) ? cm_json_seconds(mean) : json_null();
}

static json_t *steps_json(const cm_changes *changes, const bool *shown)
{
    json_t *rows = json_array();
    for (const cm_step_change *step = changes->steps; step < changes->steps + changes->step_count; step++)
        if (shown[step - changes->steps])
            cm_json_append(&rows,
                           json_pack("{so so so s[oo]}", "source", cm_json_count(step->source), "target",
                                     cm_json_count(step->target), "counts",
                                     counts_json(cm_step_count(step, CM_OLD), cm_step_count(step, CM_NEW)),
                                     "waits", mean_json(changes, step, CM_OLD),
                                     mean_json(changes, step, CM_NEW)));
    return rows;
}

/* Joint ids must be asked for in turn. *next is the log's own id of the first activity not yet passed. */
static cm_node_totals take_totals(const cm_changes *changes, cm_diff_side side, size_t id, size_t *next)
{
    const cm_nodes *nodes = &changes->logs[side].totals->activities;
    bool occurs = *next < nodes->count && changes->activities.ids[side][*next] == id;
    return occurs ? nodes->totals[(*next)++] : (cm_node_totals){0};
}

static json_t *activities_json(const cm_changes *changes, const bool *shown)
{
    json_t *rows = json_array();
    size_t next[CM_SIDES] = {0};
    for (size_t id = 0; id < changes->activities.count; id++) {
        cm_node_totals old = take_totals(changes, CM_OLD, id, &next[CM_OLD]);
        cm_node_totals new = take_totals(changes, CM_NEW, id, &next[CM_NEW]);
        if (shown[id])
            cm_json_append(&rows, json_pack("{so so so so so}", "id", cm_json_count(id), "name",
                                            cm_page_name_value(changes->activities.names[id]), "counts",
                                            counts_json(old.events, new.events), "starts",
                                            counts_json(old.starts, new.starts), "ends",
                                            counts_json(old.ends, new.ends)));
    }
    return rows;
}

static json_t *name_json(const cm_changes *changes, cm_diff_side side)
{
    const char *path = changes->logs[side].options->inputs.items[side];
    size_t end = strlen(path), begin;
    while (end > 1 && path[end - 1] == '/')
        end--;
    for (begin = end; begin && path[begin - 1] != '/';)
        begin--;
    return cm_json_text((cm_text){path + begin, end - begin});
}

json_t *cm_change_section(const cm_changes *changes, cm_error *err)
{
    bool *steps = cm_allocate(changes->step_count, sizeof *steps, err);
    bool *activities = cm_allocate(changes->activities.count, sizeof *activities, err);
    json_t *section = NULL;
    if (steps && activities && choose_steps(changes, steps, activities, err)) {
        const cm_totals *old = changes->logs[CM_OLD].totals, *new = changes->logs[CM_NEW].totals;
        const cm_json_member members[] = {
            {"names", json_pack("[oo]", name_json(changes, CM_OLD), name_json(changes, CM_NEW))},
            {"added", cm_json_count(changes->events[CM_ADDED])},
            {"removed", cm_json_count(changes->events[CM_REMOVED])},
            {"common", cm_json_count(changes->events[CM_COMMON])},
            {"cases", counts_json(old->cases, new->cases)},
            {"timed", json_boolean(old->timed && new->timed)},
            {"activities", activities_json(changes, activities)},
            {"activityCount", cm_json_count(changes->activities.count)},
            {"steps", steps_json(changes, steps)},
            {"stepCount", cm_json_count(changes->step_count)},
        };
        section = cm_json_object(members, CM_COUNT_OF(members));
    }
    free(steps);
    free(activities);
    return section;
}
