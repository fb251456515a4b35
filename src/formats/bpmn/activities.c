/* Tasks and subprocesses as parts of a net. One with a loop or boundary events has a place before its work
 * and one after it, from which it repeats, is interrupted, or ends. */
#include "formats/bpmn/builder.h"
#include "model/labels.h"

static uint32_t add_task(cm_bpmn_builder *b, uint32_t id)
{
    uint32_t element = b->process->nodes[id].element, transition = CM_NO_ID;
    cm_buffer name = {0};
    if (cm_append_with_single_blanks(&name, cm_bpmn_name(b->process, element), b->err))
        transition = cm_is_silenced(b->process->source, element, cm_buffer_text(&name), b->err)
                         ? cm_net_add_silent(b->net, b->err)
                         : cm_net_add_visible(b->net, cm_buffer_text(&name), b->err);
    cm_buffer_free(&name);
    if (transition != CM_NO_ID)
        b->net->transitions[transition].shape = id;
    return transition;
}

static bool is_plain_task(const cm_bpmn_node *node)
{
    return node->kind == CM_BPMN_TASK && !node->loop.repeats && node->first_boundary == CM_NO_ID;
}

/* The repetitions of a counted loop, and the one firing of an event that does not interrupt. */
static uint32_t turns_of(const cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    return b->places[id].turns_left == CM_NO_ID ? 0
           : node->kind == CM_BPMN_BOUNDARY     ? 1
                                                : node->loop.most - 1;
}

static void use_turn(cm_bpmn_builder *b, uint32_t transition, uint32_t id)
{
    cm_bpmn_take(b, transition, b->places[id].turns_left, 1);
    cm_bpmn_give(b, transition, b->places[id].turns_used, 1);
}

static void build_entry(cm_bpmn_builder *b, uint32_t id)
{
    uint32_t transition = cm_bpmn_step(b, b->places[id].entry, b->places[id].before);
    cm_bpmn_give(b, transition, b->places[id].turns_left, turns_of(b, id));
    CM_FOR_BOUNDARIES (event, b->process, id)
        cm_bpmn_give(b, transition, b->places[event].turns_left, turns_of(b, event));
}

static void settle_turns(cm_bpmn_builder *b, uint32_t leaving, uint32_t exit, uint32_t id, bool may_forgo)
{
    cm_bpmn_take(b, exit, b->places[id].turns_used, turns_of(b, id));
    if (may_forgo && turns_of(b, id))
        use_turn(b, cm_bpmn_step(b, leaving, leaving), id);
}

/* A way out of an activity, which leaves none of its turns behind. Returns the transition that ends it. */
static uint32_t build_exit(cm_bpmn_builder *b, uint32_t id, uint32_t leaving, bool is_interrupted)
{
    uint32_t exit = cm_bpmn_step(b, leaving, CM_NO_ID);
    settle_turns(b, leaving, exit, id, is_interrupted || !b->process->nodes[id].loop.is_exact);
    CM_FOR_BOUNDARIES (event, b->process, id)
        settle_turns(b, leaving, exit, event, true);
    return exit;
}

/* The step that ends a scope's cancellation, once it is empty. */
static uint32_t end_cancellation(cm_bpmn_builder *b, uint32_t scope, uint32_t cause, uint32_t to)
{
    uint32_t transition = cm_bpmn_step(b, b->places[scope].cancelling, to);
    cm_bpmn_take(b, transition, cause, 1);
    cm_bpmn_test(b, transition, b->places[scope].room, CM_BPMN_ROOM);
    return transition;
}

static void build_interruption(cm_bpmn_builder *b, uint32_t id, uint32_t event)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    const cm_bpmn_places *own = &b->places[id];
    uint32_t leaving = cm_bpmn_add_place(b, node->scope);
    cm_bpmn_give(b, build_exit(b, id, leaving, true), b->places[event].entry, 1);
    if (node->kind == CM_BPMN_SCOPE)
        end_cancellation(b, id, b->places[event].cause, leaving);
    if (b->process->nodes[event].is_thrown)
        return;
    cm_bpmn_step(b, own->before, leaving);
    cm_bpmn_step(b, own->after, leaving);
    if (node->kind == CM_BPMN_SCOPE)
        cm_bpmn_give(b, cm_bpmn_step(b, own->running, own->cancelling), b->places[event].cause, 1);
}

/* The task with which every instance of a subprocess begins, if its instances can share one net. */
static uint32_t first_task_of(const cm_bpmn *process, uint32_t scope)
{
    uint32_t first = CM_NO_ID, beginnings = 0;
    /* The nodes of a scope are numbered in a row. */
    uint32_t id = CM_NO_ID;
    CM_FOR_XML_CHILDREN (element, process->xml, process->nodes[scope].element)
        id = CM_MIN(id, process->node_of[element]);
    for (; id < process->node_count && process->nodes[id].scope == scope; id++) {
        const cm_bpmn_node *node = &process->nodes[id];
        if (node->kind == CM_BPMN_SCOPE || node->catcher == scope)
            return CM_NO_ID;
        if (node->begins_scope || node->runs_at_once)
            first = beginnings++ ? CM_NO_ID : id;
    }
    if (first != CM_NO_ID && process->nodes[first].kind == CM_BPMN_START)
        first = process->nodes[first].flow_count[CM_OUTPUT] == 1
                    ? process->flows[process->nodes[first].first_flow[CM_OUTPUT]].target
                    : CM_NO_ID;
    return first != CM_NO_ID && is_plain_task(&process->nodes[first]) ? first : CM_NO_ID;
}

/* A further instance begins with its first event. A silent beginning could be made without end. */
static void build_overlap(cm_bpmn_builder *b, uint32_t id)
{
    uint32_t first = first_task_of(b->process, id);
    if (first == CM_NO_ID) {
        cm_bpmn_refuse(
            b->process, b->process->nodes[id].element,
            "has parallel instances, which casemill checks only if they begin with one plain task "
            "and hold no expanded subprocess or terminate event; collapse it, or make it sequential",
            b->err);
        return;
    }
    uint32_t transition = add_task(b, first);
    cm_bpmn_test(b, transition, b->places[id].running, 1);
    use_turn(b, transition, id);
    cm_bpmn_leave(b, transition, first);
}

static void build_subprocess(cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    const cm_bpmn_places *own = &b->places[id];
    cm_bpmn_give(b, cm_bpmn_step(b, own->before, own->running), own->start, 1);
    cm_bpmn_test(b, cm_bpmn_step(b, own->running, own->after), own->room, CM_BPMN_ROOM);
    if (node->is_cancellable)
        end_cancellation(b, id, own->cause, own->after);
    uint32_t outer = b->places[node->scope].cancelling;
    if (outer != CM_NO_ID) {
        cm_bpmn_test(b, cm_bpmn_step(b, own->running, own->cancelling), outer, 1);
        cm_bpmn_test(b, end_cancellation(b, id, CM_NO_ID, CM_NO_ID), outer, 1);
        b->owners[own->running].is_drained = false;
    }
    if (node->loop.overlaps && node->loop.most != 1)
        build_overlap(b, id);
}

void cm_bpmn_build_activity(cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    cm_bpmn_places *own = &b->places[id];
    if (is_plain_task(node)) {
        uint32_t transition = add_task(b, id);
        cm_bpmn_take(b, transition, own->entry, 1);
        cm_bpmn_leave(b, transition, id);
        return;
    }
    own->before = cm_bpmn_add_place(b, node->scope);
    own->after = cm_bpmn_add_place(b, node->scope);
    build_entry(b, id);
    if (node->kind == CM_BPMN_SCOPE) {
        build_subprocess(b, id);
    } else {
        uint32_t transition = add_task(b, id);
        cm_bpmn_take(b, transition, own->before, 1);
        cm_bpmn_give(b, transition, own->after, 1);
    }
    if (node->loop.repeats && node->loop.most != 1)
        use_turn(b, cm_bpmn_step(b, own->after, own->before), id);
    CM_FOR_BOUNDARIES (event, b->process, id) {
        if (b->process->nodes[event].interrupts)
            build_interruption(b, id, event);
        else if (turns_of(b, event))
            use_turn(b, cm_bpmn_step(b, CM_NO_ID, b->places[event].entry), event);
    }
    uint32_t leaving = cm_bpmn_add_place(b, node->scope);
    cm_bpmn_step(b, own->after, leaving);
    if (node->loop.may_skip)
        cm_bpmn_step(b, own->before, leaving);
    cm_bpmn_leave(b, build_exit(b, id, leaving, false), id);
}
