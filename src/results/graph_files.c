#include "results/graph_files.h"

#include <math.h>

#include "base/number.h"
#include "files/escape.h"
#include "files/json_file.h"

cm_node_id cm_graph_node_id(const cm_graph *graph, uint32_t node)
{
    cm_node_id id = {"n"};
    char digits[CM_NUMBER_SIZE];
    cm_node_kind kind = graph->nodes[node].kind;
    if (kind == CM_NODE_START || kind == CM_NODE_END)
        strcpy(id.text, cm_node_kind_name(kind));
    else
        memcpy(id.text + 1, digits,
               cm_format_count(node - (graph->nodes[0].kind == CM_NODE_START ? CM_GRAPH_FIRST_NAMED : 0),
                               digits));
    return id;
}

static void write_id(cm_writer *file, const char *before, const cm_graph *graph, uint32_t node)
{
    cm_write_string(file, before);
    cm_write_string(file, cm_graph_node_id(graph, node).text);
}

static void write_json_node(cm_writer *file, const cm_graph *graph, uint32_t index)
{
    const cm_graph_node *node = &graph->nodes[index];
    write_id(file, "\n    {\"id\": \"", graph, index);
    cm_write_string(file, "\", \"kind\": \"");
    cm_write_string(file, cm_node_kind_name(node->kind));
    cm_write_string(file, "\", \"label\": \"");
    cm_escape_json(&file->pending, node->label, file->err);
    cm_write_string(file, "\", \"count\": ");
    cm_write_count(file, node->count);
    cm_write_string(file, index + 1 < graph->node_count ? "}," : "}");
}

static void write_json_edge(cm_writer *file, const cm_graph *graph, size_t index)
{
    const cm_graph_edge *edge = &graph->edges[index];
    write_id(file, "\n    {\"source\": \"", graph, edge->source);
    write_id(file, "\", \"target\": \"", graph, edge->target);
    cm_write_string(file, "\", \"count\": ");
    cm_write_count(file, edge->count);
    cm_write_string(file, ", \"value\": ");
    cm_write_fraction(file, edge->value);
    cm_write_string(file, index + 1 < graph->edge_count ? "}," : "}");
}

bool cm_write_graph_json(cm_output *output, const char *name, const cm_graph *graph, const json_t *more,
                         cm_error *err)
{
    cm_writer file = cm_writer_open(output, name, err);
    cm_write_string(&file, "{\n  \"nodes\": [");
    for (uint32_t i = 0; i < graph->node_count; i++)
        write_json_node(&file, graph, i);
    cm_write_string(&file, "\n  ],\n  \"edges\": [");
    for (size_t i = 0; i < graph->edge_count; i++)
        write_json_edge(&file, graph, i);
    cm_write_string(&file, "\n  ]");
    if (json_object_size(more)) {
        cm_write_string(&file, ",\n  ");
        cm_write_json_value(&file, more, JSON_EMBED);
    }
    cm_write_string(&file, "\n}\n");
    return cm_writer_close(&file);
}

static void write_dot_node(cm_writer *file, const cm_graph *graph, uint32_t index)
{
    static const char *const looks[] = {
        [CM_NODE_START] = "\", shape=circle, fillcolor=\"#d5ecd4\"];\n",
        [CM_NODE_END] = "\", shape=doublecircle, fillcolor=\"#f4d9d6\"];\n",
        [CM_NODE_ACTIVITY] = "\"];\n",
        [CM_NODE_RESOURCE] = "\", shape=ellipse];\n",
    };
    const cm_graph_node *node = &graph->nodes[index];
    write_id(file, "  ", graph, index);
    cm_write_string(file, " [label=\"");
    cm_escape_dot(&file->pending, node->label, file->err);
    cm_write_string(file, "\\n");
    cm_write_count(file, node->count);
    cm_write_string(file, looks[node->kind]);
}

static void write_dot_edge(cm_writer *file, const cm_graph *graph, const cm_graph_edge *edge,
                           uint64_t strongest)
{
    write_id(file, "  ", graph, edge->source);
    write_id(file, " -> ", graph, edge->target);
    cm_write_string(file, " [label=\" ");
    cm_write_count(file, edge->count);
    cm_write_string(file, " (");
    cm_write_fraction(file, edge->value < 0.01 ? edge->value : round(edge->value * 1000) / 1000);
    cm_write_string(file, ")\", penwidth=");
    cm_write_fraction(file, 1 + round(30 * sqrt((double)edge->count / (double)strongest)) / 10);
    cm_write_string(file, "];\n");
}

bool cm_write_graph_dot(cm_output *output, const char *name, const cm_graph *graph, cm_error *err)
{
    uint64_t strongest = 1;
    for (size_t i = 0; i < graph->edge_count; i++)
        strongest = CM_MAX(strongest, graph->edges[i].count);
    cm_writer file = cm_writer_open(output, name, err);
    cm_write_string(&file, "digraph process {\n"
                           "  node [shape=box, style=\"rounded,filled\", fillcolor=\"#e8eef7\", "
                           "fontname=Helvetica, fontsize=11];\n"
                           "  edge [color=\"#56627a\", fontname=Helvetica, fontsize=9];\n");
    for (uint32_t i = 0; i < graph->node_count; i++)
        write_dot_node(&file, graph, i);
    for (size_t i = 0; i < graph->edge_count; i++)
        write_dot_edge(&file, graph, &graph->edges[i], strongest);
    cm_write_string(&file, "}\n");
    return cm_writer_close(&file);
}
