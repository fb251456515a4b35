#include "options/filter_sets.h"

#include "casemill/casemill.h"
#include "options/table.h"

cm_options *cm_last_filter_set(cm_options *options)
{
    while (options->next_set)
        options = options->next_set;
    return options;
}

bool cm_add_filter_set(cm_options *options, cm_error *err)
{
    size_t count = 0;
    CM_FOR_EACH_FILTER_SET (set, options)
        count++;
    if (count == CM_MOST_FILTER_SETS)
        return cm_fail_usage(err, "--and can join %d sets of filters at most", CM_MOST_FILTER_SETS);
    cm_options *added = cm_options_new(cm_commands[options->command].name, err);
    cm_last_filter_set(options)->next_set = added;
    return added != NULL;
}

static bool filters_cases(const cm_options *set)
{
    return set->case_where.count || set->case_value.count || set->with.count || set->without.count ||
           set->starts_with.count || set->ends_with.count || set->follows.count ||
           set->directly_follows.count || set->same_resource.count || set->variant.count || set->since ||
           set->until || set->late || set->min_duration != CM_UNSET || set->max_duration != CM_UNSET;
}

static bool has_deadline(const cm_options *options, const cm_options *set)
{
    for (size_t i = 0; i < options->milestone_count; i++)
        if (options->milestones[i].set == set && options->milestones[i].within != CM_UNSET)
            return true;
    return false;
}

static const char *conflict(const cm_options *options, const cm_options *set)
{
    if (set->max_duration != CM_UNSET && set->min_duration > set->max_duration)
        return "--min-duration is above --max-duration, so no case could be kept";
    if (set->follows.count % 2)
        return "--follows needs two activities: --follows A B";
    if (set->directly_follows.count % 2 || set->same_resource.count % 2)
        return "--directly-follows and --same-resource each need two activities";
    if (set->late && !has_deadline(options, set))
        return options->next_set
                   ? "--late needs a deadline, with no --and before it: --between A B --within 48h --late"
                   : "--late needs a deadline: --between A B --within 48h --late";
    if (set->invert && !filters_cases(set))
        return "--invert needs a filter of cases, such as --with A; it does not invert --where, --trim or "
               "--top-variants";
    return NULL;
}

bool cm_filter_sets_check(const cm_options *options, cm_error *err)
{
    CM_FOR_EACH_FILTER_SET (set, options) {
        const char *problem = conflict(options, set);
        if (problem)
            return cm_fail_usage(err, "%s", problem);
    }
    const bool only_selects = options->command == CM_CONVERT || options->command == CM_CHECK;
    for (size_t i = 0; only_selects && i < options->milestone_count; i++)
        if (!options->milestones[i].set->late)
            return cm_fail_usage(
                err,
                "here --between serves only to select: --between A B --within 48h --late. To cut cases, give "
                "--trim A B");
    return true;
}

const char *cm_filter_that_needs_times(const cm_options *options)
{
    CM_FOR_EACH_FILTER_SET (set, options) {
        if (set->since || set->until)
            return set->since ? "--since" : "--until";
        if (set->min_duration != CM_UNSET || set->max_duration != CM_UNSET)
            return set->min_duration != CM_UNSET ? "--min-duration" : "--max-duration";
    }
    return NULL;
}

bool cm_requires_activities(const cm_options *options)
{
    CM_FOR_EACH_FILTER_SET (set, options)
        if (set->directly_follows.count || set->same_resource.count || set->variant.count)
            return true;
    return options->milestone_count || options->outcome || options->trim.count;
}
