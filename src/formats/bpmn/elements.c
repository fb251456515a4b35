#include <strings.h>

#include "formats/bpmn/process.h"

static bool is_in_extension(const cm_xml *xml, uint32_t element)
{
    for (; element != CM_NO_ID; element = xml->elements[element].parent)
        if (cm_xml_is(xml, element, "extensionElements"))
            return true;
    return false;
}

bool cm_bpmn_index(cm_bpmn *process, cm_error *err)
{
    const cm_xml *xml = process->xml;
    process->elements = cm_allocate(xml->count, sizeof *process->elements, err);
    process->shape_of = cm_allocate(xml->count, sizeof *process->shape_of, err);
    process->node_of = cm_allocate(xml->count, sizeof *process->node_of, err);
    for (uint32_t element = 0; cm_ok(err) && element < xml->count; element++) {
        process->shape_of[element] = process->node_of[element] = CM_NO_ID;
        cm_text id = cm_text_of(cm_xml_attribute(xml, element, "id"));
        size_t known = process->ids.count;
        if (id.length && !is_in_extension(xml, element) && cm_dictionary_add(&process->ids, id, err) == known)
            process->elements[known] = element;
    }
    for (uint32_t element = (uint32_t)xml->count; cm_ok(err) && element--;) {
        uint32_t drawn =
            cm_xml_is(xml, element, "BPMNShape") ? cm_bpmn_follow(process, element, "bpmnElement") : CM_NO_ID;
        if (drawn != CM_NO_ID)
            process->shape_of[drawn] = element;
    }
    return cm_ok(err);
}

/* Some references are qualified names, with the prefix of the file's own namespace. */
static uint32_t element_called(const cm_bpmn *process, const char *reference)
{
    uint32_t id = cm_dictionary_find(&process->ids, cm_text_of(reference));
    const char *colon = strchr(reference, ':');
    if (id == CM_NO_ID && colon)
        id = cm_dictionary_find(&process->ids, cm_text_of(colon + 1));
    return id == CM_NO_ID ? CM_NO_ID : process->elements[id];
}

uint32_t cm_bpmn_follow(const cm_bpmn *process, uint32_t element, const char *attribute)
{
    return element_called(process, cm_xml_attribute(process->xml, element, attribute));
}

bool cm_bpmn_flag(const cm_bpmn *process, uint32_t element, const char *attribute, bool otherwise)
{
    const char *value = cm_xml_attribute(process->xml, element, attribute);
    return *value ? strcasecmp(value, "true") == 0 || strcmp(value, "1") == 0 : otherwise;
}

static bool kind_of_tag(const cm_xml *xml, uint32_t element, cm_bpmn_kind *kind)
{
    static const struct {
        const char *tag;
        cm_bpmn_kind kind;
    } kinds[] = {
        {"task", CM_BPMN_TASK},
        {"userTask", CM_BPMN_TASK},
        {"serviceTask", CM_BPMN_TASK},
        {"sendTask", CM_BPMN_TASK},
        {"receiveTask", CM_BPMN_TASK},
        {"manualTask", CM_BPMN_TASK},
        {"scriptTask", CM_BPMN_TASK},
        {"businessRuleTask", CM_BPMN_TASK},
        {"callActivity", CM_BPMN_TASK},
        {"subProcess", CM_BPMN_SCOPE},
        {"transaction", CM_BPMN_SCOPE},
        {"adHocSubProcess", CM_BPMN_SCOPE},
        {"startEvent", CM_BPMN_START},
        {"intermediateCatchEvent", CM_BPMN_INTERMEDIATE},
        {"intermediateThrowEvent", CM_BPMN_INTERMEDIATE},
        {"boundaryEvent", CM_BPMN_BOUNDARY},
        {"endEvent", CM_BPMN_END},
        {"exclusiveGateway", CM_BPMN_EXCLUSIVE},
        {"eventBasedGateway", CM_BPMN_EXCLUSIVE},
        {"parallelGateway", CM_BPMN_PARALLEL},
        {"inclusiveGateway", CM_BPMN_INCLUSIVE},
        {"complexGateway", CM_BPMN_INCLUSIVE},
    };
    for (size_t i = 0; i < CM_COUNT_OF(kinds); i++) {
        *kind = kinds[i].kind;
        if (cm_xml_is(xml, element, kinds[i].tag))
            return true;
    }
    return false;
}

/* Editors keep the content of a collapsed subprocess, and draw it on a plane of its own or not at all. */
static bool is_expanded(const cm_bpmn *process, uint32_t subprocess)
{
    const cm_xml *xml = process->xml;
    uint32_t shape = process->shape_of[subprocess];
    cm_bpmn_kind kind;
    CM_FOR_XML_CHILDREN (child, xml, subprocess) {
        if (!kind_of_tag(xml, child, &kind))
            continue;
        uint32_t inner = process->shape_of[child];
        return shape == CM_NO_ID ||
               cm_bpmn_flag(process, shape, "isExpanded",
                            inner != CM_NO_ID && xml->elements[inner].parent == xml->elements[shape].parent);
    }
    return false;
}

bool cm_bpmn_kind_of(const cm_bpmn *process, uint32_t element, cm_bpmn_kind *kind)
{
    if (!kind_of_tag(process->xml, element, kind))
        return false;
    if (*kind == CM_BPMN_SCOPE && !is_expanded(process, element))
        *kind = CM_BPMN_TASK;
    return true;
}

uint32_t cm_bpmn_definition(const cm_bpmn *process, uint32_t event)
{
    CM_FOR_XML_CHILDREN (child, process->xml, event) {
        if (cm_xml_is(process->xml, child, "eventDefinitionRef"))
            return element_called(process, cm_xml_text(process->xml, child));
        if (strstr(cm_xml_name(process->xml, child), "EventDefinition"))
            return child;
    }
    return CM_NO_ID;
}

static bool is_blank(const char *text)
{
    return text[strspn(text, " \t\r\n")] == '\0';
}

cm_text cm_bpmn_name(const cm_bpmn *process, uint32_t element)
{
    const char *name = cm_xml_attribute(process->xml, element, "name");
    if (is_blank(name))
        name = cm_xml_attribute(process->xml, cm_bpmn_follow(process, element, "calledElement"), "name");
    return cm_text_of(is_blank(name) ? cm_xml_attribute(process->xml, element, "id") : name);
}

bool cm_bpmn_refuse(const cm_bpmn *process, uint32_t element, const char *cause, cm_error *err)
{
    return cm_xml_fail(process->xml, element, err, "<%s> %s %s", cm_xml_name(process->xml, element),
                       cm_show(cm_bpmn_name(process, element)).text, cause);
}
