/* Discovered models, in the formats that other tools open. `name` is as for cm_output_stage. */
#pragma once

#include "files/output.h"
#include "model/causal_net.h"
#include "model/diagram.h"

bool cm_write_pnml(cm_output *output, const char *name, const cm_net *net, cm_error *err);
bool cm_write_ptml(cm_output *output, const char *name, const cm_tree *tree, cm_error *err);

/* The diagram must have been placed. */
bool cm_write_bpmn(cm_output *output, const char *name, const cm_diagram *diagram, cm_error *err);

bool cm_write_tree_json(cm_output *output, const char *name, const cm_tree *tree, cm_error *err);
bool cm_write_tree_dot(cm_output *output, const char *name, const cm_tree *tree, cm_error *err);

/* As graphs (see results/graph_files.h). The JSON has the bindings too. */
bool cm_write_causal_net(cm_output *output, const char *json_name, const char *dot_name,
                         const cm_causal_net *net, cm_error *err);
