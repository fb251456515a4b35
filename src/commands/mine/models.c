#include "commands/mine/models.h"

#include "analyses/variant_log.h"
#include "base/notify.h"
#include "conform/net_survey.h"
#include "discover/heuristics.h"
#include "discover/inductive.h"
#include "discover/limits.h"
#include "formats/models/write.h"
#include "report/model_sections.h"
#include "report/report.h"

static bool discover_inductive(const cm_variant_log *log, cm_output *output, json_t *sections, cm_error *err)
{
    cm_tree tree;
    cm_net net = {0};
    cm_diagram diagram = {0};
    bool ok = cm_mine_inductive(log, output->options->noise, &tree, err) &&
              cm_tree_to_net(&tree, &net, err) && cm_tree_diagram(&tree, &diagram, err) &&
              cm_write_ptml(output, "models/inductive.ptml", &tree, err) &&
              cm_write_tree_json(output, "models/inductive.json", &tree, err) &&
              cm_write_tree_dot(output, "models/inductive.dot", &tree, err) &&
              cm_write_pnml(output, "models/inductive.pnml", &net, err) &&
              cm_write_bpmn(output, "models/inductive.bpmn", &diagram, err) &&
              cm_report_add_section(sections, "inductive", cm_diagram_section(&diagram), err);
    cm_diagram_free(&diagram);
    cm_net_free(&net);
    cm_tree_free(&tree);
    return ok;
}

/* Dropping rare bindings can leave every run with a token that nothing takes. */
static void warn_if_endless(cm_job *job, const cm_net *net)
{
    if (!cm_survey_net(net, "", 0, cm_job_space(job, CM_SHARE_MODELS).memory, &(cm_net_survey){0},
                       &(cm_error){0}))
        cm_notify(&job->observer, "warning: no complete run of models/heuristics.pnml was found, so it may "
                                  "not serve to check a log; try a lower --noise, or --miner inductive");
}

static bool discover_heuristics(cm_job *job, const cm_variant_log *log, cm_output *output, json_t *sections,
                                cm_error *err)
{
    const cm_options *options = output->options;
    cm_heuristics_settings settings = {options->min_count, options->min_dependency, options->relative_to_best,
                                       options->long_distance, options->noise};
    cm_causal_net causal;
    cm_net net = {0};
    cm_diagram diagram = {0};
    bool ok = cm_mine_heuristics(log, &settings, &causal, err) && cm_causal_to_net(&causal, &net, err) &&
              cm_net_diagram(&net, &diagram, err) && cm_diagram_lay_out(&diagram, err) &&
              cm_write_causal_net(output, "models/heuristics.json", "models/heuristics.dot", &causal, err) &&
              cm_write_pnml(output, "models/heuristics.pnml", &net, err) &&
              cm_write_bpmn(output, "models/heuristics.bpmn", &diagram, err) &&
              cm_report_add_section(sections, "heuristics", cm_diagram_section(&diagram), err);
    if (ok)
        warn_if_endless(job, &net);
    cm_diagram_free(&diagram);
    cm_net_free(&net);
    cm_causal_net_free(&causal);
    return ok;
}

bool cm_discover_models(cm_job *job, const cm_totals *totals, cm_output *output, json_t *sections,
                        cm_error *err)
{
    unsigned miners = job->options->miners;
    if (!miners)
        return true;

    cm_phase before = cm_team_enter(&job->team, CM_PHASE_MODELLING);
    size_t activities = totals->activities.count;
    cm_loaded_variants log = {0};
    bool ok = cm_check_minable(activities, err) &&
              cm_variants_load(totals, cm_job_space(job, CM_SHARE_MODELS).memory,
                               activities * activities * CM_MINER_BYTES_PER_PAIR, &log, err) &&
              (!(miners & CM_MINER_INDUCTIVE) || discover_inductive(&log.view, output, sections, err)) &&
              (!(miners & CM_MINER_HEURISTICS) || discover_heuristics(job, &log.view, output, sections, err));
    cm_variants_free(&log);
    cm_team_enter(&job->team, before);
    return ok;
}
