#include "commands/check/model.h"

#include "base/nearest.h"
#include "base/notify.h"
#include "base/number.h"
#include "formats/models/read.h"

static bool survey(cm_job *job, cm_check_model *model, cm_error *err)
{
    const cm_options *options = job->options;
    if (!cm_survey_net(&model->net, options->model, options->max_states, job->memory, &model->survey, err))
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
    if (job->team.rank == 0)
        cm_read_model_file(path, &bytes, err);
    bool parsed = cm_team_broadcast_buffer(&job->team, &bytes, err) &&
                  cm_parse_model(cm_buffer_text(&bytes), path, &job->observer, &model->net, err);
    cm_buffer_free(&bytes);
    if (parsed && job->team.rank == 0)
        survey(job, model, err);
    cm_team_enter(&job->team, before);
    return cm_team_agree(&job->team, err);
}

/* ProM often names a transition by its activity and its lifecycle transition: "Pay+complete". */
static cm_text likely_label(const cm_net *net, cm_text activity)
{
    cm_nearest nearest = {.typed = activity};
    for (size_t id = 0; id < net->labels.count; id++) {
        cm_text label = cm_dictionary_text(&net->labels, id);
        if (label.length > activity.length && label.bytes[activity.length] == '+' &&
            cm_text_equal((cm_text){label.bytes, activity.length}, activity))
            return label;
        cm_nearest_offer(&nearest, label);
    }
    return nearest.name;
}

static void remark_on_names(const cm_job *job, const cm_conformance *result)
{
    size_t lacking = 0, first = 0;
    for (size_t a = result->log->activity_count; a--;) {
        lacking += result->label_of[a] == CM_NO_ID;
        first = result->label_of[a] == CM_NO_ID ? a : first;
    }
    if (lacking == 0)
        return;
    cm_text activity = result->log->activities[first], label = likely_label(result->net, activity);
    cm_notify(&job->observer,
              "the model lacks %zu of the log's %zu activities, such as %s; their events count as inserted",
              lacking, result->log->activity_count, cm_show(activity).text);
    if (label.bytes && result->log->activity_count - lacking < result->net->labels.count)
        cm_notify(&job->observer, "the model has %s; if that means the same, match the names with --rename",
                  cm_show(label).text);
}

void cm_check_model_remark(const cm_job *job, const cm_conformance *result)
{
    remark_on_names(job, result);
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
