/* How often each activity occurs, and how much work it has. */
#include "analyses/registry.h"
#include "analyses/tallies/nodes.h"

static const cm_field fields[] = {{"activity", CM_FIELD_ACTIVITY, true},  {"events", CM_FIELD_COUNT, true},
                                  {"cases", CM_FIELD_COUNT, true},        {"starts", CM_FIELD_COUNT, true},
                                  {"ends", CM_FIELD_COUNT, true},         {"work_s", CM_FIELD_SECONDS, true},
                                  {"repeat_cases", CM_FIELD_COUNT, false}};
static const cm_table_form form = {"activities", CM_FIELDS(fields), .stored_as = "activities"};

static bool open_tally(void *tally, const cm_analysis_plan *plan, cm_error *err)
{
    return cm_node_tally_init(tally, &plan->schema->activities, err);
}

static bool add(void *tally, const cm_measures *measures, cm_error *err)
{
    cm_node_tally_add(tally, measures->block->activities, measures);
    return cm_ok(err);
}

static bool finish(void *tally, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    if (!cm_node_tally_finish(tally, plan->space.team, &answer->totals.activities, &answer->activity_ids,
                              err))
        return false;
    return cm_add_node_table(answer, &form, err);
}

const cm_analysis cm_analysis_activities = {
    .tables = {"activities"},
    .measures = CM_MEASURE_WORK,
    .size = sizeof(cm_node_tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = cm_node_tally_free,
};
