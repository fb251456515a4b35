/* JSON files. */
#pragma once

#include "base/json.h"
#include "write/output.h"

/* Writes `value` indented, and releases it. NULL, which is how jansson's constructors fail, is an error. */
bool cm_write_json(cm_output *output, const char *name, json_t *value, cm_error *err);

/* The flags that make jansson write a value of cm_json_fraction with no more digits than it has. */
#define CM_JSON_DIGITS JSON_REAL_PRECISION(15)
