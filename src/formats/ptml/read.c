/* PTML, as ProM and pm4py write it. */
#include <stdlib.h>

#include "formats/models/readers.h"

/* A node with several parents is copied for each, which can multiply a tree. */
#define MOST_NODES 1000000

typedef struct {
    uint32_t element;
    cm_tree_kind kind;
    uint32_t first_edge, last_edge, child_count;
    bool is_copied;
} node;

typedef struct {
    uint32_t child, next;
} edge;

/* A node of the file, and the node of the tree that it is to be the next child of. */
typedef struct {
    uint32_t node, parent;
} pending;

typedef struct {
    const cm_model_source *source;
    const cm_xml *xml;
    cm_dictionary ids;
    node *nodes;
    edge *edges; /* by element */
    pending *queue;
    size_t queued, queue_capacity;
    cm_tree *tree;
    cm_error *err;
} reader;

static const struct {
    const char *tag;
    cm_tree_kind kind;
} kinds[] = {
    {"automaticTask", CM_TREE_SILENT}, {"manualTask", CM_TREE_ACTIVITY}, {"sequence", CM_TREE_SEQUENCE},
    {"xor", CM_TREE_CHOICE},           {"def", CM_TREE_CHOICE},          {"and", CM_TREE_PARALLEL},
    {"xorLoop", CM_TREE_LOOP},         {"defLoop", CM_TREE_LOOP},        {"or", CM_TREE_OR},
};

/* pm4py writes a task once for each place where the tree has it, under one id. */
static bool repeats_a_task(const reader *r, uint32_t element)
{
    uint32_t id = cm_dictionary_find(&r->ids, cm_text_of(cm_xml_attribute(r->xml, element, "id")));
    uint32_t first = id == CM_NO_ID ? CM_NO_ID : r->nodes[id].element;
    return first != CM_NO_ID && r->nodes[id].kind <= CM_TREE_ACTIVITY &&
           cm_xml_is(r->xml, element, cm_xml_name(r->xml, first)) &&
           strcmp(cm_xml_attribute(r->xml, element, "name"), cm_xml_attribute(r->xml, first, "name")) == 0;
}

static void add_node(reader *r, uint32_t element)
{
    if (repeats_a_task(r, element))
        return;
    for (size_t i = 0; i < CM_COUNT_OF(kinds); i++) {
        if (cm_xml_is(r->xml, element, kinds[i].tag)) {
            uint32_t id = cm_xml_add_id(r->xml, element, &r->ids, r->err);
            if (id != CM_NO_ID)
                r->nodes[id] = (node){element, kinds[i].kind, CM_NO_ID, CM_NO_ID, 0, false};
        }
    }
    if (cm_xml_is(r->xml, element, "interleaved") || cm_xml_is(r->xml, element, "placeHolder"))
        cm_xml_fail(r->xml, element, r->err,
                    "casemill does not read <%s>; export the model as a Petri net (PNML)",
                    cm_xml_name(r->xml, element));
}

static bool add_edge(reader *r, uint32_t element, uint32_t root)
{
    uint32_t source = cm_xml_follow(r->xml, element, "sourceId", &r->ids, r->err);
    uint32_t target = cm_xml_follow(r->xml, element, "targetId", &r->ids, r->err);
    if (!cm_ok(r->err))
        return false;
    node *parent = &r->nodes[source];
    if (parent->kind <= CM_TREE_ACTIVITY)
        return cm_xml_fail(r->xml, element, r->err, "this gives a task a child");
    if (target == root || target == source)
        return cm_xml_fail(r->xml, element, r->err,
                           "this makes a node its own ancestor, so the model is no tree");
    r->edges[element] = (edge){target, CM_NO_ID};
    *(parent->child_count++ ? &r->edges[parent->last_edge].next : &parent->first_edge) = element;
    parent->last_edge = element;
    return true;
}

static bool enqueue(reader *r, pending next)
{
    if (r->queued == MOST_NODES)
        return cm_xml_fail(r->xml, r->nodes[next.node].element, r->err,
                           "this node is its own ancestor, or the tree has over 1,000,000 nodes");
    if (!CM_RESERVE(r->queue, r->queue_capacity, r->queued + 1, r->err))
        return false;
    r->queue[r->queued++] = next;
    return true;
}

static bool copy_node(reader *r, pending next)
{
    node *own = &r->nodes[next.node];
    own->is_copied = true;
    if (own->kind == CM_TREE_ACTIVITY) {
        cm_text name = cm_text_of(cm_xml_attribute(r->xml, own->element, "name"));
        if (cm_is_silenced(r->source, own->element, name, r->err))
            return cm_tree_add(r->tree, next.parent, CM_TREE_SILENT, r->err) != CM_NO_ID;
        cm_tree_add_activity(r->tree, next.parent, name, r->err);
        return name.length || cm_xml_fail(r->xml, own->element, r->err, "this task has no name");
    }
    bool is_loop = own->kind == CM_TREE_LOOP;
    if (is_loop && own->child_count != 2 && own->child_count != 3)
        return cm_xml_fail(r->xml, own->element, r->err,
                           "a loop needs a body, a redo part and at most an exit");
    if (own->kind != CM_TREE_SILENT && own->child_count == 0)
        return cm_xml_fail(r->xml, own->element, r->err, "this operator has no children");
    /* A loop's third child is its exit, which follows it. */
    uint32_t outer = is_loop ? cm_tree_add(r->tree, next.parent, CM_TREE_SEQUENCE, r->err) : next.parent;
    uint32_t copy = cm_tree_add(r->tree, outer, own->kind, r->err);
    for (uint32_t e = own->first_edge, i = 0; e != CM_NO_ID; e = r->edges[e].next, i++)
        enqueue(r, (pending){r->edges[e].child, is_loop && i == 2 ? outer : copy});
    return cm_ok(r->err);
}

static bool read_tree(reader *r, uint32_t top)
{
    CM_FOR_XML_CHILDREN (element, r->xml, top)
        add_node(r, element);
    uint32_t root = cm_xml_follow(r->xml, top, "root", &r->ids, r->err);
    CM_FOR_XML_CHILDREN (element, r->xml, top)
        if (cm_xml_is(r->xml, element, "parentsNode"))
            add_edge(r, element, root);
    enqueue(r, (pending){root, CM_NO_ID});
    for (size_t i = 0; i < r->queued && cm_ok(r->err); i++)
        copy_node(r, r->queue[i]);
    for (size_t id = 0; id < r->ids.count && cm_ok(r->err); id++)
        if (!r->nodes[id].is_copied)
            cm_xml_fail(r->xml, top, r->err, "some nodes of this tree do not hang from its root");
    return cm_ok(r->err);
}

bool cm_read_ptml(const cm_model_source *source, cm_tree *tree, cm_error *err)
{
    const cm_xml *xml = source->xml;
    reader r = {.source = source, .xml = xml, .tree = tree, .err = err};
    uint32_t top = cm_xml_only_child(xml, 0, "processTree", err);
    r.nodes = cm_allocate(xml->count, sizeof *r.nodes, err);
    r.edges = cm_allocate(xml->count, sizeof *r.edges, err);
    bool ok = cm_ok(err) && read_tree(&r, top);
    cm_dictionary_free(&r.ids);
    free(r.nodes);
    free(r.edges);
    free(r.queue);
    return ok;
}
