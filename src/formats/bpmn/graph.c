/* The flow nodes and sequence flows of a process. */
#include <stdlib.h>

#include "base/notify.h"
#include "base/number.h"
#include "formats/bpmn/process.h"

/* Counting turns takes a token for each. */
#define MOST_COUNTED_TURNS 1000

static bool has(const cm_bpmn *process, uint32_t element, const char *attribute, const char *value)
{
    return strcmp(cm_xml_attribute(process->xml, element, attribute), value) == 0;
}

static bool moves_several_tokens(const cm_bpmn *process, uint32_t element, const char *quantity)
{
    uint64_t tokens;
    return cm_parse_count(cm_xml_attribute(process->xml, element, quantity), &tokens) && tokens > 1;
}

/* Why an element cannot be checked against, or NULL. */
static const char *obstacle(const cm_bpmn *process, uint32_t element, cm_bpmn_kind kind)
{
    const cm_xml *xml = process->xml;
    if (cm_xml_is(xml, element, "complexGateway"))
        return "has a rule of its own, which casemill cannot follow; use other gateways";
    if (has(process, element, "eventGatewayType", "Parallel"))
        return "waits for several starts, which casemill does not check; use a parallel gateway";
    if (cm_bpmn_flag(process, element, "triggeredByEvent", false))
        return "is an event subprocess, which casemill does not check; use a boundary event, or remove it";
    if (kind == CM_BPMN_SCOPE && cm_xml_is(xml, element, "adHocSubProcess"))
        return "has no order that casemill could check; collapse it, or draw its flows in a subprocess";
    if (cm_bpmn_flag(process, element, "isForCompensation", false))
        return "compensates, which casemill does not check; draw it with sequence flows, or remove it";
    if (moves_several_tokens(process, element, "startQuantity") ||
        moves_several_tokens(process, element, "completionQuantity"))
        return "has a startQuantity or completionQuantity above 1, which casemill does not check";
    return NULL;
}

/* 0 unless the text is a plain number. */
static uint32_t turns_in(const cm_bpmn *process, uint32_t activity, const char *text)
{
    char *end;
    unsigned long turns = strtoul(text, &end, 10);
    if (end[strspn(end, " \t\r\n")] || strchr(text, '-'))
        return 0;
    if (turns <= MOST_COUNTED_TURNS)
        return (uint32_t)turns;
    cm_notify(process->source->observer,
              "%s, line %u: %s may repeat without limit; turns are counted up to %d", process->xml->name,
              process->xml->elements[activity].line, cm_show(cm_bpmn_name(process, activity)).text,
              MOST_COUNTED_TURNS);
    return 0;
}

static cm_bpmn_loop loop_of(const cm_bpmn *process, uint32_t activity)
{
    const cm_xml *xml = process->xml;
    uint32_t marker = cm_xml_child(xml, activity, "standardLoopCharacteristics");
    if (marker != CM_NO_ID)
        return (cm_bpmn_loop){
            .repeats = true,
            .may_skip = cm_bpmn_flag(process, marker, "testBefore", false),
            .most = turns_in(process, activity, cm_xml_attribute(xml, marker, "loopMaximum")),
        };
    marker = cm_xml_child(xml, activity, "multiInstanceLoopCharacteristics");
    if (marker == CM_NO_ID)
        return (cm_bpmn_loop){0};
    uint32_t most =
        turns_in(process, activity, cm_xml_text(xml, cm_xml_child(xml, marker, "loopCardinality")));
    return (cm_bpmn_loop){
        .repeats = true,
        .overlaps = !cm_bpmn_flag(process, marker, "isSequential", false),
        .is_exact = most && !*cm_xml_text(xml, cm_xml_child(xml, marker, "completionCondition")),
        .most = most,
    };
}

static void add_node(cm_bpmn *process, uint32_t element, cm_bpmn_kind kind, uint32_t scope, cm_error *err)
{
    if (!CM_RESERVE(process->nodes, process->node_capacity, process->node_count + 1, err))
        return;
    process->node_of[element] = (uint32_t)process->node_count;
    process->nodes[process->node_count++] = (cm_bpmn_node){
        .kind = kind,
        .element = element,
        .scope = scope,
        .first_flow = {CM_NO_ID, CM_NO_ID},
        .loop = kind <= CM_BPMN_SCOPE && scope != CM_NO_ID ? loop_of(process, element) : (cm_bpmn_loop){0},
        .first_boundary = CM_NO_ID,
        .host = CM_NO_ID,
        .next_boundary = CM_NO_ID,
        .catcher = CM_NO_ID,
    };
}

static void add_nodes_of(cm_bpmn *process, uint32_t scope, cm_error *err)
{
    CM_FOR_XML_CHILDREN (element, process->xml, process->nodes[scope].element) {
        cm_bpmn_kind kind;
        if (!cm_ok(err) || !cm_bpmn_kind_of(process, element, &kind))
            continue;
        const char *cause = obstacle(process, element, kind);
        if (cm_bpmn_follow(process, element, "id") != element)
            cause = "has no id, or that of another element";
        if (cause)
            cm_bpmn_refuse(process, element, cause, err);
        else
            add_node(process, element, kind, scope, err);
    }
}

static cm_bpmn_flow *add_flow(cm_bpmn *process, uint32_t source, uint32_t target, cm_error *err)
{
    if (!CM_RESERVE(process->flows, process->flow_capacity, process->flow_count + 1, err))
        return NULL;
    uint32_t id = (uint32_t)process->flow_count++;
    cm_bpmn_flow *flow = &process->flows[id];
    *flow = (cm_bpmn_flow){.source = source, .target = target, .arrives_as = id, .skips_to = CM_NO_ID};
    for (cm_side side = CM_INPUT; side <= CM_OUTPUT; side++) {
        cm_bpmn_node *node = &process->nodes[side == CM_INPUT ? target : source];
        flow->next[side] = node->first_flow[side];
        node->first_flow[side] = id;
        node->flow_count[side]++;
    }
    return flow;
}

static uint32_t end_of_flow(const cm_bpmn *process, uint32_t flow, const char *attribute)
{
    uint32_t element = cm_bpmn_follow(process, flow, attribute);
    return element == CM_NO_ID ? CM_NO_ID : process->node_of[element];
}

static bool add_sequence_flow(cm_bpmn *process, uint32_t element, cm_error *err)
{
    uint32_t source = end_of_flow(process, element, "sourceRef");
    uint32_t target = end_of_flow(process, element, "targetRef");
    if (source == CM_NO_ID || target == CM_NO_ID)
        return cm_bpmn_refuse(process, element, "has a loose end; connect it, or remove it", err);
    const cm_bpmn_node *from = &process->nodes[source], *to = &process->nodes[target];
    if (from->scope != to->scope || from->scope == CM_NO_ID)
        return cm_bpmn_refuse(process, element, "crosses the border of a subprocess", err);
    if (from->kind == CM_BPMN_END || to->kind == CM_BPMN_START || to->kind == CM_BPMN_BOUNDARY)
        return cm_bpmn_refuse(process, element, "leaves an end event, or enters a start or boundary event",
                              err);
    cm_bpmn_flow *flow = add_flow(process, source, target, err);
    if (!flow)
        return false;
    flow->is_default = cm_bpmn_follow(process, from->element, "default") == element;
    flow->is_optional = from->kind == CM_BPMN_INCLUSIVE ||
                        cm_xml_child(process->xml, element, "conditionExpression") != CM_NO_ID;
    return true;
}

static bool is_link(const cm_bpmn *process, uint32_t node, const char *tag)
{
    uint32_t element = process->nodes[node].element;
    return cm_xml_is(process->xml, element, tag) &&
           cm_xml_is(process->xml, cm_bpmn_definition(process, element), "linkEventDefinition");
}

/* The scope and the name. */
static cm_text key_of_link(const cm_bpmn *process, uint32_t node, cm_buffer *key, cm_error *err)
{
    uint32_t element = process->nodes[node].element;
    const char *name = cm_xml_attribute(process->xml, cm_bpmn_definition(process, element), "name");
    key->length = 0;
    cm_buffer_print(key, err, "%u %s", process->nodes[node].scope,
                    *name ? name : cm_xml_attribute(process->xml, element, "name"));
    return cm_buffer_text(key);
}

/* Two link events of one name stand for a flow. */
static void add_links(cm_bpmn *process, cm_error *err)
{
    cm_dictionary names = {0};
    cm_buffer key = {0};
    uint32_t *targets = cm_allocate(process->node_count, sizeof *targets, err);
    for (uint32_t node = 0; cm_ok(err) && node < process->node_count; node++) {
        size_t known = names.count;
        if (!is_link(process, node, "intermediateCatchEvent"))
            continue;
        if (cm_dictionary_add(&names, key_of_link(process, node, &key, err), err) != known)
            cm_bpmn_refuse(process, process->nodes[node].element, "is a second target of its link", err);
        targets[known] = node;
    }
    for (uint32_t node = 0; cm_ok(err) && node < process->node_count; node++) {
        if (!is_link(process, node, "intermediateThrowEvent"))
            continue;
        uint32_t id = cm_dictionary_find(&names, key_of_link(process, node, &key, err));
        if (id == CM_NO_ID)
            cm_bpmn_refuse(process, process->nodes[node].element, "is a link without a target", err);
        else
            add_flow(process, node, targets[id], err);
    }
    free(targets);
    cm_buffer_free(&key);
    cm_dictionary_free(&names);
}

/* Conditions are not evaluated, so a flow that has one may be taken or not. */
static cm_bpmn_split split_of(const cm_bpmn *process, uint32_t id)
{
    const cm_bpmn_node *node = &process->nodes[id];
    if (node->kind == CM_BPMN_PARALLEL || node->flow_count[CM_OUTPUT] < 2)
        return CM_BPMN_TAKES_ALL;
    if (node->kind == CM_BPMN_EXCLUSIVE)
        return CM_BPMN_TAKES_ONE;
    CM_FOR_BPMN_FLOWS (flow, process, id, CM_OUTPUT)
        if (process->flows[flow].is_optional && !process->flows[flow].is_default)
            return CM_BPMN_TAKES_SOME;
    return CM_BPMN_TAKES_ALL;
}

static void find_beginnings(cm_bpmn *process, cm_error *err)
{
    bool *has_start = cm_allocate(process->node_count, sizeof *has_start, err);
    for (cm_bpmn_node *node = process->nodes + 1; has_start && node < process->nodes + process->node_count;
         node++) {
        node->begins_scope =
            node->kind == CM_BPMN_START ||
            (!node->flow_count[CM_INPUT] && cm_bpmn_flag(process, node->element, "instantiate", false));
        has_start[node->scope] |= node->begins_scope;
    }
    for (uint32_t id = 1; has_start && id < process->node_count; id++) {
        cm_bpmn_node *node = &process->nodes[id];
        if (node->flow_count[CM_INPUT] || node->begins_scope || node->kind == CM_BPMN_BOUNDARY ||
            is_link(process, id, "intermediateCatchEvent"))
            continue;
        node->runs_at_once = node->kind <= CM_BPMN_SCOPE || !has_start[node->scope];
        if (node->runs_at_once && has_start[node->scope])
            cm_notify(process->source->observer,
                      "warning: %s, line %u: no flow leads to %s, so it starts with its process, and every "
                      "case must have it",
                      process->xml->name, process->xml->elements[node->element].line,
                      cm_show(cm_bpmn_name(process, node->element)).text);
    }
    free(has_start);
}

bool cm_bpmn_read_graph(cm_bpmn *process, uint32_t element, cm_error *err)
{
    add_node(process, element, CM_BPMN_SCOPE, CM_NO_ID, err);
    for (uint32_t id = 0; id < process->node_count && cm_ok(err); id++)
        if (process->nodes[id].kind == CM_BPMN_SCOPE)
            add_nodes_of(process, id, err);
    for (uint32_t id = 0; id < process->node_count && cm_ok(err); id++)
        if (process->nodes[id].kind == CM_BPMN_SCOPE)
            CM_FOR_XML_CHILDREN (child, process->xml, process->nodes[id].element)
                if (cm_xml_is(process->xml, child, "sequenceFlow"))
                    add_sequence_flow(process, child, err);
    add_links(process, err);
    for (uint32_t id = 0; id < process->node_count; id++) {
        cm_bpmn_node *node = &process->nodes[id];
        node->split = split_of(process, id);
        node->synchronises = node->kind >= CM_BPMN_PARALLEL && node->flow_count[CM_INPUT] > 1;
    }
    if (cm_ok(err))
        find_beginnings(process, err);
    return cm_ok(err);
}
