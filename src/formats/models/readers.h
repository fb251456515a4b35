/* The formats of models. Each gets a document whose root is its own, and a zeroed result. */
#pragma once

#include "formats/models/read.h"
#include "formats/xml/tree.h"
#include "model/process_tree.h"

typedef struct {
    const cm_xml *xml;
    const cm_options *options;
    const cm_observer *observer;
    bool *pattern_matched; /* for each --silent */
} cm_model_source;

/* Whether a --silent matches the name or the id of the task or transition at `element`. */
bool cm_is_silenced(const cm_model_source *source, uint32_t element, cm_text name, cm_error *err);

bool cm_read_bpmn(const cm_model_source *source, cm_model *model, cm_error *err);
bool cm_read_pnml(const cm_model_source *source, cm_net *net, cm_error *err);
bool cm_read_ptml(const cm_model_source *source, cm_tree *tree, cm_error *err);
