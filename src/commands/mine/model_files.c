#include "commands/mine/models.h"

#include "formats/models/write.h"
#include "report/model_sections.h"
#include "report/report.h"

static bool write_inductive(const cm_mined_model *model, cm_output *output, cm_diagram *diagram,
                            cm_error *err)
{
    return cm_write_ptml(output, "models/inductive.ptml", &model->tree, err) &&
           cm_write_tree_json(output, "models/inductive.json", &model->tree, err) &&
           cm_write_tree_dot(output, "models/inductive.dot", &model->tree, err) &&
           cm_write_pnml(output, "models/inductive.pnml", &model->net, err) &&
           cm_write_bpmn(output, "models/inductive.bpmn", diagram, err);
}

static bool write_heuristics(const cm_mined_model *model, cm_output *output, cm_diagram *diagram,
                             cm_error *err)
{
    return cm_write_causal_net(output, "models/heuristics.json", "models/heuristics.dot", &model->causal,
                               err) &&
           cm_write_pnml(output, "models/heuristics.pnml", &model->net, err) &&
           cm_write_bpmn(output, "models/heuristics.bpmn", diagram, err);
}

static bool draw(const cm_discovered *own, cm_diagram *diagram, cm_error *err)
{
    return own->miner == CM_MINER_INDUCTIVE
               ? cm_tree_diagram(&own->model.tree, diagram, err)
               : cm_net_diagram(&own->model.net, diagram, err) && cm_diagram_lay_out(diagram, err);
}

bool cm_write_models(const cm_discovery *found, cm_output *output, json_t *sections, cm_error *err)
{
    for (const cm_discovered *own = found->models; cm_ok(err) && own < found->models + found->count; own++) {
        cm_diagram diagram = {0};
        const char *name = cm_miner_name(own->miner);
        if (draw(own, &diagram, err) &&
            (!output || (own->miner == CM_MINER_INDUCTIVE ? write_inductive : write_heuristics)(
                            &own->model, output, &diagram, err)))
            cm_report_add_section(sections, name,
                                  cm_model_section(&diagram, json_object_get(found->summary, name)), err);
        cm_diagram_free(&diagram);
    }
    return cm_ok(err);
}
