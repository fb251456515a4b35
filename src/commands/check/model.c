#include "commands/check/model.h"

#include "base/notify.h"
#include "base/number.h"
#include "commands/check/names.h"

static bool survey(cm_job *job, cm_check_model *model, cm_error *err)
{
    const cm_options *options = job->options;
    if (!cm_survey_net(&model->file.net, options->model, options->max_states, job->memory, &model->survey,
                       err))
        return false;
    if (model->survey.unbounded)
        cm_notify(
            &job->observer,
            "warning: %s is unbounded: repeated activities can pile up tokens; the alignments found are "
            "optimal, but if they take too long, lower --max-states, keep fewer variants with "
            "--top-variants, or use a model from --miner inductive",
            options->model);
    return true;
}

bool cm_check_model_load(cm_job *job, cm_check_model *model, cm_error *err)
{
    const char *path = job->options->model;
    cm_buffer bytes = {0};
    cm_phase before = cm_team_enter(&job->team, CM_PHASE_MODELLING);
    if (job->loan)
        cm_buffer_append(&bytes, job->loan->model.bytes, job->loan->model.length, err);
    else if (job->team.rank == 0)
        cm_read_model_file(path, &bytes, err);
    bool parsed = cm_team_broadcast_buffer(&job->team, &bytes, err) &&
                  cm_parse_model(cm_buffer_text(&bytes), job->options, &job->observer, &model->file, err);
    cm_buffer_free(&bytes);
    if (parsed && job->team.rank == 0)
        survey(job, model, err);
    cm_team_enter(&job->team, before);
    return cm_team_agree(&job->team, err);
}

void cm_check_model_remark(const cm_job *job, const cm_conformance *result, cm_error *err)
{
    cm_remark_on_names(result, &job->observer, err);
    if (result->unaligned_cases)
        cm_notify(&job->observer,
                  "warning: for %s of %s cases the search passed --max-states %s; they are left out of the "
                  "alignment figures",
                  cm_show_count(result->unaligned_cases).text, cm_show_count(result->cases).text,
                  cm_show_count(job->options->max_states).text);
    if (!result->has_precision)
        cm_notify(&job->observer,
                  "warning: precision is unknown, because a search for it passed --max-states");
}
