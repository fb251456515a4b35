#include "options/check.h"

#include "options/filter_sets.h"
#include "options/questions.h"

static const char *missing_argument(const cm_options *o)
{
    if (o->command == CM_GENERATE && o->inputs.count)
        return "takes a log to inflate only after --from";
    if (o->command == CM_GENERATE && !o->events == !o->size)
        return "needs either --events or --size";
    if (o->command == CM_DIFF && o->inputs.count != 2)
        return "needs exactly two logs, each a file or a folder";
    if (o->command != CM_GENERATE && !o->inputs.count)
        return "needs a log to read";
    if (o->command == CM_CHECK && !o->model)
        return "needs a model";
    if (o->command != CM_INSPECT && o->command != CM_EXPLORE && !o->is_inquiry && !o->output)
        return "needs -o, which says where the result goes";
    return NULL;
}

const char *cm_question_that_needs_times(const cm_options *o)
{
    const struct {
        bool given;
        const char *name;
    } options[] = {

        {o->events_since, "--events-since"}, {o->events_until, "--events-until"},
        {o->hours.count, "--hours"},         {o->holidays, "--holidays"},
        {cm_has_deadline(o), "--within"},    {o->period, "--period"},
        {o->slowest, "--slowest"},           {o->drivers && !o->outcome, "--drivers without --outcome"},

    };
    for (size_t i = 0; i < CM_COUNT_OF(options); i++)
        if (options[i].given)
            return options[i].name;
    return cm_filter_that_needs_times(o);
}

static const char *option_that_needs_times(const cm_options *o)
{
    if (o->time_columns.count || o->end_time_columns.count)
        return o->time_columns.count ? "--time" : "--end-time";
    if (o->time_format)
        return "--time-format";
    return o->sort == CM_SORT_TIME ? "--sort time" : cm_question_that_needs_times(o);
}

static const char *conflict(const cm_options *o)
{
    if (o->day_first && o->month_first)
        return "give either --day-first or --month-first, not both";
    if (o->time_columns.count > 2 || o->end_time_columns.count > 2)
        return "--time and --end-time take at most two columns each: a date, then a time of day";
    if (o->keep_none && o->keep.count)
        return "give either --keep or --keep-none, not both";
    if (o->join_count ? !o->joins[0].file : o->inner)
        return "--on and --inner need a table: --join FILE --on LOGCOL=KEYCOL";
    if ((o->relative_to_best >= 0 || o->long_distance >= 0) && !(o->miners & CM_MINER_HEURISTICS))
        return "--relative-to-best and --long-distance need --miner heuristics";
    if (o->from && (o->activities || o->resources || o->shape != CM_SHAPE_DESK || o->skew != 1))
        return "--from keeps the process of its log; leave out --shape, --skew, --activities and --resources";
    return NULL;
}

static bool check_conditions(const cm_words *conditions, const char *name, cm_error *err)
{
    for (size_t i = 0; i < conditions->count; i++)
        if (!strpbrk(conditions->items[i], "=<>~"))
            return cm_fail_usage(err,
                                 "%s takes a condition such as Region=North, 'Amount>100' or 'Activity~A_*', "
                                 "in quotes if it has <, > or *, not %s",
                                 name, cm_show(cm_text_of(conditions->items[i])).text);
    return true;
}

bool cm_options_check(const cm_options *options, cm_error *err)
{
    const cm_command_entry *command = &cm_commands[options->command];
    const char *problem = conflict(options);
    if (problem)
        return cm_fail_usage(err, "%s", problem);
    problem = missing_argument(options);
    if (problem)
        return cm_fail_usage(err, "%s %s: casemill %s %s", command->name, problem, command->name,
                             command->arguments);
    problem = options->no_time ? option_that_needs_times(options) : NULL;
    if (problem)
        return cm_fail_usage(err, "%s needs times, so it cannot go with --no-time", problem);
    for (size_t i = 0; i < options->join_count; i++)
        if (!options->joins[i].on.count)
            return cm_fail_usage(err, "--join %s needs its key after it: --on LOGCOL=KEYCOL",
                                 options->joins[i].file);
    CM_FOR_EACH_FILTER_SET (set, options)
        if (!check_conditions(&set->case_where, "--case-where", err) ||
            !check_conditions(&set->case_value, "--case-value", err))
            return false;
    return check_conditions(&options->where, "--where", err) && cm_filter_sets_check(options, err) &&
           cm_questions_check(options, err);
}
