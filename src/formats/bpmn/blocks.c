/* An inclusive join waits for whatever may still reach it, which a Petri net cannot ask. In a block it need
 * not: each branch of the split is sure to arrive once, so a branch that is not taken arrives at once, and
 * the join waits for them all. */
#include <stdlib.h>

#include "formats/bpmn/process.h"

/* Far above any diagram that people draw. */
#define MOST_VISITS 50000000

typedef struct {
    cm_bpmn *process;
    uint32_t *reached_from; /* by node: the one before it on a shortest way from its scope's beginning */
    uint64_t *branch_of;    /* by node: the number of the last branch that was found to hold it */
    uint32_t *queue;
    size_t queued;
    uint64_t branches, first_branch; /* all that were followed, and the first of the split at hand */
    uint64_t visits;
} finder;

static bool forks(const cm_bpmn *process, uint32_t id)
{
    const cm_bpmn_node *node = &process->nodes[id];
    return (node->flow_count[CM_OUTPUT] > 1 && node->split != CM_BPMN_TAKES_ONE) ||
           (node->kind == CM_BPMN_BOUNDARY && !node->interrupts);
}

static void reach(finder *f, uint32_t node, uint32_t from)
{
    if (f->reached_from[node] == CM_NO_ID) {
        f->reached_from[node] = from;
        f->queue[f->queued++] = node;
    }
}

static void find_ways_from_beginnings(finder *f)
{
    const cm_bpmn *process = f->process;
    for (uint32_t id = 0; id < process->node_count; id++) {
        f->reached_from[id] = CM_NO_ID;
        if (process->nodes[id].begins_scope || process->nodes[id].runs_at_once)
            reach(f, id, id);
    }
    for (size_t i = 0; i < f->queued; i++) {
        CM_FOR_BPMN_FLOWS (flow, process, f->queue[i], CM_OUTPUT)
            reach(f, process->flows[flow].target, f->queue[i]);
        CM_FOR_BOUNDARIES (event, process, f->queue[i])
            reach(f, event, f->queue[i]);
    }
}

typedef struct {
    uint32_t split, join, first_flow;
    uint32_t arrival; /* the first flow into the join */
    size_t arrivals;
    bool forks, is_broken;
} branch;

static void enter(finder *f, branch *b, uint32_t node)
{
    f->visits++;
    if (f->branch_of[node] == f->branches)
        return;
    b->is_broken |= node == b->split || f->branch_of[node] >= f->first_branch;
    f->branch_of[node] = f->branches;
    f->queue[f->queued++] = node;
}

static void take_flow(finder *f, branch *b, uint32_t id)
{
    cm_bpmn_flow *flow = &f->process->flows[id];
    if (flow->target != b->join) {
        enter(f, b, flow->target);
        return;
    }
    b->arrival = b->arrivals++ ? b->arrival : id;
    flow->arrives_as = b->arrival;
}

static bool ends_its_scope(const cm_bpmn *process, const cm_bpmn_node *node)
{
    return node->catcher != CM_NO_ID &&
           (process->nodes[node->catcher].kind == CM_BPMN_SCOPE || process->nodes[node->catcher].interrupts);
}

static bool is_entered_from_outside(finder *f, const branch *b, uint32_t node)
{
    CM_FOR_BPMN_FLOWS (flow, f->process, node, CM_INPUT) {
        f->visits++;
        if (flow != b->first_flow && f->branch_of[f->process->flows[flow].source] != f->branches)
            return true;
    }
    return false;
}

/* Whether a token that enters the branch arrives at the join, just once. */
static bool follow_branch(finder *f, branch *b)
{
    const cm_bpmn *process = f->process;
    f->branches++;
    f->queued = 0;
    take_flow(f, b, b->first_flow);
    for (size_t i = 0; i < f->queued && !b->is_broken; i++) {
        uint32_t id = f->queue[i];
        b->forks |= forks(process, id);
        b->is_broken |=
            !process->nodes[id].flow_count[CM_OUTPUT] && !ends_its_scope(process, &process->nodes[id]);
        CM_FOR_BPMN_FLOWS (flow, process, id, CM_OUTPUT)
            take_flow(f, b, flow);
        CM_FOR_BOUNDARIES (event, process, id)
            enter(f, b, event);
    }
    for (size_t i = 0; i < f->queued && !b->is_broken; i++)
        b->is_broken = is_entered_from_outside(f, b, f->queue[i]);
    return !b->is_broken && (b->arrivals == 1 || (b->arrivals > 1 && !b->forks));
}

static bool closes_block(finder *f, uint32_t split, uint32_t join)
{
    cm_bpmn *process = f->process;
    size_t arrivals = 0;
    f->first_branch = f->branches + 1;
    CM_FOR_BPMN_FLOWS (flow, process, split, CM_OUTPUT) {
        branch b = {.split = split, .join = join, .first_flow = flow};
        if (!follow_branch(f, &b))
            return false;
        arrivals += b.arrivals;
    }
    return arrivals == process->nodes[join].flow_count[CM_INPUT];
}

static void pair(finder *f, uint32_t split, uint32_t join)
{
    f->first_branch = f->branches + 1;
    f->process->nodes[join].synchronises = f->process->nodes[split].split != CM_BPMN_TAKES_ONE;
    CM_FOR_BPMN_FLOWS (flow, f->process, split, CM_OUTPUT) {
        branch b = {.split = split, .join = join, .first_flow = flow};
        follow_branch(f, &b);
        f->process->flows[flow].skips_to = b.arrival;
    }
}

static bool pair_join(finder *f, uint32_t join, cm_error *err)
{
    const cm_bpmn *process = f->process;
    for (uint32_t node = join; f->reached_from[node] != node && f->visits++ < MOST_VISITS;) {
        node = f->reached_from[node];
        if (process->nodes[node].flow_count[CM_OUTPUT] > 1 && closes_block(f, node, join)) {
            pair(f, node, join);
            return true;
        }
    }
    return cm_bpmn_refuse(process, process->nodes[join].element,
                          f->visits >= MOST_VISITS
                              ? "is one of too many inclusive joins"
                              : "closes no block: casemill checks an inclusive join only if all branches of "
                                "one split lead to it, and no flow enters or leaves them on the way",
                          err);
}

/* By scope. With only one token, a join has nothing to wait for. */
static bool *find_concurrent_scopes(const cm_bpmn *process, cm_error *err)
{
    bool *concurrent = cm_allocate(process->node_count, sizeof *concurrent, err);
    bool *has_start = cm_allocate(process->node_count, sizeof *has_start, err);
    for (uint32_t id = 1; concurrent && has_start && id < process->node_count; id++)
        has_start[process->nodes[id].scope] |= process->nodes[id].begins_scope;
    for (uint32_t id = 1; concurrent && has_start && id < process->node_count; id++) {
        const cm_bpmn_node *node = &process->nodes[id];
        concurrent[node->scope] |= forks(process, id) || (node->runs_at_once && has_start[node->scope]);
        has_start[node->scope] |= node->runs_at_once;
    }
    free(has_start);
    return concurrent;
}

bool cm_bpmn_pair_joins(cm_bpmn *process, cm_error *err)
{
    finder f = {.process = process};
    f.reached_from = cm_allocate(process->node_count, sizeof *f.reached_from, err);
    f.branch_of = cm_allocate(process->node_count, sizeof *f.branch_of, err);
    f.queue = cm_allocate(process->node_count, sizeof *f.queue, err);
    bool *concurrent = find_concurrent_scopes(process, err);
    if (cm_ok(err))
        find_ways_from_beginnings(&f);
    for (uint32_t id = 1; cm_ok(err) && id < process->node_count; id++) {
        cm_bpmn_node *node = &process->nodes[id];
        if (node->kind != CM_BPMN_INCLUSIVE || !node->synchronises)
            continue;
        node->synchronises = false;
        if (concurrent[node->scope] && f.reached_from[id] != CM_NO_ID)
            pair_join(&f, id, err);
    }
    free(f.reached_from);
    free(f.branch_of);
    free(f.queue);
    free(concurrent);
    return cm_ok(err);
}
