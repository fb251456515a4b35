#include "commands/load/mined.h"

/* A variant is held as its key in several places at once, and then with four bytes a step. */
#define BYTES_PER_STEP_OF_VARIANT 12

static cm_tally *new_tally(cm_log *log, cm_error *err)
{
    const cm_numbering *activities = &log->vocabulary.activities, *resources = &log->vocabulary.resources;
    cm_tally_plan plan = {.space = cm_job_space(log->job, CM_SHARE_TALLY),
                          .names = {activities->names, resources->names, activities->count, resources->count},
                          .rows = log->rows.read,
                          .timed = cm_log_is_timed(log),
                          .combine = !log->job->options->no_combine,
                          .longest_case = CM_MAX(log->job->memory, 16 * CM_MIB) / BYTES_PER_STEP_OF_VARIANT};
    return cm_tally_new(plan, err);
}

static bool sum_up(cm_mined *mined, cm_error *err)
{
    cm_log *log = &mined->log;
    cm_totals *totals = &mined->totals;
    totals->quality.empty_traces = log->empty_traces;
    totals->quality.unpaired_starts = log->refinement.unpaired_starts;
    totals->quality.unpaired_completions = log->refinement.unpaired_completions;
    log->job->metrics.largest_case = totals->largest_case;
    log->job->metrics.imbalance = mined->tally->imbalance;
    mined->findings = (cm_findings){.options = log->job->options,
                                    .totals = totals,
                                    .rows = log->rows,
                                    .lifecycle = log->case_rules.lifecycle,
                                    .settings = cm_log_settings(log, err),
                                    .files = &log->files.paths,
                                    .rejections = &log->rejections,
                                    .removals = mined->selection.removals,
                                    .removal_count = mined->selection.removal_count};
    return cm_team_agree(&log->job->team, err);
}

static bool count_and_show(void *context, const cm_case *stretch, cm_error *err)
{
    const cm_mined *mined = context;
    cm_case_sink tally = cm_tally_sink(mined->tally);
    return tally.take(tally.context, stretch, err) &&
           mined->onlooker.take(mined->onlooker.context, stretch, err);
}

static void own_cases_end(void *tally)
{
    cm_tally_own_cases_end(tally);
}

bool cm_mined_count(cm_mined *mined, uint64_t variants, cm_error *err)
{
    mined->tally = new_tally(&mined->log, err);
    cm_case_sink sink =
        mined->onlooker.take ? (cm_case_sink){count_and_show, mined} : cm_tally_sink(mined->tally);
    mined->log.sink_ignores_ids = !mined->onlooker.take;
    if (!mined->onlooker.take && !mined->selection.has_top)
        mined->log.sharer = (cm_sharer){own_cases_end, mined->tally};
    if (!mined->tally || !cm_selection_visit(&mined->selection, &mined->log, sink, err))
        return false;
    cm_log_drop_records(&mined->log);
    return cm_tally_finish(mined->tally, variants, &mined->totals, err) && sum_up(mined, err);
}

void cm_mined_free(cm_mined *mined)
{
    json_decref(mined->findings.settings);
    cm_totals_free(&mined->totals);
    cm_tally_free(mined->tally);
    cm_log_free(&mined->log);
    cm_selection_free(&mined->selection);
    *mined = (cm_mined){0};
}
