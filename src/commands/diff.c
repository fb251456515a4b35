/* casemill diff */
#include <stdlib.h>

#include "ask/question.h"
#include "base/notify.h"
#include "commands/commands.h"
#include "commands/folder.h"
#include "compare/matcher.h"
#include "files/listing.h"
#include "report/change_section.h"
#include "report/report.h"
#include "results/change_files.h"

typedef struct {
    cm_job *job;
    size_t budget;
    uint32_t bucket_count;
    cm_mined sides[CM_SIDES];
    cm_joint_names activities, resources;
    cm_matcher matcher;
    cm_ledger ledger;
    cm_changes changes;
} diff;

static void prepare(diff *d)
{
    cm_workspace space = cm_job_space(d->job, CM_SHARE_EXTRAS);
    d->ledger.sort = cm_sort_new(cm_workspace_part(space, 2));
    d->matcher = (cm_matcher){.ledger = &d->ledger,
                              .activities = &d->activities,
                              .resources = &d->resources,
                              .aside = cm_spool_new(space.scratch, space.memory / 2),
                              .memory = space.memory / 3,
                              .lists_common = d->job->options->common};
}

/* Both logs have each case on the same rank, and in the same bucket. */
static bool load(diff *d, cm_diff_side side, cm_error *err)
{
    const cm_words input = {&d->job->options->inputs.items[side], 1};
    cm_mined *mined = &d->sides[side];
    if (!cm_log_load(d->job, &input, &(cm_load_plan){.stays_put = true, .bucket_count = d->bucket_count},
                     &mined->log, err))
        return false;
    d->bucket_count = cm_buckets_count(mined->log.buckets);
    return cm_selection_of(&mined->selection, d->job->options, &mined->log, err);
}

static bool count(diff *d, cm_diff_side side, cm_error *err)
{
    /* The page shows all of the new log, and of the old one only the summary and the steps. */
    char *old_tables[] = {"dfg", "resources", "times", "variants"};
    const cm_words wanted = {old_tables, CM_COUNT_OF(old_tables)};
    const cm_question question = {
        .options = d->job->options,
        .tables = side == CM_OLD ? &wanted : NULL,
        .variants = 1,
        .sink = {side == CM_OLD ? cm_matcher_take_old : cm_matcher_take_new, &d->matcher},
        .parts = CM_HAS_IDS,
        .is_last = true};
    cm_mined *mined = &d->sides[side];
    return cm_ask(&mined->log, &mined->selection, &question, &mined->answer, err);
}

/* A mistake in the second name should not wait until the first log has been read. A pipe has to. */
static bool check_new_log(const diff *d, cm_error *err)
{
    cm_job *job = d->job;
    int64_t is_pipe = cm_argument_is_pipe(job->options->inputs.items[CM_NEW]);
    cm_team_most(&job->team, &is_pipe, 1);
    if (is_pipe)
        return true;
    cm_files files;
    cm_survey survey = {0};
    bool fine =
        cm_files_find(cm_job_space(job, CM_SHARE_READER), &(cm_words){&job->options->inputs.items[CM_NEW], 1},
                      job->options, (cm_partition_filter){0}, &files, err) &&
        cm_survey_files(&job->team, &files, job->options, &(cm_words){0}, &(cm_observer){0}, &survey, err);
    cm_survey_free(&survey);
    cm_files_free(&files);
    return fine;
}

/* The new log gets the budget that the old one leaves. */
static bool count_old(diff *d, cm_error *err)
{
    cm_job *job = d->job;
    const cm_mined *old = &d->sides[CM_OLD];
    if (!load(d, CM_OLD, err) || !count(d, CM_OLD, err))
        return false;
    int64_t held = (int64_t)(cm_dictionaries_size(&old->log.dictionaries) +
                             old->answer.totals.step_count * (sizeof(cm_step) + 2 * sizeof(cm_step_change)));
    cm_team_most(&job->team, &held, 1);
    job->memory -= CM_MIN((size_t)held, job->memory / 4 * 3);
    return true;
}

static void warn_of_columns(const diff *d)
{
    static const cm_role compared[] = {CM_ROLE_TIME, CM_ROLE_END_TIME, CM_ROLE_RESOURCE};
    const bool *old = d->sides[CM_OLD].log.survey.has, *new = d->sides[CM_NEW].log.survey.has;
    for (const cm_role *role = compared; role < compared + CM_COUNT_OF(compared); role++)
        if (old[*role] != new[*role])
            cm_notify(&d->job->observer,
                      "warning: only the %s log has a column for --%s, and events differ wherever that does",
                      old[*role] ? "old" : "new", cm_role_option(*role));
}

static cm_name_list list_of(const cm_numbering *numbering)
{
    return (cm_name_list){numbering->names, numbering->count};
}

static bool count_new(diff *d, cm_error *err)
{
    if (!load(d, CM_NEW, err))
        return false;
    warn_of_columns(d);
    const cm_schema *old = &d->sides[CM_OLD].log.schema, *new = &d->sides[CM_NEW].log.schema;
    cm_joint_names_init(&d->activities, list_of(&old->activities), list_of(&new->activities), err);
    cm_joint_names_init(&d->resources, list_of(&old->resources), list_of(&new->resources), err);
    if (!count(d, CM_NEW, err))
        return false;
    cm_matcher_finish(&d->matcher, err);
    cm_matcher_free(&d->matcher);
    return cm_ledger_close(&d->ledger, cm_job_space(d->job, CM_SHARE_BUCKETS).memory, err);
}

static bool write_events(diff *d, cm_output *output, cm_error *err)
{
    cm_ledger_legend legend = {d->job->options,
                               &d->activities,
                               &d->resources,
                               {d->sides[CM_OLD].log.schema.timed, d->sides[CM_NEW].log.schema.timed}};
    uint64_t *events = d->changes.events;
    events[CM_COMMON] = d->matcher.common;
    bool written =
        cm_write_ledger(output, &d->ledger, legend, cm_job_space(d->job, CM_SHARE_CASES), events, err);
    cm_ledger_free(&d->ledger);
    cm_team_sum(&d->job->team, events, CM_FATES);
    return written;
}

static void write_changes(diff *d, cm_output *output, cm_error *err)
{
    for (cm_diff_side side = 0; side < CM_SIDES; side++)
        d->changes.logs[side] = d->sides[side].answer.findings;
    json_t *sections = json_object();
    if (cm_changes_find_steps(&d->changes, err) && cm_write_changes(output, &d->changes, err) &&
        cm_report_add_section(sections, "changes", cm_change_section(&d->changes, err), err))
        cm_folder_add_report(d->job, output, &d->changes.logs[CM_NEW], sections, err);
    json_decref(sections);
}

static bool write_results(diff *d, cm_error *err)
{
    cm_output output = {0};
    if (cm_folder_begin(d->job, &output, err) && write_events(d, &output, err) && d->job->team.rank == 0)
        write_changes(d, &output, err);
    d->job->memory = d->budget; /* for metrics.json */
    return cm_folder_commit(d->job, &output, err);
}

static bool tell_summary(diff *d, cm_error *err)
{
    cm_buffer text = {0};
    if (d->job->team.rank == 0)
        cm_changes_summary(&d->changes, &text, err);
    return cm_folder_tell(d->job, &text, err);
}

bool cm_job_diff(cm_job *job, cm_error *err)
{
    diff d = {.job = job, .budget = job->memory};
    prepare(&d);
    bool done = cm_folder_check(job, err) && check_new_log(&d, err) && count_old(&d, err) &&
                count_new(&d, err) && write_results(&d, err) && tell_summary(&d, err);
    cm_changes_free(&d.changes);
    cm_matcher_free(&d.matcher);
    cm_ledger_free(&d.ledger);
    cm_joint_names_free(&d.activities);
    cm_joint_names_free(&d.resources);
    for (cm_diff_side side = 0; side < CM_SIDES; side++)
        cm_mined_free(&d.sides[side]);
    return done;
}
