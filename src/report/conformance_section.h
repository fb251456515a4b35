/* The page's section for page/views/conformance.js. */
#pragma once

#include <jansson.h>

#include "conform/conformance.h"

/* `drawing` is the model's own (see formats/bpmn/drawing.h), or NULL. `model` is its file's name. */
bool cm_report_add_conformance(json_t *sections, const cm_conformance *result, json_t *drawing,
                               const char *model, cm_error *err);
