/* BPMN 2.0, as editors save it. */
#include <stdlib.h>

#include "formats/bpmn/drawing.h"

static bool read_process(cm_bpmn *process, cm_model *model, cm_error *err)
{
    uint32_t element = cm_bpmn_index(process, err) ? cm_bpmn_choose(process, err) : CM_NO_ID;
    if (element != CM_NO_ID && cm_bpmn_read_graph(process, element, err) &&
        cm_bpmn_link_events(process, err) && cm_bpmn_pair_joins(process, err) &&
        cm_bpmn_to_net(process, &model->net, err))
        model->drawing = cm_bpmn_drawing(process, &model->net, err);
    return cm_ok(err);
}

bool cm_read_bpmn(const cm_model_source *source, cm_model *model, cm_error *err)
{
    cm_bpmn process = {.source = source, .xml = source->xml};
    bool ok = read_process(&process, model, err);
    cm_dictionary_free(&process.ids);
    free(process.elements);
    free(process.shape_of);
    free(process.node_of);
    free(process.nodes);
    free(process.flows);
    return ok;
}
