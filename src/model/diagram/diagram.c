#include "model/diagram.h"

#include <stdlib.h>

#define EVENT_SIZE 36
#define TASK_HEIGHT 80

static uint32_t add_element(cm_diagram *diagram, cm_element element, cm_error *err)
{
    if (!cm_ok(err) ||
        !CM_RESERVE(diagram->elements, diagram->element_capacity, diagram->element_count + 1, err))
        return CM_NO_ID;
    element.first_flow[CM_INPUT] = element.first_flow[CM_OUTPUT] = CM_NO_ID;
    diagram->elements[diagram->element_count] = element;
    return (uint32_t)diagram->element_count++;
}

void cm_diagram_begin(cm_diagram *diagram, cm_error *err)
{
    *diagram = (cm_diagram){0};
    for (cm_element_kind kind = CM_ELEMENT_START; kind <= CM_ELEMENT_END; kind++)
        add_element(diagram, (cm_element){.kind = kind, .width = EVENT_SIZE, .height = EVENT_SIZE}, err);
}

uint32_t cm_diagram_add_gateway(cm_diagram *diagram, cm_element_kind kind, cm_error *err)
{
    return add_element(diagram,
                       (cm_element){.kind = kind, .width = CM_GATEWAY_SIZE, .height = CM_GATEWAY_SIZE}, err);
}

/* Viewers wrap a name, so a task grows only when four lines would not hold it. */
uint32_t cm_diagram_add_task(cm_diagram *diagram, cm_text label, uint32_t origin, cm_error *err)
{
    int64_t width = (int64_t)CM_CLAMP(label.length / 8 * 20, 120, 300);
    return add_element(
        diagram,
        (cm_element){
            .kind = CM_ELEMENT_TASK, .label = label, .origin = origin, .width = width, .height = TASK_HEIGHT},
        err);
}

cm_flow *cm_diagram_connect(cm_diagram *diagram, uint32_t source, uint32_t target, uint64_t weight,
                            cm_error *err)
{
    if (!cm_ok(err) || !CM_RESERVE(diagram->flows, diagram->flow_capacity, diagram->flow_count + 1, err))
        return NULL;
    uint32_t id = (uint32_t)diagram->flow_count++;
    cm_flow *flow = &diagram->flows[id];
    *flow = (cm_flow){.source = source, .target = target, .weight = weight};
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
        cm_element *element = &diagram->elements[side == CM_INPUT ? target : source];
        flow->next[side] = element->first_flow[side];
        element->first_flow[side] = id;
        element->flow_count[side]++;
    }
    return flow;
}

static bool are_in_line(cm_point a, cm_point b, cm_point c)
{
    return (a.x == b.x && b.x == c.x) || (a.y == b.y && b.y == c.y);
}

void cm_flow_lead_to(cm_flow *flow, cm_point point)
{
    size_t count = flow->point_count;
    if (count >= 2 && are_in_line(flow->points[count - 2], flow->points[count - 1], point))
        flow->point_count--;
    flow->points[flow->point_count++] = point;
}

void cm_diagram_free(cm_diagram *diagram)
{
    free(diagram->elements);
    free(diagram->flows);
    *diagram = (cm_diagram){0};
}
