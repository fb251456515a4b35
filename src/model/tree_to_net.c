/* Each node of a process tree becomes the part of a net that moves a token from one place to another. */
#include <stdlib.h>

#include "model/process_tree.h"

typedef struct {
    uint32_t entry, exit;
    bool owns_entry; /* nothing else takes from the entry, so a loop may return to it */
} span;

typedef struct {
    const cm_tree_node *nodes;
    span *spans;
    cm_net *net;
    cm_error *err;
} builder;

static uint32_t new_place(builder *b)
{
    return cm_net_add_place(b->net, 0, 0, b->err);
}

/* Either place may be CM_NO_ID. */
static uint32_t join_places(builder *b, uint32_t from, uint32_t transition, uint32_t to)
{
    if (from != CM_NO_ID)
        cm_net_connect(b->net, transition, CM_INPUT, from, b->err);
    if (to != CM_NO_ID)
        cm_net_connect(b->net, transition, CM_OUTPUT, to, b->err);
    return transition;
}

static uint32_t silent_step(builder *b, uint32_t from, uint32_t to)
{
    return join_places(b, from, cm_net_add_silent(b->net, b->err), to);
}

static void build_sequence(builder *b, uint32_t child, span whole)
{
    for (; child != CM_NO_ID; child = b->nodes[child].next_sibling) {
        uint32_t exit = b->nodes[child].next_sibling == CM_NO_ID ? whole.exit : new_place(b);
        b->spans[child] = (span){whole.entry, exit, whole.owns_entry};
        whole = (span){exit, whole.exit, true};
    }
}

static void build_choice(builder *b, uint32_t child, span whole)
{
    for (; child != CM_NO_ID; child = b->nodes[child].next_sibling)
        b->spans[child] = (span){whole.entry, whole.exit, false};
}

static span new_branch(builder *b)
{
    uint32_t entry = new_place(b);
    return (span){entry, new_place(b), true};
}

static void build_parallel(builder *b, uint32_t child, span whole)
{
    uint32_t split = silent_step(b, whole.entry, CM_NO_ID), join = silent_step(b, CM_NO_ID, whole.exit);
    for (; child != CM_NO_ID; child = b->nodes[child].next_sibling) {
        b->spans[child] = new_branch(b);
        join_places(b, CM_NO_ID, split, b->spans[child].entry);
        join_places(b, b->spans[child].exit, join, CM_NO_ID);
    }
}

/* Passes a token along the children, each of which is started or skipped. The token runs on one of two
 * tracks, for "none started yet" and "some started", and only the second leads on. */
static void build_or(builder *b, uint32_t child, span whole)
{
    uint32_t join = silent_step(b, CM_NO_ID, whole.exit), none = whole.entry, some = CM_NO_ID;
    for (; child != CM_NO_ID; child = b->nodes[child].next_sibling) {
        span branch = b->spans[child] = new_branch(b);
        uint32_t next_some = new_place(b);
        join_places(b, branch.exit, join, CM_NO_ID);
        join_places(b, CM_NO_ID, silent_step(b, none, next_some), branch.entry);
        if (some != CM_NO_ID) {
            join_places(b, CM_NO_ID, silent_step(b, some, next_some), branch.entry);
            join_places(b, CM_NO_ID, silent_step(b, some, next_some), branch.exit);
        }
        if (b->nodes[child].next_sibling != CM_NO_ID) {
            uint32_t next_none = new_place(b);
            join_places(b, CM_NO_ID, silent_step(b, none, next_none), branch.exit);
            none = next_none;
        }
        some = next_some;
    }
    join_places(b, some, join, CM_NO_ID);
}

static void build_loop(builder *b, uint32_t body, span whole)
{
    uint32_t entry = whole.owns_entry ? whole.entry : new_place(b), exit = new_place(b);
    if (!whole.owns_entry)
        silent_step(b, whole.entry, entry);
    silent_step(b, exit, whole.exit);
    b->spans[body] = (span){entry, exit, true};
    build_choice(b, b->nodes[body].next_sibling, (span){exit, entry, false});
}

static void build_node(builder *b, const cm_tree *tree, uint32_t id)
{
    static void (*const operators[])(builder *, uint32_t, span) = {
        [CM_TREE_SEQUENCE] = build_sequence, [CM_TREE_CHOICE] = build_choice, [CM_TREE_OR] = build_or,
        [CM_TREE_PARALLEL] = build_parallel, [CM_TREE_LOOP] = build_loop,
    };
    const cm_tree_node *node = &tree->nodes[id];
    span whole = b->spans[id];
    if (node->kind == CM_TREE_ACTIVITY) {
        cm_text label = cm_dictionary_text(&tree->labels, node->label);
        join_places(b, whole.entry, cm_net_add_visible(b->net, label, b->err), whole.exit);
    } else if (node->first_child == CM_NO_ID) {
        silent_step(b, whole.entry, whole.exit);
    } else {
        operators[node->kind](b, node->first_child, whole);
    }
}

bool cm_tree_to_net(const cm_tree *tree, cm_net *net, cm_error *err)
{
    *net = (cm_net){0};
    builder b = {tree->nodes, cm_allocate(tree->count, sizeof(span), err), net, err};
    if (!b.spans)
        return false;
    b.spans[0].entry = cm_net_add_place(net, 1, 0, err);
    b.spans[0].exit = cm_net_add_place(net, 0, 1, err);
    for (uint32_t id = 0; id != CM_NO_ID; id = cm_tree_next(tree, id))
        build_node(&b, tree, id);
    free(b.spans);
    return cm_net_seal(net, err);
}
