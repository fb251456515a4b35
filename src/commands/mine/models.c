/* A trial mines one model and measures it. The ranks take the trials in turn, and rank 0 mines the best again
 * unless it was its own last. */
#include "commands/mine/models.h"

#include <math.h>
#include <stdlib.h>

#include "base/notify.h"
#include "commands/mine/shared_log.h"
#include "discover/limits.h"

/* The default comes first: it stays where no other is known to be better. */
static const double AUTO_NOISES[CM_MOST_TRIALS] = {0.2, 0, 0.05, 0.1, 0.15, 0.3, 0.4};

#define AUTO_PATIENCE 4 /* who asks for the best model needs the figures */

static void plan_trials(const cm_options *options, cm_discovery *found)
{
    const unsigned miners[] = {CM_MINER_INDUCTIVE, CM_MINER_HEURISTICS};
    for (size_t m = 0; m < CM_COUNT_OF(miners); m++) {
        if (!(options->miners & miners[m]))
            continue;
        cm_discovered *own = &found->models[found->count++];
        *own = (cm_discovered){.miner = miners[m],
                               .trial_count = options->noise == CM_AUTO ? CM_MOST_TRIALS : 1};
        for (size_t t = 0; t < own->trial_count; t++)
            own->trials[t].noise = options->noise == CM_AUTO ? AUTO_NOISES[t] : options->noise;
    }
}

/* Leaves the trial's model in `own`. */
static bool mine(cm_job *job, const cm_variant_log *log, cm_discovered *own, size_t trial, cm_error *err)
{
    const cm_observer *observer = own->trial_count > 1 ? &(cm_observer){0} : &job->observer;
    cm_mined_model_free(&own->model);
    own->chosen = trial;
    return cm_mine_model(log, own->miner, own->trials[trial].noise, job->options, observer, &own->model, err);
}

static bool run_trial(cm_job *job, const cm_variant_log *log, cm_discovered *own, size_t trial, cm_error *err)
{
    return mine(job, log, own, trial, err) &&
           cm_measure_quality(&own->model.net, own->miner == CM_MINER_INDUCTIVE ? &own->model.tree : NULL,
                              log, own->trial_count > 1 ? AUTO_PATIENCE : 1, &own->trials[trial].quality,
                              err);
}

/* Collective: tells every rank the outcome of each rank's trial of the round that began at `first`. */
static bool share_round(const cm_team *team, cm_discovery *found, size_t first, size_t count, cm_error *err)
{
    size_t each = found->models[0].trial_count, own = CM_MIN(first + team->rank, count - 1);
    cm_trial *all = cm_allocate(team->size, sizeof *all, err);
    if (cm_team_agree(team, err)) {
        cm_team_gather_all(team, &found->models[own / each].trials[own % each], sizeof *all, all);
        for (size_t t = first; t < count && t < first + team->size; t++)
            found->models[t / each].trials[t % each] = all[t - first];
    }
    free(all);
    return cm_ok(err);
}

/* Collective. */
static bool run_trials(cm_job *job, cm_discovery *found, uint64_t bytes, cm_error *err)
{
    const cm_team *team = &job->team;
    size_t each = found->models[0].trial_count, count = found->count * each;
    cm_shared_log log = {.view = found->log.view};
    bool ok = count > 1 && team->size > 1 ? cm_share_log(team, &found->log.view, &log, err)
                                          : cm_team_agree(team, err);
    for (size_t first = 0; ok && first < count; first += team->size) {
        size_t own = first + team->rank;
        if (each > 1)
            cm_notify_share(&job->observer, "trying values of --noise", first, count, bytes * count);
        if (own < count)
            run_trial(job, &log.view, &found->models[own / each], own % each, err);
        ok = share_round(team, found, first, count, err);
    }
    for (size_t m = 0; team->rank > 0 && m < found->count; m++)
        cm_mined_model_free(&found->models[m].model);
    cm_shared_log_free(&log);
    return ok;
}

/* The harmonic mean, or -1 if a figure is unknown. */
static double merit_of(cm_model_quality quality)
{
    double sum = quality.fitness + quality.precision;
    return isnan(sum) ? -1 : sum > 0 ? 2 * quality.fitness * quality.precision / sum : 0;
}

static bool keep_best(cm_job *job, const cm_variant_log *log, cm_discovered *own, cm_error *err)
{
    size_t best = 0;
    for (size_t t = 1; t < own->trial_count; t++)
        if (merit_of(own->trials[t].quality) > merit_of(own->trials[best].quality))
            best = t;
    if (own->trial_count > 1 && merit_of(own->trials[best].quality) < 0)
        cm_notify(&job->observer,
                  "warning: --noise auto keeps %g for --miner %s, since no model could be measured; "
                  "try it on the frequent variants, with --top-variants",
                  own->trials[best].noise, cm_miner_name(own->miner));
    /* Dropping rare bindings can leave every run with a token that nothing takes. */
    if (!own->trials[best].quality.has_run)
        cm_notify(&job->observer, "warning: no complete run of models/heuristics.pnml was found, so it may "
                                  "not serve to check a log; try a lower --noise, or --miner inductive");
    return (own->model.net.place_count && own->chosen == best) || mine(job, log, own, best, err);
}

bool cm_discover_models(cm_job *job, cm_findings *findings, cm_discovery *found, cm_error *err)
{
    *found = (cm_discovery){0};
    plan_trials(job->options, found);
    if (found->count == 0)
        return true;
    cm_phase before = cm_team_enter(&job->team, CM_PHASE_MODELLING);
    size_t activities = job->team.rank == 0 ? findings->totals->activities.count : 0;
    if (job->team.rank == 0 && cm_check_minable(activities, err))
        cm_variants_load(findings->totals, cm_job_space(job, CM_SHARE_MODELS).memory,
                         activities * activities * CM_MINER_BYTES_PER_PAIR, &found->log, err);
    if (run_trials(job, found, cm_variant_log_steps(&found->log.view) * sizeof(uint32_t), err) &&
        job->team.rank == 0) {
        for (size_t m = 0; cm_ok(err) && m < found->count; m++)
            keep_best(job, &found->log.view, &found->models[m], err);
        if (cm_ok(err))
            findings->models = found->summary =
                cm_models_summary(found->models, found->count, &found->log.view, err);
    }
    bool ok = cm_team_agree(&job->team, err);
    cm_team_enter(&job->team, before);
    return ok;
}

void cm_discovery_free(cm_discovery *found)
{
    for (size_t m = 0; m < found->count; m++)
        cm_mined_model_free(&found->models[m].model);
    json_decref(found->summary);
    cm_variants_free(&found->log);
    *found = (cm_discovery){0};
}
