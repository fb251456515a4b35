/* casemill diff */
#include <stdlib.h>

#include "base/notify.h"
#include "commands/commands.h"
#include "commands/folder.h"
#include "commands/load/mined.h"
#include "compare/matcher.h"
#include "files/listing.h"
#include "report/change_section.h"
#include "report/report.h"
#include "results/change_files.h"

/* Beside its bytes: its place in the dictionary, and in its own and the joint numbering. */
#define BYTES_PER_OLD_NAME 100

typedef struct {
    cm_job *job;
    size_t budget;
    cm_mined sides[CM_SIDES];
    cm_joint_names activities, resources;
    cm_matcher matcher;
    cm_ledger ledger;
    cm_changes changes;
} diff;

static bool take_old(void *context, const cm_case *stretch, cm_error *err)
{
    diff *d = context;
    return cm_matcher_take_old(&d->matcher, d->sides[CM_OLD].log.visited_bucket, stretch, err);
}

static bool take_new(void *context, const cm_case *stretch, cm_error *err)
{
    diff *d = context;
    return cm_matcher_take_new(&d->matcher, d->sides[CM_NEW].log.visited_bucket, stretch, err);
}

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
    d->sides[CM_OLD].onlooker = (cm_case_sink){take_old, d};
    d->sides[CM_NEW].onlooker = (cm_case_sink){take_new, d};
}

static bool load(diff *d, cm_diff_side side, cm_error *err)
{
    cm_words input = {&d->job->options->inputs.items[side], 1};
    cm_log_wishes wishes = {.routed_as = side == CM_NEW ? &d->sides[CM_OLD].log : NULL};
    return cm_log_load(d->job, &input, &wishes, &d->sides[side].log, err);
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
                      job->options, &files, err) &&
        cm_survey_files(&job->team, &files, job->options, &(cm_words){0}, &(cm_observer){0}, &survey, err);
    cm_survey_free(&survey);
    cm_files_free(&files);
    return fine;
}

/* Of the old log, only the names, the activities and the steps are of further use. Returns what they take. */
static uint64_t trim_old(cm_mined *old)
{
    cm_totals *totals = &old->totals;
    cm_tally_free(old->tally);
    old->tally = NULL;
    cm_spool_free(&totals->handovers);
    cm_spool_free(&totals->resource_activities);
    free(totals->resources.names);
    free(totals->resources.totals);
    totals->resources = (cm_nodes){.count = totals->resources.count};
    uint64_t held = totals->step_count * (sizeof(cm_step) + 2 * sizeof(cm_step_change));
    for (const cm_names *names = old->log.names; names < old->log.names + CM_NAME_KINDS; names++)
        held += names->dictionary.bytes.length + names->dictionary.count * BYTES_PER_OLD_NAME;
    return held;
}

/* The new log gets the budget that the old one leaves. */
static bool count_old(diff *d, cm_error *err)
{
    cm_job *job = d->job;
    if (!load(d, CM_OLD, err) || !cm_mined_count(&d->sides[CM_OLD], 1, err))
        return false;
    int64_t held = (int64_t)trim_old(&d->sides[CM_OLD]);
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
    const cm_vocabulary *old = &d->sides[CM_OLD].log.vocabulary, *new = &d->sides[CM_NEW].log.vocabulary;
    cm_joint_names_init(&d->activities, list_of(&old->activities), list_of(&new->activities), err);
    cm_joint_names_init(&d->resources, list_of(&old->resources), list_of(&new->resources), err);
    if (!cm_mined_count(&d->sides[CM_NEW], 1, err))
        return false;
    cm_matcher_finish(&d->matcher, err);
    cm_matcher_free(&d->matcher);
    return cm_ledger_close(&d->ledger, cm_job_space(d->job, CM_SHARE_BUCKETS).memory, err);
}

static bool write_events(diff *d, cm_output *output, cm_error *err)
{
    cm_ledger_legend legend = {
        d->job->options,
        &d->activities,
        &d->resources,
        {cm_log_is_timed(&d->sides[CM_OLD].log), cm_log_is_timed(&d->sides[CM_NEW].log)}};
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
        d->changes.logs[side] = d->sides[side].findings;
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
