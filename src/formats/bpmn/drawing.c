#include "formats/bpmn/drawing.h"

#include <math.h>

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
        "{so so* ss* so* so* so* so*}", "box", box_json(process->xml, shape), "trigger",
        definition == CM_NO_ID ? NULL : name_json(cm_text_of(cm_xml_name(process->xml, definition)), err),
        "loop", loop_of(process, element), "node", node == CM_NO_ID ? NULL : cm_json_count(node), "expanded",
        flag_json(cm_bpmn_kind_of(process, element, &kind) && kind == CM_BPMN_SCOPE), "continues",
        flag_json(!cm_bpmn_flag(process, element, "cancelActivity", true)), "vertical",
        flag_json(!cm_bpmn_flag(process, shape, "isHorizontal", true)));
    if (json_object_update_new(json, more) == 0)
        return json;
    json_decref(json);
    return NULL;
}

static json_t *line_json(const cm_bpmn *process, uint32_t edge, uint32_t element, cm_error *err)
{
    json_t *json = figure_json(process, edge, element, err), *points = json_array();
    CM_FOR_XML_CHILDREN (point, process->xml, edge) {
        if (cm_xml_is(process->xml, point, "waypoint") && json_array_size(points) < 2 * MOST_POINTS) {
            cm_json_append(&points, coordinate(process->xml, point, "x"));
            cm_json_append(&points, coordinate(process->xml, point, "y"));
        }
    }
    if (json_object_set_new(json, "points", points) == 0)
        return json;
    json_decref(json);
    return NULL;
}

/* The plane that has all the tasks, or CM_NO_ID. */
static uint32_t find_plane(const cm_bpmn *process)
{
    uint32_t plane = CM_NO_ID;
    for (const cm_bpmn_node *node = process->nodes; node < process->nodes + process->node_count; node++) {
        if (node->kind != CM_BPMN_TASK)
            continue;
        uint32_t shape = process->shape_of[node->element];
        if (cm_xml_child(process->xml, shape, "Bounds") == CM_NO_ID ||
            (plane != CM_NO_ID && plane != process->xml->elements[shape].parent))
            return CM_NO_ID;
        plane = process->xml->elements[shape].parent;
    }
    return plane;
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

json_t *cm_bpmn_drawing(const cm_bpmn *process, cm_error *err)
{
    const cm_xml *xml = process->xml;
    uint32_t plane = find_plane(process);
    size_t figures = 0;
    CM_FOR_XML_CHILDREN (figure, xml, plane)
        figures++;
    if (figures == 0 || figures > MOST_DRAWN)
        return NULL;
    json_t *shapes = json_array(), *lines = json_array();
    CM_FOR_XML_CHILDREN (figure, xml, plane) {
        uint32_t element = cm_bpmn_follow(process, figure, "bpmnElement");
        if (element == CM_NO_ID || is_hidden(process, element))
            continue;
        if (cm_xml_is(xml, figure, "BPMNShape") && cm_xml_child(xml, figure, "Bounds") != CM_NO_ID)
            cm_json_append(&shapes, shape_json(process, figure, element, err));
        else if (cm_xml_is(xml, figure, "BPMNEdge"))
            cm_json_append(&lines, line_json(process, figure, element, err));
    }
    json_t *drawing = json_pack("{so so}", "shapes", shapes, "lines", lines);
    if (!drawing)
        cm_fail_memory(err);
    return drawing;
}
