#include "commands/mine/breakdown.h"

#include "report/group_section.h"
#include "results/case_tables.h"

cm_log_wishes cm_breakdown_wishes(cm_breakdown *breakdown, const cm_options *options)
{
    if (!options->by)
        return (cm_log_wishes){0};
    breakdown->value = (cm_case_value){.column = options->by, .option = "--by"};
    breakdown->annotator = cm_case_value_annotator(&breakdown->value);
    return (cm_log_wishes){
        .columns = {(char **)&options->by, 1}, .annotators = &breakdown->annotator, .annotator_count = 1};
}

void cm_breakdown_free(cm_breakdown *breakdown)
{
    cm_case_value_free(&breakdown->value);
    cm_case_table_free(&breakdown->table);
    cm_group_tally_free(&breakdown->groups);
}

static bool add_to_group(cm_breakdown *breakdown, const cm_case *stretch, cm_error *err)
{
    const cm_case_row *row = &breakdown->row;
    return cm_case_value_watch(&breakdown->value, stretch, &breakdown->log->vocabulary, err) &&
           (!stretch->closes ||
            cm_group_tally_add(&breakdown->groups, cm_buffer_text(&breakdown->value.value), row->events,
                               row->end - row->start, err));
}

static bool take(void *context, const cm_case *stretch, cm_error *err)
{
    cm_breakdown *breakdown = context;
    const cm_options *options = breakdown->log->job->options;
    cm_case_row_extend(&breakdown->row, stretch);
    return (!options->case_table || cm_case_table_add(&breakdown->table, stretch, &breakdown->row, err)) &&
           (!options->by || add_to_group(breakdown, stretch, err));
}

bool cm_breakdown_attach(cm_breakdown *breakdown, cm_mined *mined, cm_error *err)
{
    cm_job *job = mined->log.job;
    const cm_options *options = job->options;
    breakdown->log = &mined->log;
    if (!options->case_table && !options->by)
        return true;
    cm_workspace space =
        cm_workspace_part(cm_job_space(job, CM_SHARE_EXTRAS), options->case_table && options->by ? 2 : 1);
    if (options->by)
        breakdown->groups = cm_group_tally_new(space);
    if (options->case_table)
        cm_variant_ranks_init(&breakdown->table.ranks, space, mined->log.vocabulary.activities.count,
                              !options->no_combine, err);
    mined->onlooker = (cm_case_sink){take, breakdown};
    return cm_team_agree(&job->team, err);
}

static bool write_groups(cm_breakdown *breakdown, cm_output *output, json_t *sections, cm_error *err)
{
    cm_job *job = breakdown->log->job;
    cm_spool groups = {0};
    if (cm_group_tally_finish(&breakdown->groups, &groups, err) && job->team.rank == 0 &&
        cm_write_group_table(output, &groups, cm_log_is_timed(breakdown->log), err))
        cm_report_add_groups(sections, job->options->by, &groups, err);
    cm_spool_free(&groups);
    return cm_team_agree(&job->team, err);
}

/* The buckets are gone by now, so the cases are sorted in their memory. */
static bool write_cases(cm_breakdown *breakdown, cm_output *output, cm_error *err)
{
    cm_job *job = breakdown->log->job;
    cm_spool rows = {0};
    if (cm_case_table_finish(&breakdown->table, cm_job_space(job, CM_SHARE_BUCKETS), &rows, err) &&
        job->team.rank == 0)
        cm_write_case_table(output, &rows, cm_log_is_timed(breakdown->log), err);
    cm_spool_free(&rows);
    return cm_team_agree(&job->team, err);
}

bool cm_breakdown_write(cm_breakdown *breakdown, cm_output *output, json_t *sections, cm_error *err)
{
    const cm_options *options = breakdown->log->job->options;
    return (!options->by || write_groups(breakdown, output, sections, err)) &&
           (!options->case_table || write_cases(breakdown, output, err));
}
