/* A process tree as JSON and for Graphviz. */
#include "files/escape.h"
#include "files/writer.h"
#include "formats/models/write.h"

static const struct {
    const char *name, *sign;
} kinds[] = {
    [CM_TREE_SILENT] = {"silent", "τ"},
    [CM_TREE_ACTIVITY] = {"activity", ""},
    [CM_TREE_SEQUENCE] = {"sequence", "→"},
    [CM_TREE_CHOICE] = {"choice", "×"},
    [CM_TREE_PARALLEL] = {"parallel", "+"},
    [CM_TREE_LOOP] = {"loop", "↺"},
    [CM_TREE_OR] = {"or", "∨"},
};

static void write_json_node(cm_writer *file, const cm_tree *tree, size_t id)
{
    const cm_tree_node *node = &tree->nodes[id];
    cm_write_format(file, "%s\n    {\"id\": \"n%zu\", \"kind\": \"%s\", ", id ? "," : "", id,
                    kinds[node->kind].name);
    if (node->kind == CM_TREE_ACTIVITY) {
        cm_write_string(file, "\"label\": \"");
        cm_escape_json(&file->pending, cm_dictionary_text(&tree->labels, node->label), file->err);
        cm_write_string(file, "\", ");
    }
    cm_write_string(file, "\"children\": [");
    CM_FOR_CHILDREN (child, tree, id)
        cm_write_format(file, "%s\"n%u\"", child == node->first_child ? "" : ", ", child);
    cm_write_string(file, "]}");
}

bool cm_write_tree_json(cm_output *output, const char *name, const cm_tree *tree, cm_error *err)
{
    cm_writer file = cm_writer_open(output, name, err);
    cm_write_string(&file, "{\n  \"root\": \"n0\",\n  \"nodes\": [");
    for (size_t id = 0; id < tree->count; id++)
        write_json_node(&file, tree, id);
    cm_write_string(&file, "\n  ]\n}\n");
    return cm_writer_close(&file);
}

static void write_dot_node(cm_writer *file, const cm_tree *tree, size_t id)
{
    const cm_tree_node *node = &tree->nodes[id];
    cm_write_format(file, "  n%zu [label=\"%s", id, kinds[node->kind].sign);
    if (node->kind == CM_TREE_ACTIVITY)
        cm_escape_dot(&file->pending, cm_dictionary_text(&tree->labels, node->label), file->err);
    cm_write_string(file,
                    node->kind == CM_TREE_ACTIVITY ? "\"];\n" : "\", shape=circle, fillcolor=white];\n");
    CM_FOR_CHILDREN (child, tree, id)
        cm_write_format(file, "  n%zu -> n%u;\n", id, child);
}

bool cm_write_tree_dot(cm_output *output, const char *name, const cm_tree *tree, cm_error *err)
{
    cm_writer file = cm_writer_open(output, name, err);
    cm_write_string(&file, "digraph tree {\n  ordering=out;\n"
                           "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8eef7\", "
                           "fontname=Helvetica, fontsize=11];\n"
                           "  edge [color=\"#56627a\", arrowhead=none];\n");
    for (size_t id = 0; id < tree->count; id++)
        write_dot_node(&file, tree, id);
    cm_write_string(&file, "}\n");
    return cm_writer_close(&file);
}
