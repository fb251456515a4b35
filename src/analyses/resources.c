/* How often each resource occurs, and how much work it has. */
#include "analyses/registry.h"
#include "analyses/tallies/nodes.h"
#include "base/notify.h"

static const cm_field fields[] = {{"resource", CM_FIELD_RESOURCE, true}, {"events", CM_FIELD_COUNT, true},
                                  {"cases", CM_FIELD_COUNT, true},       {"starts", CM_FIELD_COUNT, true},
                                  {"ends", CM_FIELD_COUNT, true},        {"work_s", CM_FIELD_SECONDS, true}};
static const cm_table_form form = {"resources", CM_FIELDS(fields), .stored_as = "resources"};

static bool open_tally(void *tally, const cm_analysis_plan *plan, cm_error *err)
{
    return cm_node_tally_init(tally, &plan->schema->resources, err);
}

static bool add(void *tally, const cm_measures *measures, cm_error *err)
{
    cm_node_tally_add(tally, measures->block->resources, measures);
    return cm_ok(err);
}

static bool finish(void *tally, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    if (!cm_node_tally_finish(tally, plan->space.team, &answer->totals.resources, &answer->resource_ids, err))
        return false;
    answer->totals.quality.no_resource = answer->totals.events;
    for (size_t id = 0; id < answer->totals.resources.count; id++)
        answer->totals.quality.no_resource -= answer->totals.resources.totals[id].events;
    if (plan->options->networks && answer->totals.resources.count == 0)
        cm_notify(plan->observer,
                  "no event has a resource, so the networks are empty; name a column with --resource");
    return cm_add_node_table(answer, &form, err);
}

const cm_analysis cm_analysis_resources = {
    .tables = {"resources"},
    .measures = CM_MEASURE_WORK,
    .size = sizeof(cm_node_tally),
    .open = open_tally,
    .add = add,
    .finish = finish,
    .close = cm_node_tally_free,
};
