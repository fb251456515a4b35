/* Taking an activity out of a spanning tree cuts off its children. One pass over the steps finds, for all
 * activities at once, which children have a detour. */
#include "discover/bottlenecks.h"

#define NONE UINT16_MAX

typedef struct {
    uint16_t parent, depth;
    uint16_t
        leader; /* siblings that are joined without their parent form a tree, whose top speaks for them */
    bool has_detour;
} node;

/* The shortest ways from a root. */
typedef struct {
    cm_direction way;
    cm_activity_set reached;
    node nodes[CM_MAX_MINED_ACTIVITIES];
} spanning_tree;

static void span(const cm_follows *graph, cm_direction way, size_t root, spanning_tree *tree)
{
    uint16_t queue[CM_MAX_MINED_ACTIVITIES] = {(uint16_t)root};
    *tree = (spanning_tree){.way = way};
    tree->nodes[root] = (node){.parent = NONE, .leader = (uint16_t)root, .has_detour = true};
    cm_bitset_add(tree->reached.words, root);
    for (size_t i = 0, count = 1; i < count; i++) {
        uint16_t from = queue[i];
        for (size_t w = 0; w < graph->words; w++) {
            uint64_t found = (way & CM_FORTH ? graph->after[from].words[w] : 0) |
                             (way & CM_BACK ? graph->before[from].words[w] : 0);
            found &= ~tree->reached.words[w];
            tree->reached.words[w] |= found;
            CM_FOR_MEMBERS (bit, &found, 1) {
                uint16_t to = queue[count++] = (uint16_t)(w * 64 + bit);
                tree->nodes[to] = (node){.parent = from, .depth = tree->nodes[from].depth + 1, .leader = to};
            }
        }
    }
}

cm_activity_set cm_reached_from(const cm_follows *graph, cm_direction way, size_t root)
{
    spanning_tree tree;
    span(graph, way, root, &tree);
    return tree.reached;
}

static node *leader_of(node *nodes, uint16_t a)
{
    while (nodes[a].leader != a)
        a = nodes[a].leader = nodes[nodes[a].leader].leader;
    return &nodes[a];
}

static void join_siblings(node *nodes, uint16_t a, uint16_t b)
{
    node *first = leader_of(nodes, a), *second = leader_of(nodes, b);
    first->has_detour |= second->has_detour;
    second->leader = first->leader;
}

/* An arc closes a cycle with the tree, and so is a detour around each activity on that. */
static void note_link(node *nodes, uint16_t a, uint16_t b)
{
    while (nodes[a].parent != nodes[b].parent) {
        uint16_t *deeper = nodes[a].depth > nodes[b].depth ? &a : &b;
        if (nodes[*deeper].parent == a || nodes[*deeper].parent == b)
            return;
        leader_of(nodes, *deeper)->has_detour = true;
        *deeper = nodes[*deeper].parent;
    }
    join_siblings(nodes, a, b);
}

static void note_bridge(node *nodes, uint16_t a, uint16_t over, uint16_t b)
{
    if (nodes[a].parent == over && nodes[b].parent == over)
        join_siblings(nodes, a, b);
    else if (nodes[a].parent == over || nodes[b].parent == over)
        leader_of(nodes, nodes[a].parent == over ? a : b)->has_detour = true;
}

/* Where arcs lead one way, only one straight from outside the parent's subtree is taken for a detour. */
static void note_arrival(spanning_tree *tree, uint16_t from, uint16_t through, uint16_t to)
{
    node *nodes = tree->nodes;
    if (to == NONE || nodes[to].has_detour || !cm_bitset_has(tree->reached.words, to))
        return;
    uint16_t parent = nodes[to].parent, source = through == parent ? from : through;
    if (source == NONE || !cm_bitset_has(tree->reached.words, source))
        return;
    while (nodes[source].depth > nodes[parent].depth)
        source = nodes[source].parent;
    nodes[to].has_detour = source != parent;
}

/* Three different steps in a row. The outer ones may be NONE. */
static void note_steps(spanning_tree *tree, uint16_t previous, uint16_t current, uint16_t next)
{
    if (tree->way == CM_FORTH) {
        note_arrival(tree, previous, current, next);
    } else if (tree->way == CM_BACK) {
        note_arrival(tree, next, current, previous);
    } else if (next != NONE && cm_bitset_has(tree->reached.words, current)) {
        note_link(tree->nodes, current, next);
        if (previous != NONE)
            note_bridge(tree->nodes, previous, current, next);
    }
}

static void find_detours(const cm_sublog *log, spanning_tree *tree)
{
    for (size_t t = 0; t < log->trace_count; t++) {
        cm_trace trace = cm_sublog_trace_at(log, t);
        uint16_t previous = NONE, current = trace.steps[0];
        for (size_t i = 1; i <= trace.length; i++) {
            uint16_t next = i < trace.length ? trace.steps[i] : NONE;
            if (next == current)
                continue;
            note_steps(tree, previous, current, next);
            previous = current;
            current = next;
        }
    }
}

void cm_add_bottlenecks(const cm_sublog *log, const cm_follows *graph, cm_direction way, size_t root,
                        cm_activity_set *found)
{
    spanning_tree tree;
    span(graph, way, root, &tree);
    find_detours(log, &tree);
    cm_bitset_add(found->words, root);
    for (uint16_t a = 0; a < graph->size; a++) {
        if (!cm_bitset_has(tree.reached.words, a)) {
            cm_bitset_add(found->words, a);
            cm_bitset_unite(found->words, graph->after[a].words, graph->words);
            cm_bitset_unite(found->words, graph->before[a].words, graph->words);
        } else if (!leader_of(tree.nodes, a)->has_detour) {
            cm_bitset_add(found->words, tree.nodes[a].parent);
        }
    }
}
