/* BPMN 2.0, with the diagram that viewers need. */
#include <inttypes.h>

#include "formats/models/write.h"
#include "formats/xml/write.h"

static const char *direction_of(const cm_element *gateway)
{
    bool joins = gateway->flow_count[CM_INPUT] > 1, forks = gateway->flow_count[CM_OUTPUT] > 1;
    return joins && forks ? "Mixed" : joins ? "Converging" : forks ? "Diverging" : "Unspecified";
}

static void write_element(cm_writer *file, const cm_diagram *diagram, size_t id)
{
    static const char *const tags[] = {[CM_ELEMENT_START] = "startEvent",
                                       [CM_ELEMENT_END] = "endEvent",
                                       [CM_ELEMENT_TASK] = "task",
                                       [CM_ELEMENT_EXCLUSIVE] = "exclusiveGateway",
                                       [CM_ELEMENT_PARALLEL] = "parallelGateway",
                                       [CM_ELEMENT_INCLUSIVE] = "inclusiveGateway"};
    const cm_element *element = &diagram->elements[id];
    cm_write_format(file, "    <%s id=\"n%zu\"", tags[element->kind], id);
    if (element->kind == CM_ELEMENT_TASK) {
        cm_write_string(file, " name=\"");
        cm_escape_xml(&file->pending, element->label, file->err);
        cm_write_string(file, "\"");
    } else if (element->kind > CM_ELEMENT_TASK) {
        cm_write_format(file, " gatewayDirection=\"%s\"", direction_of(element));
    }
    cm_write_string(file, ">\n");
    CM_FOR_FLOWS (flow, diagram, id, CM_INPUT)
        cm_write_format(file, "      <incoming>f%u</incoming>\n", flow);
    CM_FOR_FLOWS (flow, diagram, id, CM_OUTPUT)
        cm_write_format(file, "      <outgoing>f%u</outgoing>\n", flow);
    cm_write_format(file, "    </%s>\n", tags[element->kind]);
}

static void write_shape(cm_writer *file, const cm_element *element, size_t id)
{
    cm_write_format(file,
                    "      <bpmndi:BPMNShape id=\"n%zu_shape\" bpmnElement=\"n%zu\"%s>\n"
                    "        <dc:Bounds x=\"%" PRId64 "\" y=\"%" PRId64 "\" width=\"%" PRId64
                    "\" height=\"%" PRId64 "\"/>\n      </bpmndi:BPMNShape>\n",
                    id, id, element->kind == CM_ELEMENT_EXCLUSIVE ? " isMarkerVisible=\"true\"" : "",
                    element->middle.x - element->width / 2, element->middle.y - element->height / 2,
                    element->width, element->height);
}

static void write_line(cm_writer *file, const cm_flow *flow, size_t id)
{
    cm_write_format(file, "      <bpmndi:BPMNEdge id=\"f%zu_edge\" bpmnElement=\"f%zu\">\n", id, id);
    for (size_t i = 0; i < flow->point_count; i++)
        cm_write_format(file, "        <di:waypoint x=\"%" PRId64 "\" y=\"%" PRId64 "\"/>\n",
                        flow->points[i].x, flow->points[i].y);
    cm_write_string(file, "      </bpmndi:BPMNEdge>\n");
}

bool cm_write_bpmn(cm_output *output, const char *name, const cm_diagram *diagram, cm_error *err)
{
    cm_writer file = cm_xml_open(output, name, err);
    cm_write_string(
        &file, "<definitions xmlns=\"http://www.omg.org/spec/BPMN/20100524/MODEL\"\n"
               "             xmlns:bpmndi=\"http://www.omg.org/spec/BPMN/20100524/DI\"\n"
               "             xmlns:dc=\"http://www.omg.org/spec/DD/20100524/DC\"\n"
               "             xmlns:di=\"http://www.omg.org/spec/DD/20100524/DI\"\n"
               "             id=\"definitions\" targetNamespace=\"urn:casemill\" exporter=\"casemill\">\n"
               "  <process id=\"process\" isExecutable=\"false\">\n");
    for (size_t e = 0; e < diagram->element_count; e++)
        write_element(&file, diagram, e);
    for (size_t f = 0; f < diagram->flow_count; f++)
        cm_write_format(&file, "    <sequenceFlow id=\"f%zu\" sourceRef=\"n%u\" targetRef=\"n%u\"/>\n", f,
                        diagram->flows[f].source, diagram->flows[f].target);
    cm_write_string(&file, "  </process>\n  <bpmndi:BPMNDiagram id=\"diagram\">\n"
                           "    <bpmndi:BPMNPlane id=\"plane\" bpmnElement=\"process\">\n");
    for (size_t e = 0; e < diagram->element_count; e++)
        write_shape(&file, &diagram->elements[e], e);
    for (size_t f = 0; f < diagram->flow_count; f++)
        write_line(&file, &diagram->flows[f], f);
    cm_write_string(&file, "    </bpmndi:BPMNPlane>\n  </bpmndi:BPMNDiagram>\n</definitions>\n");
    return cm_writer_close(&file);
}
