/* Who hands work to whom: the resources of two events that follow each other. */
#include "analyses/registry.h"
#include "analyses/tallies/links.h"

static const cm_field fields[] = {{"source", CM_FIELD_RESOURCE, true},
                                  {"target", CM_FIELD_RESOURCE, true},
                                  {"count", CM_FIELD_COUNT, true},
                                  {"per_case", CM_FIELD_FRACTION, false}};
static const cm_table_form form = {"handover", CM_FIELDS(fields), .stored_as = "handover"};

static bool add(void *tally, const cm_measures *measures, cm_error *err)
{
    const uint32_t *resources = measures->block->resources, *before = resources - 1;
    for (const uint32_t *step = measures->steps, *end = step + measures->step_count; step < end; step++)
        if (!cm_link_tally_add(tally, before[*step], resources[*step], err))
            return false;
    return true;
}

static bool finish(void *tally, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)plan;
    const bool finished = cm_link_tally_finish(tally, &form, answer, err);
    answer->totals.handovers = &cm_answer_table(answer, form.name)->rows;
    return finished;
}

const cm_analysis cm_analysis_handovers = {
    .tables = {"handover"},
    .needs = {&cm_analysis_resources},
    .measures = CM_MEASURE_STEPS,
    .reserve = cm_link_tally_reserve,
    .size = sizeof(cm_link_tally),
    .open = cm_link_tally_open,
    .add = add,
    .finish = finish,
    .close = cm_link_tally_free,
};
