/* PTML. Its loops have exactly three children, so ours gain a silent exit, and a choice over their redo parts
 * where there are several. */
#include "formats/models/write.h"
#include "formats/xml/write.h"

/* A node of the tree, or one that a loop gains. The edge to each has a role of its own, past these. */
typedef enum { OWN, REDO, EXIT, ROLE_COUNT } role;

typedef struct {
    role role;
    size_t node;
} identity;

static bool has_several_redo_parts(const cm_tree *tree, const cm_tree_node *node)
{
    return node->kind == CM_TREE_LOOP && tree->nodes[node->first_child].next_sibling != node->last_child;
}

static void write_element(cm_writer *file, cm_tree_kind kind, identity id, cm_text name)
{
    static const char *const tags[] = {[CM_TREE_SILENT] = "automaticTask",
                                       [CM_TREE_ACTIVITY] = "manualTask",
                                       [CM_TREE_SEQUENCE] = "sequence",
                                       [CM_TREE_CHOICE] = "xor",
                                       [CM_TREE_PARALLEL] = "and",
                                       [CM_TREE_LOOP] = "xorLoop",
                                       [CM_TREE_OR] = "or"};
    cm_write_format(file, "    <%s id=\"" CM_UUID_FORMAT "\" name=\"", tags[kind], id.role, id.node);
    cm_escape_xml(&file->pending, name, file->err);
    cm_write_string(file, "\"/>\n");
}

static void write_node(cm_writer *file, const cm_tree *tree, size_t id)
{
    const cm_tree_node *node = &tree->nodes[id];
    cm_text unnamed = cm_text_of("");
    write_element(file, node->kind, (identity){OWN, id},
                  node->kind == CM_TREE_ACTIVITY ? cm_dictionary_text(&tree->labels, node->label) : unnamed);
    if (has_several_redo_parts(tree, node))
        write_element(file, CM_TREE_CHOICE, (identity){REDO, id}, unnamed);
    if (node->kind == CM_TREE_LOOP)
        write_element(file, CM_TREE_SILENT, (identity){EXIT, id}, unnamed);
}

static void write_edge(cm_writer *file, identity parent, identity child)
{
    cm_write_format(file,
                    "    <parentsNode id=\"" CM_UUID_FORMAT "\" sourceId=\"" CM_UUID_FORMAT
                    "\" targetId=\"" CM_UUID_FORMAT "\"/>\n",
                    ROLE_COUNT + child.role, child.node, parent.role, parent.node, child.role, child.node);
}

static void write_edges(cm_writer *file, const cm_tree *tree, size_t id)
{
    const cm_tree_node *node = &tree->nodes[id];
    identity own = {OWN, id}, later = has_several_redo_parts(tree, node) ? (identity){REDO, id} : own;
    CM_FOR_CHILDREN (child, tree, id)
        write_edge(file, child == node->first_child ? own : later, (identity){OWN, child});
    if (later.role == REDO)
        write_edge(file, own, later);
    if (node->kind == CM_TREE_LOOP)
        write_edge(file, own, (identity){EXIT, id});
}

bool cm_write_ptml(cm_output *output, const char *name, const cm_tree *tree, cm_error *err)
{
    cm_writer file = cm_xml_open(output, name, err);
    cm_write_format(&file,
                    "<ptml>\n  <processTree id=\"" CM_UUID_FORMAT "\" name=\"process\" root=\"" CM_UUID_FORMAT
                    "\">\n",
                    2 * ROLE_COUNT, (size_t)0, OWN, (size_t)0);
    for (size_t id = 0; id < tree->count; id++)
        write_node(&file, tree, id);
    for (size_t id = 0; id < tree->count; id++)
        write_edges(&file, tree, id);
    cm_write_string(&file, "  </processTree>\n</ptml>\n");
    return cm_writer_close(&file);
}
