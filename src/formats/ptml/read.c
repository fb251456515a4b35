/* PTML, as ProM and pm4py write it. */
#include <stdlib.h>

#include "formats/models/readers.h"

typedef struct {
    uint32_t element;
    cm_tree_kind kind;
    uint32_t first_child, last_child, next_sibling, child_count;
    bool has_parent;
} node;

/* A node of the file, and the node of the tree that it is to be the next child of. */
typedef struct {
    uint32_t node, parent;
} pending;

typedef struct {
    const cm_xml *xml;
    cm_dictionary ids;
    node *nodes;
    pending *queue;
    size_t queued;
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

static void add_node(reader *r, uint32_t element)
{
    for (size_t i = 0; i < CM_COUNT_OF(kinds); i++) {
        if (cm_xml_is(r->xml, element, kinds[i].tag)) {
            uint32_t id = cm_xml_add_id(r->xml, element, &r->ids, r->err);
            if (id != CM_NO_ID)
                r->nodes[id] = (node){element, kinds[i].kind, CM_NO_ID, CM_NO_ID, .next_sibling = CM_NO_ID};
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
    if (r->nodes[target].has_parent || target == root)
        return cm_xml_fail(r->xml, element, r->err,
                           "this gives a node a parent too many, so the model is no tree");
    r->nodes[target].has_parent = true;
    *(parent->child_count++ ? &r->nodes[parent->last_child].next_sibling : &parent->first_child) = target;
    parent->last_child = target;
    return true;
}

static bool copy_node(reader *r, pending next)
{
    const node *own = &r->nodes[next.node];
    if (own->kind == CM_TREE_ACTIVITY) {
        cm_text name = cm_text_of(cm_xml_attribute(r->xml, own->element, "name"));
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
    for (uint32_t child = own->first_child, i = 0; child != CM_NO_ID;
         child = r->nodes[child].next_sibling, i++)
        r->queue[r->queued++] = (pending){child, is_loop && i == 2 ? outer : copy};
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
    r->queue[r->queued++] = (pending){root, CM_NO_ID};
    for (size_t i = 0; i < r->queued && cm_ok(r->err); i++)
        copy_node(r, r->queue[i]);
    return cm_ok(r->err) &&
           (r->queued == r->ids.count ||
            cm_xml_fail(r->xml, top, r->err, "some nodes of this tree do not hang from its root"));
}

bool cm_read_ptml(const cm_xml *xml, cm_tree *tree, cm_error *err)
{
    reader r = {.xml = xml, .tree = tree, .err = err};
    uint32_t top = cm_xml_only_child(xml, 0, "processTree", err);
    r.nodes = cm_allocate(xml->count, sizeof *r.nodes, err);
    r.queue = cm_allocate(xml->count, sizeof *r.queue, err);
    bool ok = cm_ok(err) && read_tree(&r, top);
    cm_dictionary_free(&r.ids);
    free(r.nodes);
    free(r.queue);
    return ok;
}
