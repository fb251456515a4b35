/* Each node of a process tree is a block, entered and left on one horizontal axis. An operator's first child
 * lies on that axis and the others below it. The redo parts of a loop run the other way. */
#include <stdlib.h>

#include "model/diagram.h"

#define GAP_ACROSS 40
#define GAP_DOWN 20
#define BARE_FLOW_ROOM 10

typedef struct {
    uint32_t first, last; /* elements; CM_NO_ID for a silent step, which is a bare flow */
    int64_t width, above, below;
    cm_point entry;
    int64_t direction; /* 1 to the right, -1 to the left */
} block;

typedef struct {
    const cm_tree *tree;
    block *blocks;
    cm_diagram *diagram;
    cm_error *err;
} builder;

static block measure_task(builder *b, uint32_t id)
{
    cm_text label = cm_dictionary_text(&b->tree->labels, b->tree->nodes[id].label);
    uint32_t task = cm_diagram_add_task(b->diagram, label, id, b->err);
    if (task == CM_NO_ID)
        return (block){0};
    const cm_element *element = &b->diagram->elements[task];
    return (block){task, task, element->width, element->height / 2, .below = element->height / 2};
}

static block measure_sequence(builder *b, uint32_t id)
{
    const cm_tree_node *node = &b->tree->nodes[id];
    block whole = {b->blocks[node->first_child].first, b->blocks[node->last_child].last,
                   .width = -GAP_ACROSS};
    CM_FOR_CHILDREN (child, b->tree, id) {
        whole.width += GAP_ACROSS + b->blocks[child].width;
        whole.above = CM_MAX(whole.above, b->blocks[child].above);
        whole.below = CM_MAX(whole.below, b->blocks[child].below);
    }
    return whole;
}

/* How far a branch reaches below its axis, with the gateways beside it if it is the first. */
static int64_t depth_of(const builder *b, uint32_t parent, uint32_t child)
{
    return CM_MAX(b->blocks[child].below,
                  child == b->tree->nodes[parent].first_child ? CM_GATEWAY_SIZE / 2 : 0);
}

static block measure_branches(builder *b, uint32_t id)
{
    const cm_tree_node *node = &b->tree->nodes[id];
    cm_element_kind kind = node->kind == CM_TREE_PARALLEL ? CM_ELEMENT_PARALLEL
                           : node->kind == CM_TREE_OR     ? CM_ELEMENT_INCLUSIVE
                                                          : CM_ELEMENT_EXCLUSIVE;
    block whole = {.above = CM_MAX(b->blocks[node->first_child].above, CM_GATEWAY_SIZE / 2),
                   .below = -GAP_DOWN - b->blocks[node->first_child].above};
    whole.last = cm_diagram_add_gateway(b->diagram, kind, b->err);
    whole.first = cm_diagram_add_gateway(b->diagram, kind, b->err);
    CM_FOR_CHILDREN (child, b->tree, id) {
        whole.width = CM_MAX(whole.width, b->blocks[child].width + 2 * (CM_GATEWAY_SIZE + GAP_ACROSS));
        whole.below += GAP_DOWN + b->blocks[child].above + depth_of(b, id, child);
    }
    return whole;
}

static block measure(builder *b, uint32_t id)
{
    switch (b->tree->nodes[id].kind) {
    case CM_TREE_SILENT:
        return (block){CM_NO_ID, CM_NO_ID, .above = BARE_FLOW_ROOM, .below = BARE_FLOW_ROOM};
    case CM_TREE_ACTIVITY:
        return measure_task(b, id);
    case CM_TREE_SEQUENCE:
        return measure_sequence(b, id);
    default:
        return measure_branches(b, id);
    }
}

static cm_point moved(cm_point point, int64_t across)
{
    return (cm_point){point.x + across, point.y};
}

static void place_sequence(builder *b, uint32_t id)
{
    const block *whole = &b->blocks[id];
    cm_point entry = whole->entry;
    CM_FOR_CHILDREN (child, b->tree, id) {
        b->blocks[child].entry = entry;
        b->blocks[child].direction = whole->direction;
        entry = moved(entry, whole->direction * (b->blocks[child].width + GAP_ACROSS));
    }
}

static void place_branches(builder *b, uint32_t id)
{
    const cm_tree_node *node = &b->tree->nodes[id];
    const block *whole = &b->blocks[id];
    cm_element *elements = b->diagram->elements;
    elements[whole->first].middle = moved(whole->entry, whole->direction * CM_GATEWAY_SIZE / 2);
    elements[whole->last].middle =
        moved(whole->entry, whole->direction * (whole->width - CM_GATEWAY_SIZE / 2));
    cm_point middle = moved(whole->entry, whole->direction * whole->width / 2);
    middle.y -= b->blocks[node->first_child].above;
    CM_FOR_CHILDREN (child, b->tree, id) {
        block *branch = &b->blocks[child];
        bool redoes = node->kind == CM_TREE_LOOP && child != node->first_child;
        branch->direction = redoes ? -whole->direction : whole->direction;
        middle.y += branch->above;
        branch->entry = moved(middle, -branch->direction * branch->width / 2);
        middle.y += depth_of(b, id, child) + GAP_DOWN;
    }
}

static void place(builder *b, uint32_t id)
{
    const block *whole = &b->blocks[id];
    cm_tree_kind kind = b->tree->nodes[id].kind;
    if (kind == CM_TREE_ACTIVITY)
        b->diagram->elements[whole->first].middle = moved(whole->entry, whole->direction * whole->width / 2);
    else if (kind == CM_TREE_SEQUENCE)
        place_sequence(b, id);
    else if (kind != CM_TREE_SILENT)
        place_branches(b, id);
}

/* Where a flow at height `y` meets an element: at the side that faces `other`, or else from below. */
static cm_point door(const cm_element *element, const cm_element *other, int64_t y)
{
    if (element->middle.y != y)
        return (cm_point){element->middle.x, element->middle.y + element->height / 2};
    return moved(element->middle, CM_COMPARE(other->middle.x, element->middle.x) * element->width / 2);
}

static void connect(builder *b, uint32_t source, uint32_t target, int64_t y)
{
    cm_flow *flow = cm_diagram_connect(b->diagram, source, target, 1, b->err);
    if (!flow)
        return;
    const cm_element *from = &b->diagram->elements[source], *to = &b->diagram->elements[target];
    cm_point begin = door(from, to, y), end = door(to, from, y);
    cm_flow_lead_to(flow, begin);
    cm_flow_lead_to(flow, (cm_point){begin.x, y});
    cm_flow_lead_to(flow, (cm_point){end.x, y});
    cm_flow_lead_to(flow, end);
}

static void connect_through(builder *b, uint32_t source, const block *branch, uint32_t target)
{
    if (branch->first != CM_NO_ID) {
        connect(b, source, branch->first, branch->entry.y);
        source = branch->last;
    }
    connect(b, source, target, branch->entry.y);
}

static void connect_children(builder *b, uint32_t id)
{
    const block *whole = &b->blocks[id];
    CM_FOR_CHILDREN (child, b->tree, id) {
        const block *branch = &b->blocks[child];
        uint32_t next = b->tree->nodes[child].next_sibling;
        bool forward = branch->direction == whole->direction;
        if (b->tree->nodes[id].kind != CM_TREE_SEQUENCE)
            connect_through(b, forward ? whole->first : whole->last, branch,
                            forward ? whole->last : whole->first);
        else if (next != CM_NO_ID)
            connect(b, branch->last, b->blocks[next].first, whole->entry.y);
    }
}

static void place_root(builder *b)
{
    cm_element *start = &b->diagram->elements[CM_DIAGRAM_START], *end = &b->diagram->elements[CM_DIAGRAM_END];
    block *root = b->blocks;
    start->middle = (cm_point){CM_DIAGRAM_MARGIN, CM_DIAGRAM_MARGIN + root->above};
    root->entry = moved(start->middle, start->width / 2 + GAP_ACROSS);
    root->direction = 1;
    end->middle = moved(root->entry, root->width + GAP_ACROSS + end->width / 2);
}

bool cm_tree_diagram(const cm_tree *tree, cm_diagram *diagram, cm_error *err)
{
    cm_diagram_begin(diagram, err);
    builder b = {tree, cm_allocate(tree->count, sizeof *b.blocks, err), diagram, err};
    for (uint32_t id = (uint32_t)tree->count; cm_ok(err) && id--;)
        b.blocks[id] = measure(&b, id);
    if (cm_ok(err)) {
        place_root(&b);
        for (uint32_t id = 0; id < tree->count; id++)
            place(&b, id);
        connect_through(&b, CM_DIAGRAM_START, b.blocks, CM_DIAGRAM_END);
        for (uint32_t id = 0; id < tree->count; id++)
            connect_children(&b, id);
    }
    free(b.blocks);
    return cm_ok(err);
}
