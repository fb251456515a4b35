#include "report/model_sections.h"

#include "base/json.h"
#include "base/strongest.h"
#include "report/json.h"

#define DRAWN_FLOWS 600

static bool is_drawn(const cm_diagram *diagram)
{
    return diagram->flow_count <= DRAWN_FLOWS && diagram->element_count <= DRAWN_FLOWS;
}

static json_t *element_json(const cm_element *element)
{
    static const char *const kinds[] = {
        [CM_ELEMENT_START] = "start",       [CM_ELEMENT_END] = "end",
        [CM_ELEMENT_TASK] = "task",         [CM_ELEMENT_EXCLUSIVE] = "exclusive",
        [CM_ELEMENT_PARALLEL] = "parallel", [CM_ELEMENT_INCLUSIVE] = "inclusive"};
    return json_pack("{ss so}", "kind", kinds[element->kind], "name",
                     element->label.length ? cm_page_name_value(element->label) : json_string(""));
}

static json_t *flow_json(const cm_flow *flow)
{
    return json_pack("{si si so}", "source", (int)flow->source, "target", (int)flow->target, "weight",
                     cm_json_count(flow->weight));
}

json_t *cm_diagram_section(const cm_diagram *diagram)
{
    json_t *elements = json_array(), *flows = json_array();
    for (size_t e = 0; is_drawn(diagram) && e < diagram->element_count; e++)
        cm_json_append(&elements, element_json(&diagram->elements[e]));
    for (size_t f = 0; is_drawn(diagram) && f < diagram->flow_count; f++)
        cm_json_append(&flows, flow_json(&diagram->flows[f]));
    return json_pack("{so so so}", "elements", elements, "flows", flows, "size",
                     cm_json_count(diagram->flow_count));
}

json_t *cm_model_section(const cm_diagram *diagram, json_t *quality)
{
    json_t *section = cm_diagram_section(diagram);
    if (json_object_set(section, "quality", quality) == 0)
        return section;
    json_decref(section);
    return NULL;
}
