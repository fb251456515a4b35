#include "formats/bpmn/process.h"

#define MOST_BOUNDARY_EVENTS 100

static bool is_a(const cm_bpmn *process, uint32_t node, const char *definition)
{
    return cm_xml_is(process->xml, cm_bpmn_definition(process, process->nodes[node].element), definition);
}

static bool attach(cm_bpmn *process, uint32_t id, cm_error *err)
{
    cm_bpmn_node *event = &process->nodes[id];
    uint32_t element = cm_bpmn_follow(process, event->element, "attachedToRef");
    event->host = element == CM_NO_ID ? CM_NO_ID : process->node_of[element];
    if (event->host == CM_NO_ID || process->nodes[event->host].kind > CM_BPMN_SCOPE ||
        process->nodes[event->host].scope != event->scope)
        return cm_bpmn_refuse(process, event->element, "is attached to no activity beside it", err);
    if (is_a(process, id, "compensateEventDefinition"))
        return cm_bpmn_refuse(process, event->element, "compensates, which casemill does not check", err);
    size_t others = 0;
    CM_FOR_BOUNDARIES (other, process, event->host)
        others++;
    if (others == MOST_BOUNDARY_EVENTS)
        return cm_bpmn_refuse(process, element, "has more than 100 boundary events", err);
    cm_bpmn_node *host = &process->nodes[event->host];
    event->interrupts = cm_bpmn_flag(process, event->element, "cancelActivity", true) ||
                        is_a(process, id, "errorEventDefinition") ||
                        is_a(process, id, "cancelEventDefinition");
    event->next_boundary = host->first_boundary;
    host->first_boundary = id;
    host->is_cancellable |= event->interrupts && host->kind == CM_BPMN_SCOPE;
    return true;
}

/* The code of the error or escalation that an event names, or else its id. Empty if it names none. */
static const char *code_of(const cm_bpmn *process, uint32_t node)
{
    uint32_t definition = cm_bpmn_definition(process, process->nodes[node].element);
    bool is_error = is_a(process, node, "errorEventDefinition");
    const char *reference = is_error ? "errorRef" : "escalationRef";
    const char *code = cm_xml_attribute(process->xml, cm_bpmn_follow(process, definition, reference),
                                        is_error ? "errorCode" : "escalationCode");
    return *code ? code : cm_xml_attribute(process->xml, definition, reference);
}

/* The nearest boundary event for what is thrown. On one subprocess, one for its code goes before one for any.
 */
static uint32_t find_catcher(const cm_bpmn *process, uint32_t thrower, const char *definition)
{
    const char *code = code_of(process, thrower);
    for (uint32_t scope = process->nodes[thrower].scope; scope; scope = process->nodes[scope].scope) {
        uint32_t for_any = CM_NO_ID;
        CM_FOR_BOUNDARIES (event, process, scope) {
            if (!is_a(process, event, definition))
                continue;
            if (strcmp(code_of(process, event), code) == 0)
                return event;
            if (!*code || !*code_of(process, event))
                for_any = event;
        }
        if (for_any != CM_NO_ID)
            return for_any;
    }
    return CM_NO_ID;
}

static uint32_t catcher_of(const cm_bpmn *process, uint32_t id)
{
    const cm_bpmn_node *event = &process->nodes[id];
    bool is_end = event->kind == CM_BPMN_END;
    if (is_end && is_a(process, id, "terminateEventDefinition"))
        return event->scope;
    if (is_end && is_a(process, id, "errorEventDefinition")) {
        uint32_t catcher = find_catcher(process, id, "errorEventDefinition");
        return catcher == CM_NO_ID ? 0 : catcher; /* an error that nothing catches ends the process */
    }
    if (is_end && is_a(process, id, "cancelEventDefinition")) {
        uint32_t catcher = find_catcher(process, id, "cancelEventDefinition");
        return catcher == CM_NO_ID ? event->scope : catcher;
    }
    bool throws = is_end || cm_xml_is(process->xml, event->element, "intermediateThrowEvent");
    return throws && is_a(process, id, "escalationEventDefinition")
               ? find_catcher(process, id, "escalationEventDefinition")
               : CM_NO_ID;
}

bool cm_bpmn_link_events(cm_bpmn *process, cm_error *err)
{
    for (uint32_t id = 0; id < process->node_count; id++)
        if (process->nodes[id].kind == CM_BPMN_BOUNDARY && !attach(process, id, err))
            return false;
    for (uint32_t id = 0; id < process->node_count; id++) {
        uint32_t catcher = process->nodes[id].catcher = catcher_of(process, id);
        if (catcher == CM_NO_ID)
            continue;
        cm_bpmn_node *target = &process->nodes[catcher];
        *(target->kind == CM_BPMN_SCOPE ? &target->is_cancellable : &target->is_thrown) = true;
    }
    for (cm_bpmn_node *node = process->nodes + 1; node < process->nodes + process->node_count; node++)
        node->is_cancellable |= node->kind == CM_BPMN_SCOPE && process->nodes[node->scope].is_cancellable;
    return true;
}
