/* A graph as JSON and for Graphviz. Nodes have the ids "start", "end", and "n" with a number from 0. */
#pragma once

#include <jansson.h>

#include "files/output.h"
#include "model/graph.h"

/* The id that both files give to the node with this index. */
typedef struct {
    char text[16];
} cm_node_id;

cm_node_id cm_graph_node_id(const cm_graph *graph, uint32_t node);

/* {"nodes": [...], "edges": [...]}, followed by the members of the object `more`, which may be NULL. */
bool cm_write_graph_json(cm_output *output, const char *name, const cm_graph *graph, const json_t *more,
                         cm_error *err);

bool cm_write_graph_dot(cm_output *output, const char *name, const cm_graph *graph, cm_error *err);
