/* Drafts a gateway for every place and for both sides of every transition, then drops those that decide
 * nothing. */
#include <stdlib.h>

#include "model/diagram.h"

static uint32_t element_of_place(uint32_t place)
{
    return CM_DIAGRAM_END + 1 + place;
}

static void draft_markings(const cm_net *net, cm_diagram *draft, cm_error *err)
{
    uint64_t heaviest = 0;
    for (size_t t = 0; t < net->transition_count; t++)
        heaviest = CM_MAX(heaviest, net->transitions[t].uses);
    for (size_t p = 0; p < net->place_count; p++)
        cm_diagram_add_gateway(draft, CM_ELEMENT_EXCLUSIVE, err);
    uint32_t fork = cm_diagram_add_gateway(draft, CM_ELEMENT_PARALLEL, err);
    uint32_t join = cm_diagram_add_gateway(draft, CM_ELEMENT_PARALLEL, err);
    cm_diagram_connect(draft, CM_DIAGRAM_START, fork, heaviest, err);
    cm_diagram_connect(draft, join, CM_DIAGRAM_END, heaviest, err);
    for (uint32_t p = 0; p < net->place_count; p++) {
        if (net->places[p].initial)
            cm_diagram_connect(draft, fork, element_of_place(p), heaviest, err);
        if (net->places[p].final)
            cm_diagram_connect(draft, element_of_place(p), join, heaviest, err);
    }
}

static void draft_transition(const cm_net *net, uint32_t id, cm_diagram *draft, cm_error *err)
{
    const cm_transition *transition = &net->transitions[id];
    uint32_t join = cm_diagram_add_gateway(draft, CM_ELEMENT_PARALLEL, err), last = join;
    if (transition->label != CM_SILENT) {
        last = cm_diagram_add_task(draft, cm_dictionary_text(&net->labels, transition->label), id, err);
        cm_diagram_connect(draft, join, last, transition->uses, err);
    }
    uint32_t fork = cm_diagram_add_gateway(draft, CM_ELEMENT_PARALLEL, err);
    cm_diagram_connect(draft, last, fork, transition->uses, err);
    for (size_t i = 0; i < transition->inputs.count; i++)
        cm_diagram_connect(draft, element_of_place(transition->inputs.items[i].place), join, transition->uses,
                           err);
    for (size_t i = 0; i < transition->outputs.count; i++)
        cm_diagram_connect(draft, fork, element_of_place(transition->outputs.items[i].place),
                           transition->uses, err);
}

static bool decides_nothing(const cm_element *element)
{
    return element->kind > CM_ELEMENT_TASK &&
           element->flow_count[CM_INPUT] == element->flow_count[CM_OUTPUT] &&
           element->flow_count[CM_INPUT] <= 1;
}

static uint32_t copy_element(const cm_element *element, cm_diagram *diagram, cm_error *err)
{
    if (element->kind == CM_ELEMENT_TASK)
        return cm_diagram_add_task(diagram, element->label, element->origin, err);
    return decides_nothing(element) ? CM_NO_ID : cm_diagram_add_gateway(diagram, element->kind, err);
}

static void copy_flow(const cm_diagram *draft, const cm_flow *flow, const uint32_t *copies,
                      cm_diagram *diagram, cm_error *err)
{
    uint32_t source = copies[flow->source];
    uint64_t weight = flow->weight;
    if (source == CM_NO_ID)
        return;
    while (copies[flow->target] == CM_NO_ID) {
        flow = &draft->flows[draft->elements[flow->target].first_flow[CM_OUTPUT]];
        weight = CM_MIN(weight, flow->weight);
    }
    cm_diagram_connect(diagram, source, copies[flow->target], weight, err);
}

bool cm_net_diagram(const cm_net *net, cm_diagram *diagram, cm_error *err)
{
    cm_diagram draft;
    cm_diagram_begin(&draft, err);
    draft_markings(net, &draft, err);
    for (uint32_t t = 0; t < net->transition_count; t++)
        draft_transition(net, t, &draft, err);

    cm_diagram_begin(diagram, err);
    uint32_t *copies = cm_allocate(draft.element_count, sizeof *copies, err);
    for (uint32_t e = 0; cm_ok(err) && e < draft.element_count; e++)
        copies[e] = e <= CM_DIAGRAM_END ? e : copy_element(&draft.elements[e], diagram, err);
    for (size_t f = 0; cm_ok(err) && f < draft.flow_count; f++)
        copy_flow(&draft, &draft.flows[f], copies, diagram, err);
    free(copies);
    cm_diagram_free(&draft);
    return cm_ok(err);
}
