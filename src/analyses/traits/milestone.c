#include "analyses/traits/milestone.h"

#include "log/hint.h"

bool cm_milestone_init(cm_milestone *milestone, const cm_milestone_option *asked, const cm_schema *schema,
                       const cm_calendar *calendar, cm_error *err)
{
    *milestone = (cm_milestone){.calendar = calendar,
                                .deadline = asked->within == CM_UNSET ? INT64_MAX : asked->within};
    return cm_find_activity(&schema->activities, "--between", cm_text_of(asked->activities.items[0]),
                            &milestone->source, err) &&
           cm_find_activity(&schema->activities, "--between", cm_text_of(asked->activities.items[1]),
                            &milestone->target, err);
}
