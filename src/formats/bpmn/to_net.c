/* Flows, gateways and events as parts of a net. */
#include <stdlib.h>

#include "formats/bpmn/builder.h"

uint32_t cm_bpmn_add_place(cm_bpmn_builder *b, uint32_t scope)
{
    if (!CM_RESERVE(b->owners, b->owner_capacity, b->net->place_count + 1, b->err))
        return CM_NO_ID;
    b->owners[b->net->place_count] = (cm_bpmn_owner){scope, scope != CM_NO_ID};
    return cm_net_add_place(b->net, 0, 0, b->err);
}

uint32_t cm_bpmn_step(cm_bpmn_builder *b, uint32_t from, uint32_t to)
{
    uint32_t transition = cm_net_add_silent(b->net, b->err);
    cm_bpmn_take(b, transition, from, 1);
    cm_bpmn_give(b, transition, to, 1);
    return transition;
}

static uint32_t end_of(const cm_bpmn_builder *b, uint32_t flow)
{
    if (flow == CM_NO_ID)
        return CM_NO_ID;
    const cm_bpmn_flow *own = &b->process->flows[flow];
    return b->process->nodes[own->target].synchronises ? b->arrivals[own->arrives_as]
                                                       : b->places[own->target].entry;
}

/* A silent step that takes a flow or passes it over. */
static uint32_t decide(cm_bpmn_builder *b, uint32_t from, uint32_t to, uint32_t flow, bool taken)
{
    uint32_t transition = cm_bpmn_step(b, from, to);
    cm_bpmn_give(b, transition, end_of(b, taken ? flow : b->process->flows[flow].skips_to), 1);
    return transition;
}

/* Passes a token along the optional flows, each of which is taken or not. The token runs on one of two
 * tracks, for "none taken yet" and "some taken". At the end of the first comes the default flow. */
static void leave_by_some(cm_bpmn_builder *b, uint32_t transition, uint32_t node)
{
    const cm_bpmn *process = b->process;
    uint32_t scope = process->nodes[node].scope, none = cm_bpmn_add_place(b, scope), some = CM_NO_ID;
    uint32_t by_default = CM_NO_ID, undecided = 0;
    bool may_take_none = false;
    cm_bpmn_give(b, transition, none, 1);
    CM_FOR_BPMN_FLOWS (id, process, node, CM_OUTPUT) {
        const cm_bpmn_flow *flow = &process->flows[id];
        by_default = flow->is_default ? id : by_default;
        undecided += flow->is_optional && !flow->is_default;
        may_take_none |= flow->is_default || !flow->is_optional;
        if (!flow->is_default && !flow->is_optional)
            cm_bpmn_give(b, transition, end_of(b, id), 1);
    }
    CM_FOR_BPMN_FLOWS (id, process, node, CM_OUTPUT) {
        if (process->flows[id].is_default || !process->flows[id].is_optional)
            continue;
        uint32_t next_some = cm_bpmn_add_place(b, scope);
        decide(b, none, next_some, id, true);
        if (some != CM_NO_ID) {
            decide(b, some, next_some, id, true);
            decide(b, some, next_some, id, false);
        }
        some = next_some;
        if (--undecided || may_take_none) {
            uint32_t next_none = cm_bpmn_add_place(b, scope);
            decide(b, none, next_none, id, false);
            none = next_none;
        }
    }
    cm_bpmn_step(b, some, by_default == CM_NO_ID ? CM_NO_ID : end_of(b, process->flows[by_default].skips_to));
    if (may_take_none)
        cm_bpmn_step(b, none, end_of(b, by_default));
}

void cm_bpmn_leave(cm_bpmn_builder *b, uint32_t transition, uint32_t node)
{
    const cm_bpmn_node *own = &b->process->nodes[node];
    if (own->split == CM_BPMN_TAKES_SOME) {
        leave_by_some(b, transition, node);
    } else if (own->split == CM_BPMN_TAKES_ONE) {
        uint32_t choice = cm_bpmn_add_place(b, own->scope);
        cm_bpmn_give(b, transition, choice, 1);
        CM_FOR_BPMN_FLOWS (flow, b->process, node, CM_OUTPUT)
            cm_bpmn_step(b, choice, end_of(b, flow));
    } else {
        CM_FOR_BPMN_FLOWS (flow, b->process, node, CM_OUTPUT)
            cm_bpmn_give(b, transition, end_of(b, flow), 1);
    }
}

static void begin_cancellation(cm_bpmn_builder *b, uint32_t transition, uint32_t scope)
{
    cm_bpmn_take(b, transition, b->places[scope].running, 1);
    cm_bpmn_give(b, transition, b->places[scope].cancelling, 1);
}

/* Whether the event's own token goes on. */
static bool throw_from(cm_bpmn_builder *b, uint32_t transition, const cm_bpmn_node *event)
{
    const cm_bpmn_node *catcher = &b->process->nodes[event->catcher];
    if (catcher->kind == CM_BPMN_BOUNDARY && !catcher->interrupts) {
        cm_bpmn_give(b, transition, b->places[event->catcher].entry, 1);
        return true;
    }
    /* The subprocesses on the way stop at once, or they would end as usual for want of tokens. */
    uint32_t outermost = catcher->kind == CM_BPMN_SCOPE ? event->catcher : catcher->host;
    for (uint32_t scope = event->scope; scope != outermost; scope = b->process->nodes[scope].scope)
        begin_cancellation(b, transition, scope);
    begin_cancellation(b, transition, outermost);
    cm_bpmn_give(b, transition, b->places[event->catcher].cause, 1);
    return false;
}

static void build_event_or_gateway(cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    bool is_dead_end = node->kind == CM_BPMN_EXCLUSIVE && !node->flow_count[CM_OUTPUT];
    if (is_dead_end && b->sink != CM_NO_ID)
        return;
    uint32_t transition =
        cm_bpmn_step(b, b->places[id].entry, node->kind == CM_BPMN_END ? b->sink : CM_NO_ID);
    CM_FOR_BPMN_FLOWS (flow, b->process, id, CM_INPUT)
        if (node->synchronises && b->process->flows[flow].arrives_as == flow)
            cm_bpmn_take(b, transition, b->arrivals[flow], 1);
    if (node->catcher == CM_NO_ID || throw_from(b, transition, node))
        cm_bpmn_leave(b, transition, id);
}

static uint32_t add_bookkeeping(cm_bpmn_builder *b, uint32_t scope)
{
    uint32_t place = cm_bpmn_add_place(b, scope);
    if (place != CM_NO_ID)
        b->net->places[place].is_bookkeeping = true;
    return place;
}

static void add_places_of_scope(cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    cm_bpmn_places *own = &b->places[id];
    own->start = cm_bpmn_add_place(b, id);
    if (node->is_cancellable && (own->cancelling = add_bookkeeping(b, node->scope)) != CM_NO_ID)
        b->owners[own->cancelling].is_drained = false;
    if (id == 0)
        return;
    own->running = add_bookkeeping(b, node->scope);
    own->cause = node->is_cancellable ? add_bookkeeping(b, node->scope) : CM_NO_ID;
    if ((own->room = add_bookkeeping(b, CM_NO_ID)) != CM_NO_ID)
        b->net->places[own->room].initial = b->net->places[own->room].final = CM_BPMN_ROOM;
}

static void add_places(cm_bpmn_builder *b, uint32_t id)
{
    const cm_bpmn_node *node = &b->process->nodes[id];
    cm_bpmn_places *own = memset(&b->places[id], 0xff, sizeof *own); /* all CM_NO_ID */
    if (id && !node->synchronises)
        own->entry = cm_bpmn_add_place(b, node->scope);
    CM_FOR_BPMN_FLOWS (flow, b->process, id, CM_INPUT)
        if (node->synchronises && b->process->flows[flow].arrives_as == flow)
            b->arrivals[flow] = cm_bpmn_add_place(b, node->scope);
    if (node->kind == CM_BPMN_SCOPE)
        add_places_of_scope(b, id);
    bool is_boundary = node->kind == CM_BPMN_BOUNDARY;
    if (is_boundary && node->interrupts && b->process->nodes[node->host].kind == CM_BPMN_SCOPE)
        own->cause = add_bookkeeping(b, node->scope);
    if (node->loop.most > 1 || (is_boundary && !node->interrupts && !node->is_thrown)) {
        own->turns_left = add_bookkeeping(b, node->scope);
        own->turns_used = add_bookkeeping(b, node->scope);
    }
}

/* A scope begins at one of its start events, and at all the nodes that nothing leads to. */
static void build_beginnings(cm_bpmn_builder *b)
{
    const cm_bpmn *process = b->process;
    struct {
        uint32_t fork, choice;
    } *scopes = cm_allocate(process->node_count, sizeof *scopes, b->err);
    for (uint32_t id = 0; scopes && id < process->node_count; id++) {
        const cm_bpmn_node *node = &process->nodes[id];
        if (node->kind == CM_BPMN_SCOPE) {
            scopes[id].fork = cm_bpmn_step(b, b->places[id].start, CM_NO_ID);
            scopes[id].choice = CM_NO_ID;
        }
        if (node->runs_at_once)
            cm_bpmn_give(b, scopes[node->scope].fork, b->places[id].entry, 1);
        if (!node->begins_scope)
            continue;
        uint32_t *choice = &scopes[node->scope].choice;
        if (*choice == CM_NO_ID) {
            *choice = cm_bpmn_add_place(b, node->scope);
            cm_bpmn_give(b, scopes[node->scope].fork, *choice, 1);
        }
        cm_bpmn_step(b, *choice, b->places[id].entry);
    }
    free(scopes);
}

/* As casemill writes it, and not drawn on further by hand: one end, no other event but the start, and no
 * split without a gateway. */
static bool is_drawn_from_a_net(const cm_bpmn *process)
{
    size_t ends = 0;
    for (const cm_bpmn_node *node = process->nodes + 1; node < process->nodes + process->node_count; node++) {
        ends += node->kind == CM_BPMN_END;
        if (node->kind == CM_BPMN_SCOPE || node->kind == CM_BPMN_INTERMEDIATE ||
            node->kind == CM_BPMN_BOUNDARY ||
            (node->kind < CM_BPMN_EXCLUSIVE && node->flow_count[CM_OUTPUT] > 1))
            return false;
    }
    return ends == 1 && strcmp(cm_xml_attribute(process->xml, 0, "exporter"), "casemill") == 0;
}

/* The standard lets any number of tokens reach an end event. In a diagram that casemill drew from a net, the
 * end stands for the final marking. */
static void add_markings(cm_bpmn_builder *b)
{
    b->net->places[b->places[0].start].initial = 1;
    if (is_drawn_from_a_net(b->process) && (b->sink = cm_bpmn_add_place(b, CM_NO_ID)) != CM_NO_ID)
        b->net->places[b->sink].final = 1;
}

static void build(cm_bpmn_builder *b)
{
    const cm_bpmn *process = b->process;
    for (uint32_t id = 0; id < process->node_count; id++)
        add_places(b, id);
    if (!cm_ok(b->err))
        return;
    add_markings(b);
    build_beginnings(b);
    for (uint32_t id = 1; id < process->node_count && cm_ok(b->err); id++) {
        if (process->nodes[id].kind <= CM_BPMN_SCOPE)
            cm_bpmn_build_activity(b, id);
        else
            build_event_or_gateway(b, id);
    }
    cm_bpmn_finish_scopes(b);
}

bool cm_bpmn_to_net(const cm_bpmn *process, cm_net *net, cm_error *err)
{
    cm_net draft = {.has_single_blanks = true};
    cm_bpmn_builder b = {.process = process, .sink = CM_NO_ID, .net = &draft, .err = err};
    b.places = cm_allocate(process->node_count, sizeof *b.places, err);
    b.arrivals = cm_allocate(process->flow_count, sizeof *b.arrivals, err);
    if (cm_ok(err))
        build(&b);
    bool ok = cm_net_seal(&draft, err) && cm_net_fuse(&draft, net, err);
    cm_net_free(&draft);
    free(b.places);
    free(b.arrivals);
    free(b.owners);
    return ok;
}
