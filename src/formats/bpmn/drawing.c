#include "formats/bpmn/drawing.h"

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/number.h"
#include "model/labels.h"

#define MOST_DRAWN 3000 /* shapes and lines */
#define MOST_POINTS 100
#define LONGEST_NAME 300
#define FARTHEST 1e7

static json_t *coordinate(const cm_xml *xml, uint32_t element, const char *attribute)
{
    double value;
    bool valid = cm_parse_fraction(cm_xml_attribute(xml, element, attribute), &value);
    return json_integer(valid ? llround(CM_CLAMP(value, -FARTHEST, FARTHEST)) : 0);
}

static json_t *box_json(const cm_xml *xml, uint32_t holder)
{
    uint32_t bounds = cm_xml_child(xml, holder, "Bounds");
    return bounds == CM_NO_ID
               ? NULL
               : json_pack("[oooo]", coordinate(xml, bounds, "x"), coordinate(xml, bounds, "y"),
                           coordinate(xml, bounds, "width"), coordinate(xml, bounds, "height"));
}

static json_t *name_json(cm_text name, cm_error *err)
{
    cm_buffer spelled = {0};
    size_t length =
        cm_append_with_single_blanks(&spelled, name, err) ? CM_MIN(spelled.length, LONGEST_NAME) : 0;
    while (length < spelled.length && length &&
           (spelled.bytes[length] & 0xc0) == 0x80) /* inside a character */
        length--;
    json_t *json = cm_json_text((cm_text){length ? spelled.bytes : "", length});
    cm_buffer_free(&spelled);
    return json;
}

/* What shapes and lines have in common. */
static json_t *figure_json(const cm_bpmn *process, uint32_t figure, uint32_t element, cm_error *err)
{
    const cm_xml *xml = process->xml;
    uint32_t node = process->node_of[element];
    cm_text name = cm_text_of(cm_xml_attribute(xml, element, "name"));
    if (node != CM_NO_ID && process->nodes[node].kind == CM_BPMN_TASK)
        name = cm_bpmn_name(process, element);
    else if (cm_xml_is(xml, element, "textAnnotation"))
        name = cm_text_of(cm_xml_text(xml, cm_xml_child(xml, element, "text")));
    return json_pack("{so so so*}", "tag", name_json(cm_text_of(cm_xml_name(xml, element)), err), "name",
                     name_json(name, err), "label", box_json(xml, cm_xml_child(xml, figure, "BPMNLabel")));
}

static const char *loop_of(const cm_bpmn *process, uint32_t element)
{
    uint32_t instances = cm_xml_child(process->xml, element, "multiInstanceLoopCharacteristics");
    if (instances != CM_NO_ID)
        return cm_bpmn_flag(process, instances, "isSequential", false) ? "sequential" : "parallel";
    return cm_xml_child(process->xml, element, "standardLoopCharacteristics") == CM_NO_ID ? NULL : "standard";
}

static json_t *flag_json(bool flag)
{
    return flag ? json_true() : NULL;
}

static json_t *shape_json(const cm_bpmn *process, uint32_t shape, uint32_t element, cm_error *err)
{
    cm_bpmn_kind kind;
    uint32_t node = process->node_of[element], definition = cm_bpmn_definition(process, element);
    json_t *json = figure_json(process, shape, element, err);
    json_t *more = json_pack(
        "{so so* ss* so* so* so* so* so*}", "box", box_json(process->xml, shape), "trigger",
        definition == CM_NO_ID ? NULL : name_json(cm_text_of(cm_xml_name(process->xml, definition)), err),
        "loop", loop_of(process, element), "checked", flag_json(node != CM_NO_ID), "activity",
        flag_json(node != CM_NO_ID && process->nodes[node].kind == CM_BPMN_TASK), "expanded",
        flag_json(cm_bpmn_kind_of(process, element, &kind) && kind == CM_BPMN_SCOPE), "continues",
        flag_json(!cm_bpmn_flag(process, element, "cancelActivity", true)), "vertical",
        flag_json(!cm_bpmn_flag(process, shape, "isHorizontal", true)));
    if (json_object_update_new(json, more) == 0)
        return json;
    json_decref(json);
    return NULL;
}

/* NULL unless the attribute names an element that is drawn. */
static json_t *end_json(const cm_bpmn *process, uint32_t element, const char *attribute,
                        const uint32_t *index_of)
{
    uint32_t end = cm_bpmn_follow(process, element, attribute);
    return end == CM_NO_ID || index_of[end] == CM_NO_ID ? NULL : cm_json_count(index_of[end]);
}

static json_t *line_json(const cm_bpmn *process, uint32_t edge, uint32_t element, const uint32_t *index_of,
                         cm_error *err)
{
    json_t *json = figure_json(process, edge, element, err), *points = json_array();
    CM_FOR_XML_CHILDREN (point, process->xml, edge) {
        if (cm_xml_is(process->xml, point, "waypoint") && json_array_size(points) < 2 * MOST_POINTS) {
            cm_json_append(&points, coordinate(process->xml, point, "x"));
            cm_json_append(&points, coordinate(process->xml, point, "y"));
        }
    }
    if (json_object_update_new(json, json_pack("{so so* so*}", "points", points, "source",
                                               end_json(process, element, "sourceRef", index_of), "target",
                                               end_json(process, element, "targetRef", index_of))) == 0)
        return json;
    json_decref(json);
    return NULL;
}

/* Some editors give shapes to what a collapsed subprocess hides. */
static bool is_hidden(const cm_bpmn *process, uint32_t element)
{
    cm_bpmn_kind kind;
    while ((element = process->xml->elements[element].parent) != CM_NO_ID)
        if (cm_bpmn_kind_of(process, element, &kind) && kind == CM_BPMN_TASK)
            return true;
    return false;
}

/* The plane that has all the tasks, or CM_NO_ID. */
static uint32_t find_plane(const cm_bpmn *process)
{
    uint32_t plane = CM_NO_ID;
    for (const cm_bpmn_node *node = process->nodes; node < process->nodes + process->node_count; node++) {
        if (node->kind != CM_BPMN_TASK)
            continue;
        uint32_t shape = process->shape_of[node->element];
        if (cm_xml_child(process->xml, shape, "Bounds") == CM_NO_ID || is_hidden(process, node->element) ||
            (plane != CM_NO_ID && plane != process->xml->elements[shape].parent))
            return CM_NO_ID;
        plane = process->xml->elements[shape].parent;
    }
    return plane;
}

/* The element that a child of the plane draws, if it is of this kind and in sight. Else CM_NO_ID. */
static uint32_t drawn_by(const cm_bpmn *process, uint32_t figure, const char *kind)
{
    uint32_t element =
        cm_xml_is(process->xml, figure, kind) ? cm_bpmn_follow(process, figure, "bpmnElement") : CM_NO_ID;
    return element == CM_NO_ID || is_hidden(process, element) ? CM_NO_ID : element;
}

/* Fills `index_of`, by element. */
static json_t *shapes_json(const cm_bpmn *process, uint32_t plane, uint32_t *index_of, cm_error *err)
{
    json_t *shapes = json_array();
    memset(index_of, 0xff, process->xml->count * sizeof *index_of); /* all CM_NO_ID */
    CM_FOR_XML_CHILDREN (figure, process->xml, plane) {
        uint32_t element = drawn_by(process, figure, "BPMNShape");
        if (element == CM_NO_ID || index_of[element] != CM_NO_ID ||
            cm_xml_child(process->xml, figure, "Bounds") == CM_NO_ID)
            continue;
        index_of[element] = (uint32_t)json_array_size(shapes);
        cm_json_append(&shapes, shape_json(process, figure, element, err));
    }
    return shapes;
}

static json_t *lines_json(const cm_bpmn *process, uint32_t plane, const uint32_t *index_of, cm_error *err)
{
    json_t *lines = json_array();
    CM_FOR_XML_CHILDREN (figure, process->xml, plane) {
        uint32_t element = drawn_by(process, figure, "BPMNEdge");
        if (element != CM_NO_ID)
            cm_json_append(&lines, line_json(process, figure, element, index_of, err));
    }
    return lines;
}

static json_t *start_json(const cm_bpmn *process, const uint32_t *index_of)
{
    for (const cm_bpmn_node *node = process->nodes; node < process->nodes + process->node_count; node++)
        if (node->kind == CM_BPMN_START && node->scope == 0 && index_of[node->element] != CM_NO_ID)
            return cm_json_count(index_of[node->element]);
    return NULL;
}

json_t *cm_bpmn_drawing(const cm_bpmn *process, cm_net *net, cm_error *err)
{
    uint32_t plane = find_plane(process);
    size_t figures = 0;
    CM_FOR_XML_CHILDREN (figure, process->xml, plane)
        figures++;
    uint32_t *index_of =
        figures && figures <= MOST_DRAWN ? cm_allocate(process->xml->count, sizeof *index_of, err) : NULL;
    if (!index_of)
        return NULL;
    json_t *shapes = shapes_json(process, plane, index_of, err);
    json_t *drawing =
        json_pack("{so so so*}", "shapes", shapes, "lines", lines_json(process, plane, index_of, err),
                  "start", start_json(process, index_of));
    for (cm_transition *task = net->transitions; task < net->transitions + net->transition_count; task++)
        task->shape = index_of[process->nodes[task->shape].element];
    free(index_of);
    if (!drawing)
        cm_fail_memory(err);
    return drawing;
}
