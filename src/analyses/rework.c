/* Names the activity that most cases repeat. Its figures are the column repeat_cases of the activities. */
#include "analyses/headline.h"
#include "analyses/registry.h"

static bool finish(void *state, const cm_analysis_plan *plan, cm_answer *answer, cm_error *err)
{
    (void)state;
    const cm_nodes *activities = &answer->totals.activities;
    size_t most = 0;
    for (size_t id = 1; id < activities->count; id++)
        most = activities->totals[id].repeat_cases > activities->totals[most].repeat_cases ? id : most;
    if (plan->space.team->rank == 0 && activities->count && activities->totals[most].repeat_cases) {
        const cm_node_totals *own = &activities->totals[most];
        cm_headline headline = {answer, "Rework:", .err = err};
        cm_say(&headline, "%s is repeated in the most cases: %s of the %s that have it (%s).",
               cm_show(activities->names[most]).text, cm_show_count(own->repeat_cases).text,
               cm_show_count(own->cases).text, cm_show_share(own->repeat_cases, own->cases).text);
        cm_answer_add_section(answer, "rework", json_pack("{so}", "says", headline.sentences), err);
    }
    return cm_team_agree(plan->space.team, err);
}

const cm_analysis cm_analysis_rework = {
    .tables = {"rework"}, .needs = {&cm_analysis_activities}, .finish = finish};
