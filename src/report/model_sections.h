/* The page's sections about models. Each returns a new reference, or NULL if memory ran out. */
#pragma once

#include <jansson.h>

#include "model/diagram.h"

/* What page/graph/diagram.js draws. */
json_t *cm_diagram_section(const cm_diagram *diagram);

/* For page/views/model.js: the same, and as `quality` the model's part of cm_models_summary. */
json_t *cm_model_section(const cm_diagram *diagram, json_t *quality);
